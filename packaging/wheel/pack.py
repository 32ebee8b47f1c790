"""Make a wheel of the program, what `make install` puts beside it, and the pytest plugin."""
from __future__ import annotations

import argparse
import base64
import csv
import hashlib
import shutil
import subprocess
import sysconfig
import zipfile
from pathlib import Path

import libraries
import licences

HERE = Path(__file__).resolve().parent
PLUGIN = "pytest_unskip"
# pip puts `scripts` in PREFIX/bin, and `data` in PREFIX.
LIBRARY_FOLDER = "libexec/unskip"


def write_metadata(info: Path, version: str, tag: str) -> None:
    (info / "METADATA").write_text((HERE / "METADATA.in").read_text().replace("@VERSION@", version))
    (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: unskip\nRoot-Is-Purelib: false\nTag: {tag}\n")
    # Named as the module, so that `-p pytest_unskip` beside an installed copy registers it once.
    (info / "entry_points.txt").write_text(f"[pytest11]\n{PLUGIN} = {PLUGIN}\n")


def write_archive(root: Path, info: Path, wheel: Path) -> None:
    files = [path for path in sorted(root.rglob("*")) if path.is_file()]
    record = info / "RECORD"
    with record.open("w", newline="") as stream:
        rows = csv.writer(stream)
        for path in files:
            content = path.read_bytes()
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
            rows.writerow([path.relative_to(root), f"sha256={digest}", len(content)])
        rows.writerow([record.relative_to(root), "", ""])
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in [*files, record]:
            archive.write(path, path.relative_to(root))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bundle", action="store_true", help="carry every library but glibc")
    parser.add_argument("version")
    parser.add_argument("root", type=Path, help="the folder to pack; `make install` has filled its `prefix`")
    parser.add_argument("destination", type=Path, help="the folder for the wheel")
    arguments = parser.parse_args()
    root = arguments.root
    name = f"unskip-{arguments.version}"
    data = root / f"{name}.data"
    info = root / f"{name}.dist-info"

    data.mkdir()
    info.mkdir()
    (root / "prefix/bin").rename(data / "scripts")
    (root / "prefix").rename(data / "data")
    shutil.copytree(data / "data/share/unskip/adapters" / PLUGIN, root / PLUGIN)
    program = data / "scripts/unskip"
    subprocess.run(["strip", program], check=True)

    platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
    if arguments.bundle:
        needed = libraries.find(program)
        licences.collect(needed, info / "licenses")
        major, minor = libraries.glibc_needed([program, *needed])
        platform = platform.replace("linux", f"manylinux_{major}_{minor}")
        libraries.bundle(program, needed, data / "data" / LIBRARY_FOLDER, f"$ORIGIN/../{LIBRARY_FOLDER}")

    tag = f"py3-none-{platform}"
    write_metadata(info, arguments.version, tag)
    wheel = arguments.destination / f"{name}-{tag}.whl"
    write_archive(root, info, wheel)
    print(wheel)


if __name__ == "__main__":
    main()
