"""Usage: run.py UNSKIP FOLDER [PART...]. Measures each figure of docs/performance.md beside its peer."""
import shutil
import sqlite3
import statistics
import subprocess
import sys
import time
from pathlib import Path

from inputs import write_junit, write_registry
from measure import REPEATS, measure, time_terminal

UNSKIP, FOLDER = (Path(word).resolve() for word in sys.argv[1:3])
ORT = Path(__file__).resolve().parents[3] / "shared/ort"
JUNITPARSER = """import sys, junitparser
for suite in junitparser.JUnitXml.fromfile(sys.argv[1]):
    for case in suite:
        case.classname, case.name, case.time, case.result"""
PYYAML = "import yaml; yaml.load(open('unskip.yaml'), yaml.CSafeLoader)"


def row(work, ours, peer_name, peer, most, unit="s"):
    verdict = "holds" if ours <= most * peer else "MISSED"
    print(
        f"| {work} | {ours:.3g} {unit} | {peer_name}: {peer:.3g} {unit} | {ours / peer:.3g} | {most:.3g} | {verdict} |"
    )


def junit(count, seed):
    path = FOLDER / f"{count}-{seed}.xml"
    if not path.exists():
        write_junit(path.with_suffix(".part"), count, seed)
        path.with_suffix(".part").rename(path)
    return path


def project(entries=0, tests=1, runs=0):
    """A git checkout with a committed registry, a history, and a staged change."""
    folder = FOLDER / f"project-{entries}-{tests}-{runs}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    write_registry(folder / "unskip.yaml", entries, tests)
    commit(folder)
    for seed in range(runs):
        unskip(folder, "ingest", "--complete", junit(tests, seed))
    return folder


def commit(folder):
    identity = "-c user.name=bench -c user.email=bench@example.org"
    script = f"git init -q && git add . && git {identity} commit -qm start && echo x >sort.c && git add sort.c"
    subprocess.run(script, shell=True, cwd=folder, check=True)


def unskip(folder, *arguments):
    subprocess.run([UNSKIP, *arguments], cwd=folder, check=True, capture_output=True)


def ingest_cost(folder, file):
    """Each time into the history as it is now."""
    history, copy = folder / ".unskip/history.db", folder / "copy.db"

    def restore():
        copy.unlink(missing_ok=True)
        if history.exists():
            shutil.copy(history, copy)

    return measure([UNSKIP, "--db", copy, "ingest", file], folder, restore)


def bench_ingest():
    file = junit(1_000_000, 1)
    peer = measure([sys.executable, "-c", JUNITPARSER, file], FOLDER, repeats=min(REPEATS, 3))
    first, known = ingest_cost(project(), file), ingest_cost(project(0, 1_000_000, 1), file)
    row("ingest 1,000,000 known tests", known.seconds, "junitparser", peer.seconds, 1 / 5)
    row("ingest them for the first time", first.seconds, "junitparser", peer.seconds, 1 / 3)
    row("memory for that", max(first.megabytes, known.megabytes), "junitparser", peer.megabytes, 1 / 10, "MB")


def bench_check():
    command = [UNSKIP, "check", junit(1_000_000, 1)]
    full, empty = measure(command, project(10_000, 1_000_000)), measure(command, project())
    row("`check` them with 10,000 entries", full.seconds, "empty registry", empty.seconds, 1.5)


def bench_load():
    full, empty = project(10_000, 1_000_000), project()
    ours = measure([UNSKIP, "runs"], full, repeats=3 * REPEATS).seconds
    ours -= measure([UNSKIP, "runs"], empty, repeats=3 * REPEATS).seconds
    peer = (
        measure([sys.executable, "-c", PYYAML], full).seconds - measure([sys.executable, "-c", PYYAML], empty).seconds
    )
    row("load 10,000 entries", ours, "PyYAML's C loader", peer, 1 / 20)


def stored_bytes_a_result(history):
    with sqlite3.connect(history) as db:
        (size,) = db.execute("SELECT sum(pgsize) FROM dbstat WHERE name NOT LIKE '%failure%'").fetchone()
        return size / db.execute("SELECT count(*) FROM results").fetchone()[0]


