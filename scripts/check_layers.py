"""Fail if an #include points against the layering in docs/architecture.md, or if modules use each other in a circle.

Usage: check_layers.py BUILD, where BUILD holds the object files.
"""
import graphlib
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Iterator

Graph = dict[str, set[str]]

# The rows of each folder that has folders in it; "" is the top, and "." the files of the folder itself.
# A folder may include itself and the folders of the rows below it.
LAYERS = {
    "": [
        ["cli"],
        ["tui"],
        ["report"],
        ["ops"],
        ["rerun", "remote"],
        ["results", "registry", "import", "store", "vcs", "tensor"],
        ["model"],
        ["base"],
    ],
    "model": [["edit"], ["judge"], ["history"], ["match"]],
    "ops": [["sweep"], ["verify"], ["edit", "hook", "share"], ["query"], ["ingest"], ["."], ["proof", "starter"]],
    "rerun": [["patch"], ["."]],
    "remote": [["git", "postgres"], ["."], ["parcel"]],
    "report": [["html"], ["ci"], ["text"], ["."]],
    "store": [["sqlite"], ["."]],
    "import": [
        ["."],
        ["folder", "guess"],
        ["described"],
        [
            "generic",
            "gtest",
            "iree",
            "lit",
            "onnxruntime",
            "onnxscript",
            "opinfo",
            "pytest",
            "pytorch_onnx",
            "torch_mlir",
        ],
        ["common"],
        ["syntax"],
    ],
}
SOLE_USERS: dict[str, str | tuple[str, ...]] = {
    "sqlite3.h": "store/sqlite",
    "libpq-fe.h": "remote/postgres",
    "git2.h": "vcs",
    "yaml.h": "base/yaml_tree.c",
    "archive.h": ("results", "base/gzip.c"),
    "curses.h": "tui",
}


def as_included(path: Path) -> str:
    return path.as_posix().removeprefix("src/")


def row_of(parent: str, folder: str) -> int | None:
    return next((number for number, row in enumerate(LAYERS.get(parent, [])) if folder in row), None)


def may_include(file: str, header: str) -> bool:
    """Their paths part at some folder, whose rows decide."""
    own = [*file.split("/")[:-1], "."]
    other = [*header.split("/")[:-1], "."]
    for depth, (own_folder, other_folder) in enumerate(zip(own, other)):
        if own_folder != other_folder:
            parent = "/".join(own[:depth])
            own_row = row_of(parent, own_folder)
            other_row = row_of(parent, other_folder)
            return own_row is not None and other_row is not None and own_row < other_row
    return True


def includes(path: Path) -> Iterator[tuple[int, str, bool]]:
    """The line and the name of each header, and whether it is the project's own."""
    for number, line in enumerate(path.read_text().splitlines(), 1):
        found = re.match(r'\s*#\s*include\s*([<"])([^>"]+)', line)
        if found:
            yield number, found[2], found[1] == '"'


def layer_faults(path: Path) -> Iterator[str]:
    file = as_included(path)
    for number, header, is_own in includes(path):
        allowed = may_include(file, header) if is_own else file.startswith(SOLE_USERS.get(header, ""))
        if not allowed:
            yield f"{path}:{number}: it must not include {header}"


def add_includes(uses: Graph, path: Path) -> None:
    module = as_included(path.with_suffix(""))
    uses[module].update(header.removesuffix(".h") for _, header, is_own in includes(path) if is_own)


def add_symbols(uses: Graph, sources: list[Path], build: Path) -> None:
    """Files that share a header show their calls only in what they link against."""
    objects = {str(build / path.with_suffix(".o")): as_included(path.with_suffix("")) for path in sources}
    listing = subprocess.run(["nm", "-APg", *objects], check=True, capture_output=True, text=True).stdout
    symbols = [line.split()[:3] for line in listing.splitlines()]
    owners = {name: objects[file.rstrip(":")] for file, name, kind in symbols if kind != "U"}
    for file, name, kind in symbols:
        if kind == "U" and name in owners:
            uses[objects[file.rstrip(":")]].add(owners[name])


def circle_faults(uses: Graph) -> Iterator[str]:
    graph = {module: used - {module} for module, used in uses.items()}
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            yield "a circle: " + " uses ".join(circle)
            graph[circle[0]].discard(circle[1])


def twice_defined_types(paths: list[Path]) -> Iterator[str]:
    places = defaultdict(list)
    for path in paths:
        for name in re.findall(r"^(?:typedef (?:enum|struct) \{.*)?\} (\w+);", path.read_text(), re.MULTILINE):
            places[name].append(str(path))
    for name, files in places.items():
        if len(files) > 1:
            yield f"the type {name} is defined in {' and '.join(files)}"


def main() -> int:
    paths = [path for top in ("src", "import", "tui") for path in sorted(Path(top).rglob("*.[ch]"))]
    uses: Graph = defaultdict(set)
    for path in paths:
        add_includes(uses, path)
    # Both platform files define the same symbols, and only one is linked.
    sources = [path for path in paths if path.suffix == ".c" and path.stem != "platform_posix"]
    add_symbols(uses, sources, Path(sys.argv[1]))
    faults = [fault for path in paths for fault in layer_faults(path)]
    faults += [*circle_faults(uses), *twice_defined_types(paths)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
