"""Fail if an #include points against the layering in docs/architecture.md."""
import re
import sys
from pathlib import Path
from typing import Iterator

# A folder may include itself and the folders of the rows below it.
LAYERS = [
    ["cli"],
    ["tui"],
    ["report"],
    ["ops"],
    ["results", "registry", "import", "store", "vcs", "verify"],
    ["model"],
    ["base"],
]
SOLE_USERS = {"sqlite3.h": "store", "git2.h": "vcs", "yaml.h": "registry", "archive.h": "results", "curses.h": "tui"}
DEPTH = {folder: depth for depth, row in enumerate(LAYERS) for folder in row}


def faults(path: Path) -> Iterator[str]:
    folder = path.parent.name
    for number, line in enumerate(path.read_text().splitlines(), 1):
        found = re.match(r'\s*#\s*include\s*([<"])([^>"]+)', line)
        if not found:
            continue
        quote, header = found.groups()
        target = header.split("/")[0]
        if quote == "<":
            allowed = SOLE_USERS.get(header, folder) == folder
        else:
            allowed = target == folder or DEPTH.get(target, -1) > DEPTH[folder]
        if not allowed:
            yield f"{path}:{number}: {folder}/ must not include {header}"


def main() -> int:
    paths = [path for top in ("src", "import", "tui") for path in sorted(Path(top).rglob("*.[ch]"))]
    found = [fault for path in paths for fault in faults(path)]
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
