"""The build backend that pip calls. Its wheel is for this machine, so it uses the system's libraries."""
from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path


class UnsupportedOperation(Exception):
    """Frontends know it by this name."""


def make(*words: str) -> None:
    if subprocess.run(["make", "--no-print-directory", *words]).returncode != 0:
        sys.exit("unskip: the build failed, for the reason above")


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    if not shutil.which("make"):
        sys.exit("unskip: building it needs GNU make, which is not on PATH")
    make("check-tools")
    make(f"-j{os.cpu_count()}", "local-wheel", "BUILD=build", f"PYTHON={sys.executable}")
    [wheel] = Path("build/local-wheel").glob("*.whl")
    shutil.copy(wheel, wheel_directory)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("`make dist` writes the source tarball, and pip can install that")
