"""Git checkouts with a registry and a history, which the program that is measured stores for itself."""
import os
import shutil
import subprocess
from collections import namedtuple
from datetime import datetime, timedelta, timezone
from pathlib import Path

from inputs import write_junit, write_registry
from lists import write_pattern_registry

ORT = Path(os.environ.get("ORT", Path(__file__).resolve().parents[3] / "shared/ort"))
START = datetime(2025, 1, 1, tzinfo=timezone.utc)
COMMIT_STEP = timedelta(minutes=10)
AUTHOR = "bench <bench@example.org>"
# Longer histories use the same results again, under new timestamps.
DISTINCT_RUNS = 30

Shape = namedtuple("Shape", "entries tests runs tags properties patterns", defaults=[0, 1, 0, "none", False, None])

DEVICES = ["cpu", "cuda", "rocm", "xpu"]
LEGS = [[f"os={system}", f"device={device}"] for system in ["linux", "windows"] for device in DEVICES]
TAGS = {
    "none": lambda run: [],
    "legs": lambda run: LEGS[run % len(LEGS)],
    "nightly": lambda run: [f"torch=2.7.0.dev{START + timedelta(days=run):%Y%m%d}"],
    "unique": lambda run: [f"runner=host-{run * 2654435761 % 2**32:x}"],
}


def git(folder, *arguments, **options):
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.org"]
    environment = {**os.environ, "GIT_AUTHOR_DATE": START.isoformat(), "GIT_COMMITTER_DATE": START.isoformat()}
    command = ["git", *identity, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True, **options).stdout


def start_checkout(folder):
    """Commits what is there, and stages one more file."""
    git(folder, "init", "--initial-branch=main")
    git(folder, "add", ".")
    git(folder, "commit", "--message=start")
    (folder / "sort.c").write_text("x\n")
    git(folder, "add", "sort.c")


def add_commits(folder, count):
    """Each changes one of 400 files in 20 folders."""
    commands = []
    for number in range(1, count):
        at = int((START + number * COMMIT_STEP).timestamp())
        commands.append(f"commit refs/heads/main\ncommitter {AUTHOR} {at} +0000\ndata <<END\nChange {number}\nEND\n")
        if number == 1:
            commands.append("from refs/heads/main^0\n")
        commands.append(f"M 644 inline src/part{number % 20}/file{number % 400}.c\ndata <<END\n{number}\nEND\n")
    git(folder, "fast-import", input="".join(commands).encode())
    git(folder, "reset", "--hard")
    git(folder, "repack", "-a", "-d", "-f")


class Workshop:
    """Makes projects for one program. Each is made once, and must be left as it was."""

    def __init__(self, program, inputs, name):
        self.program = program
        self.inputs = inputs
        self.folder = inputs / name
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)

    def run(self, folder, *arguments):
        subprocess.run([self.program, *arguments], cwd=folder, check=True, capture_output=True)

    def junit(self, count, seed, properties=False):
        path = self.inputs / f"{count}-{seed}{'-properties' if properties else ''}.xml"
        if not path.exists():
            write_junit(path.with_suffix(".part"), count, seed, properties)
            path.with_suffix(".part").rename(path)
        return path

    def result_file(self, write, count, seed):
        path = self.inputs / f"{count}-{seed}-{write.__name__}.jsonl"
        if not path.exists():
            write(path.with_suffix(".part"), count, seed)
            path.with_suffix(".part").rename(path)
        return path

    def project_of_file(self, file):
        """No entries, and the file as the only run."""
        folder = self.folder / file.stem
        folder.mkdir()
        write_registry(folder / "unskip.yaml", 0, 0)
        start_checkout(folder)
        self.run(folder, "ingest", "--complete", file)
        return folder

    def ingest(self, folder, file, at, *flags):
        dated = self.folder / "dated.xml"
        suite = b'<testsuite name="pytest"'
        dated.write_bytes(file.read_bytes().replace(suite, suite + f' timestamp="{at.isoformat()}"'.encode(), 1))
        self.run(folder, "ingest", "--complete", *flags, dated)

    def project(self, shape=Shape()):
        folder = self.folder / "-".join(map(str, shape))
        if folder.exists():
            return folder
        folder.mkdir()
        if shape.patterns:
            write_pattern_registry(folder / "unskip.yaml", shape.patterns, shape.entries, shape.tests)
        else:
            write_registry(folder / "unskip.yaml", shape.entries, shape.tests)
        start_checkout(folder)
        for run in range(shape.runs):
            # On unchanged code two versions would run side by side, and the higher would be no upgrade.
            if shape.tags == "nightly":
                (folder / "sort.c").write_text(f"{run}\n")
                git(folder, "commit", "--all", "--message=change")
            seed = run % DISTINCT_RUNS
            tags = [f"--tag={tag}" for tag in TAGS[shape.tags](run)]
            file = self.junit(shape.tests, seed, shape.properties)
            self.ingest(folder, file, START + timedelta(hours=run + 1), *tags)
        return folder

    def long_project(self, commits, runs):
        """Few tests and entries, and runs that are spread evenly from the first commit on."""
        folder = self.folder / f"commits-{commits}-{runs}"
        folder.mkdir()
        write_registry(folder / "unskip.yaml", 10, 50)
        start_checkout(folder)
        add_commits(folder, commits)
        line = git(folder, "rev-list", "--reverse", "HEAD", text=True).split()
        for run in range(runs):
            number = run * commits // runs
            at = START + (number + 1) * COMMIT_STEP
            self.ingest(folder, self.junit(50, run), at, f"--commit={line[number]}", "--branch=main")
        return folder

    def onnxruntime_project(self, name):
        folder = self.folder / name
        folder.mkdir()
        for file in ["filters.jsonc", "catalog.tsv"]:
            shutil.copyfile(ORT / file, folder / file)
        (folder / "unskip.yaml").write_text(
            "version: 1\n"
            "facets: {presets: [onnx-backend], catalogs: [catalog.tsv]}\n"
            "include: [{path: filters.jsonc, format: onnxruntime}]\n"
        )
        start_checkout(folder)
        for run in "abc":
            self.run(folder, "ingest", "--complete", ORT / f"ort-1.26-{run}.xml.gz")
        return folder