def bench_status():
    folder = project(5_000, 100_000, 30)
    ingest = ingest_cost(folder, junit(100_000, 30)).seconds
    for command in ["status", "hook run"]:
        cost = measure([UNSKIP, *command.split()], folder).seconds
        row(f"`{command}`: 100,000 tests, 30 runs, 5,000 entries", cost, "one ingest", ingest, 3)
    row("storage for a result", stored_bytes_a_result(folder / ".unskip/history.db"), "limit", 30, 1, "B")


def bench_scaling():
    base = (1_000, 20_000, 3)
    small = measure([UNSKIP, "status"], project(*base)).seconds
    for index, what in enumerate(["entries", "tests", "runs"]):
        sizes = [size * (10 if place == index else 1) for place, size in enumerate(base)]
        row(
            f"`status` with 10 times the {what}",
            measure([UNSKIP, "status"], project(*sizes)).seconds,
            "base",
            small,
            12,
        )
    short, long = (ingest_cost(project(0, 100_000, runs), junit(100_000, 30)).seconds for runs in (3, 30))
    row("ingest after 30 runs", long, "after 3", short, 1.1)
    row(
        "ingest 10 times the tests",
        ingest_cost(project(0, 1_000_000, 1), junit(1_000_000, 1)).seconds,
        "base",
        short,
        12,
    )


def bench_onnxruntime():
    if not ORT.is_dir():
        print("The ONNX Runtime data is not beside the project, so its rows are left out.", file=sys.stderr)
        return
    folder = project()
    for name in ["filters.jsonc", "catalog.tsv"]:
        shutil.copyfile(ORT / name, folder / name)
    with open(folder / "unskip.yaml", "a") as registry:
        registry.write("facets: {presets: [onnx-backend], catalogs: [catalog.tsv]}\n")
        registry.write("include: [{path: filters.jsonc, format: onnxruntime}]\n")
    shutil.rmtree(folder / ".git")
    (folder / "sort.c").unlink()
    commit(folder)
    for run in "abc":
        unskip(folder, "ingest", "--complete", ORT / f"ort-1.26-{run}.xml.gz")
    peer = measure([sys.executable, "-c", "import yaml, sqlite3, re"], folder, repeats=3 * REPEATS)
    ours = measure([UNSKIP, "hook", "run"], folder, repeats=3 * REPEATS)
    row("`hook run` on ONNX Runtime's list", ours.seconds, "Python's imports", peer.seconds, 2)
    before = (folder / ".unskip/history.db").stat().st_size
    unskip(folder, "ingest", ORT / "ort-1.26-shipped.xml.xz")
    row(
        "storage for its 35 MB run",
        ((folder / ".unskip/history.db").stat().st_size - before) / 1e6,
        "limit",
        2,
        1,
        "MB",
    )


def bench_tui():
    folder, started = project(5_000, 100_000, 30), time.perf_counter()
    for _ in range(REPEATS):
        unskip(folder, "status")
    status = (time.perf_counter() - started) / REPEATS
    steps = {
        "moving": ["j", "j", "\x06", "G", "k", "g", "j", " ", "\t", "\t"],
        "a step of a text filter": [*"/gelu_v1", "\x1b"],
        "a step of a facet filter": [*"/dtype=float16", "\x1b"],
        "opening Failures": "2",
        "opening Matrix": "3",
        "moving in Matrix": "jlllG",
        "opening Runs": "4",
    }
    rounds = [time_terminal([UNSKIP, "tui"], folder, steps) for _ in range(min(REPEATS, 3))]
    for name in rounds[0]:
        peer = ("`status`", status, 1.2) if name == "first screen" else ("limit", 0.03, 1)
        row(f"`tui`: {name}", statistics.median(delays[name] for delays in rounds), *peer)


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    sys.stdout.reconfigure(line_buffering=True)
    print("| Work | unskip | Beside | Ratio | At most | |\n|---|---|---|---|---|---|")
    for part in sys.argv[3:] or ["ingest", "check", "status", "onnxruntime", "load", "scaling", "tui"]:
        globals()[f"bench_{part}"]()
