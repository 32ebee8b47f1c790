"""Serves patched Python source in place of files, and logs which lists and copies of them are read.

It runs in every Python that the tests start, so it imports next to nothing. src/base/stand_ins.h has the format.
"""
from __future__ import annotations

import os
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType

FOLDER = os.environ.get("UNSKIP_PATCH", "")

# By real path.
served_texts: dict[str, str] = {}
served_names: set[str] = set()
watched_names: set[str] = set()
folder_names: set[str] = set()
logged: set[str] = set()


def read_index() -> None:
    with open(os.path.join(FOLDER, "index"), "rb") as index:
        fields = [os.fsdecode(field) for field in index.read().split(b"\0")]
    for number, (way, path, name) in enumerate(zip(fields[0::3], fields[1::3], fields[2::3])):
        if way == "served":
            served_texts[path] = os.path.join(FOLDER, str(number))
            served_names.update((name, os.path.basename(path)))
        elif way == "in-place" and os.path.isdir(path):
            folder_names.update((name, os.path.basename(path)))
        elif way == "in-place":
            watched_names.update((name, os.path.basename(path)))


def log_reading(path: str) -> str:
    real_path = os.path.realpath(path)
    if real_path not in logged:
        logged.add(real_path)
        with open(os.path.join(FOLDER, "read"), "ab") as log:
            log.write(os.fsencode(real_path) + b"\0")
    return real_path


def patched_source(path: str) -> bytes | None:
    name = os.path.basename(path)
    if name not in served_names and name not in watched_names:
        return None
    text_path = served_texts.get(log_reading(path))
    if not text_path:
        return None
    import linecache
    from importlib.util import decode_source

    with open(text_path, "rb") as text:
        source = text.read()
    # For tracebacks and inspect.getsource(). Without a time, the entry is never taken for stale.
    linecache.cache[path] = (len(source), None, decode_source(source).splitlines(keepends=True), path)
    return source


def serve_imports() -> None:
    """It gives code and not bytes, so that a .pyc file is neither read nor written."""
    real_get_code = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, fullname: str) -> CodeType | None:
        source = patched_source(loader.path)
        if source is None:
            return real_get_code(loader, fullname)
        code: CodeType = compile(source, loader.path, "exec", dont_inherit=True)
        return code

    setattr(SourceFileLoader, "get_code", get_code)


def watch_opening(event: str, arguments: tuple[object, ...]) -> None:
    if event != "open" or not isinstance(arguments[0], (str, bytes, os.PathLike)):
        return
    path = os.fsdecode(arguments[0])
    if os.path.basename(path) in watched_names and os.path.dirname(path) != FOLDER and os.path.isfile(path):
        log_reading(path)


def watch_listing(event: str, arguments: tuple[object, ...]) -> None:
    """For lists that are folders."""
    if event not in ("os.listdir", "os.scandir") or not isinstance(arguments[0], (str, bytes, os.PathLike)):
        return
    path = os.path.abspath(os.fsdecode(arguments[0]))
    if os.path.basename(path) not in folder_names or not os.path.isdir(path):
        return
    # pytest lists every folder to find tests.
    if not str(sys._getframe(1).f_globals.get("__name__")).startswith("_pytest."):
        log_reading(path)


if os.path.isdir(FOLDER):
    read_index()
if served_names or any(name.endswith(".py") for name in watched_names):
    serve_imports()
if watched_names:
    sys.addaudithook(watch_opening)
if folder_names:
    sys.addaudithook(watch_listing)
