"""Measures each figure of docs/performance.md beside its peer."""
import argparse
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import fleet
import lists
import marks
import page_speed
from growth import measure_growth
from inputs import write_own_lines, write_report_log
from measure import REPEATS, Job, measure, measure_by_turns
from projects import ORT, Shape, Workshop, git
from sweeps import FEW_FILES_LISTED, MANY_TESTS, SLOW_START, sweep_and_bare_runs
from tui_speed import measure_tui

JUNITPARSER = """import sys, junitparser
for suite in junitparser.JUnitXml.fromfile(sys.argv[1]):
    for case in suite:
        case.classname, case.name, case.time, case.result"""
JSON_LINES = """import json, sys
for line in open(sys.argv[1], encoding="utf-8"):
    json.loads(line)"""
PYYAML = "import yaml; yaml.load(open('unskip.yaml'), yaml.CSafeLoader)"
HISTORY = ".unskip/history.db"

LARGE = Shape(entries=5_000, tests=100_000, runs=30)
INGESTED = int(os.environ.get("RESULTS", 300_000))
MILLION_KNOWN = Shape(tests=1_000_000, runs=1)
# Work that has no aim of its own may take this many times as long as with the baseline.
SLACK = 1.5

ours = None
baseline = None


def row(work, figure, peer_name, peer, most, unit="s"):
    verdict = "holds" if figure <= most * peer else "MISSED"
    beside = f"{peer_name}: {peer:.3g} {unit} | {figure / peer:.3g} | {most:.3g} | {verdict}"
    print(f"| {work} | {figure:.3g} {unit} | {beside} |")


def baseline_row(work, seconds, most):
    """`seconds` has the figure of each of workshops()."""
    if baseline:
        row(work, seconds[0], "baseline", seconds[1], most)
    else:
        print(f"| {work} | {seconds[0]:.3g} s | | | | |")


def workshops():
    return [ours, baseline] if baseline else [ours]


def compare(work, make_job, most=SLACK):
    costs = measure_by_turns([make_job(workshop) for workshop in workshops()])
    baseline_row(work, [cost.seconds for cost in costs], most)


def reading(workshop, shape, *arguments):
    return Job([workshop.program, *arguments], workshop.project(shape))


def on_copy(workshop, folder, *arguments):
    """A job that starts each time from the history as it is now."""
    history = folder / HISTORY
    copy = workshop.folder / f"{folder.name}.db"

    def restore():
        copy.unlink(missing_ok=True)
        if history.exists():
            shutil.copy(history, copy)
            # Otherwise the job's commit would wait for the copy to reach the disk.
            with open(copy, "rb") as written:
                os.fsync(written.fileno())

    return Job([workshop.program, "--db", copy, *arguments], folder, restore)


def ingesting(workshop, shape, tests):
    return on_copy(workshop, workshop.project(shape), "ingest", workshop.junit(tests, 30))


def adding_a_run(workshop, folder, file):
    """The history is put back each time, so the file is always a run that it lacks."""
    job = on_copy(workshop, folder, "ingest", file)
    job.prepare()
    if not subprocess.run(job.command, cwd=folder, capture_output=True).stdout.startswith(b"Stored"):
        raise SystemExit(f"{file} is not stored as a new run in {folder}")
    return job


def bench_ingest():
    file = ours.junit(INGESTED, 30)
    jobs = [Job([sys.executable, "-c", JUNITPARSER, file], ours.folder)]
    for workshop in workshops():
        jobs += [adding_a_run(workshop, workshop.project(shape), file) for shape in [Shape(0, INGESTED, 1), Shape()]]
    peer, known, first, *before = measure_by_turns(jobs)
    work = f"ingest {INGESTED:,} results"
    row(f"{work} of known tests: CPU", known.seconds, "junitparser", peer.seconds, 1 / 6)
    row("the same: elapsed", known.elapsed, "junitparser", peer.elapsed, 1 / 8)
    row(f"{work} as a first run: CPU", first.seconds, "junitparser", peer.seconds, 1 / 4)
    row("memory for either", max(known.megabytes, first.megabytes), "junitparser", peer.megabytes, 1 / 4, "MB")
    if baseline:
        baseline_row(f"{work} of known tests", [known.seconds, before[0].seconds], SLACK)
        baseline_row(f"{work} as a first run", [first.seconds, before[1].seconds], SLACK)


def bench_json():
    """A report log has three long lines for each test, so it gets fewer tests."""
    formats = [("unskip's JSON Lines", write_own_lines, INGESTED), ("a report log", write_report_log, INGESTED // 5)]
    for name, write, count in formats:
        earlier, file = [ours.result_file(write, count, seed) for seed in [0, 30]]
        folder = ours.project_of_file(earlier)
        jobs = [adding_a_run(ours, folder, file), Job([sys.executable, "-c", JSON_LINES, file], folder)]
        ingest, peer = measure_by_turns(jobs)
        row(f"ingest {count:,} known tests from {name}", ingest.seconds, "Python's `json`", peer.seconds, 1 / 2)


def bench_push():
    folder = ours.project(Shape(tests=100_000, runs=1))
    origin = ours.folder / "runs.git"
    push = on_copy(ours, folder, "push", f"--remote=git:{origin}")

    def prepare():
        push.prepare()
        shutil.rmtree(origin, ignore_errors=True)
        git(ours.folder, "init", "--bare", origin)

    first_ingest = on_copy(ours, ours.project(), "ingest", ours.junit(100_000, 30))
    ingest, pushed = measure_by_turns([first_ingest, push._replace(prepare=prepare)])
    row("push a run of 100,000 results over git", pushed.seconds, "its ingest", ingest.seconds, 2)
    row("a result on the git remote", remote_bytes_without_failures(origin) / 100_000, "limit", 10, 1, "B")


def plain_row(work, figure, unit):
    print(f"| {work} | {figure:.3g} {unit} | | | | |")


def postgres_push_rows(database):
    folder = ours.project(Shape(tests=100_000, runs=1))
    push = on_copy(ours, folder, "push", f"--remote={database.url()}")
    cases = {
        "new": (ours.project(), "DROP SCHEMA IF EXISTS unskip CASCADE"),
        "known": (folder, "DELETE FROM unskip.parcel"),
    }
    for tests, (history_folder, clearing) in cases.items():

        def prepare():
            push.prepare()
            database.sql(clearing)

        pushed, serving = fleet.median_with_server(database.server, push._replace(prepare=prepare))
        ingest = measure(on_copy(ours, history_folder, "ingest", ours.junit(100_000, 30)))
        row(f"push 100,000 results of {tests} tests to PostgreSQL", pushed.seconds, "its ingest", ingest.seconds, 2)
        row("the same with the server's time", pushed.seconds + serving, "its ingest", ingest.seconds, 2)


def postgres_pull_rows(database, runs=300):
    shape = LARGE._replace(runs=1)
    folder = ours.project(shape)
    remote = f"--remote={database.url()}"
    on_copy(ours, folder).prepare()
    ours.run(folder, "--db", ours.folder / f"{folder.name}.db", "push", remote)
    fleet.multiply_run(database, runs)
    results = runs * shape.tests
    plain_row("a result on the server", fleet.table_bytes(database, "block") / results, "B")
    plain_row("its share of the failure texts", fleet.table_bytes(database, "failure") / results, "B")
    history, report = ours.folder / "pulled.db", ours.folder / "pulled.json"
    pull = ["sh", "-c", '"$@" >"$0"', report, ours.program, "--db", history, "pull", "--format=json", remote]
    first, serving = fleet.cost_with_server(database.server, Job(pull, folder))
    pulled = json.loads(report.read_text())
    assert pulled["added"] == runs and not pulled["unread"], pulled
    status = measure(Job([ours.program, "--db", history, "status"], folder), 1)
    plain_row("tests whose results a first pull takes", (shape.tests - pulled["unpulled_tests"]) / 1000, "thousand")
    plain_row("results that it moves", pulled["results"] / 1e6, f"million of {results / 1e6:.3g}")
    row("its memory", first.megabytes, "limit", 200, 1, "MB")
    row("that of `status` afterwards", status.megabytes, "limit", 200, 1, "MB")
    plain_row("the first pull", first.seconds, "s")
    plain_row("the server's time for it", serving, "s")
    plain_row("`status` afterwards", status.seconds, "s")
    plain_row("the history afterwards", history.stat().st_size / 1e6, "MB")
    again, _ = fleet.cost_with_server(database.server, Job(pull, folder))
    plain_row("a pull with nothing new", again.seconds, "s")
    before = fleet.server_seconds(database.server)
    database.sql("SELECT op, dtype, count(*) FROM unskip.results WHERE run = 1 AND outcome = 'fail' GROUP BY 1, 2")
    plain_row("one run's failures by op and dtype, from the views", fleet.server_seconds(database.server) - before, "s")


def bench_postgres():
    server = fleet.start_server()
    try:
        postgres_push_rows(server.new_database())
        postgres_pull_rows(server.new_database())
    finally:
        server.remove()


def remote_bytes_without_failures(origin):
    listing = git(origin, "rev-list", "--objects", "--all", text=True).splitlines()
    objects = [line.split()[0] for line in listing if not line.endswith("failures.zst")]
    return sum((origin / "objects" / name[:2] / name[2:]).stat().st_size for name in objects)


def bench_check():
    shapes = [Shape(10_000, 1_000_000), Shape()]
    full, empty = measure_by_turns([reading(ours, shape, "check", ours.junit(1_000_000, 30)) for shape in shapes])
    row("`check` them with 10,000 entries", full.seconds, "empty registry", empty.seconds, 1.5)


def bench_load():
    def extra_seconds(command, repeats):
        folders = [ours.project(Shape(10_000, 1_000_000)), ours.project()]
        full, empty = measure_by_turns([Job(command, folder) for folder in folders], repeats)
        return full.seconds - empty.seconds

    peer = extra_seconds([sys.executable, "-c", PYYAML], REPEATS)
    row("load 10,000 entries", extra_seconds([ours.program, "runs"], 3 * REPEATS), "PyYAML's C loader", peer, 1 / 20)


def bench_lists():
    """Each figure is what the long list takes more than a list of one."""
    for list_format in lists.INCLUDES:
        folders = [lists.node_id_project(ours, list_format, count) for count in [lists.NODE_IDS, 1]]
        commands = [[ours.program, "runs"], [sys.executable, "-c", lists.PARSE, lists.PYTHON_LIST]]
        jobs = [Job(command, folder) for command in commands for folder in folders]
        long, short, parse_long, parse_short = [cost.seconds for cost in measure_by_turns(jobs, 3 * REPEATS)]
        row(f"load 15,000 node ids as `{list_format}`", long - short, "`ast.parse`", parse_long - parse_short, 1 / 3)


def stored_bytes_a_result(history):
    with sqlite3.connect(history) as db:
        (size,) = db.execute("SELECT sum(pgsize) FROM dbstat WHERE name NOT LIKE '%failure%'").fetchone()
        return size / db.execute("SELECT count(*) FROM results").fetchone()[0]


def bench_status():
    compare("`status`: 100,000 tests, 30 runs, 5,000 entries", lambda workshop: reading(workshop, LARGE, "status"), 1)
    peer = Job([sys.executable, "-c", JUNITPARSER, ours.junit(LARGE.tests, 30)], ours.folder)
    parse, status, hook = measure_by_turns([peer, reading(ours, LARGE, "status"), reading(ours, LARGE, "hook", "run")])
    row("`status` on the same", status.seconds, "junitparser on one run", parse.seconds, 1)
    row("`hook run` on the same", hook.seconds, "junitparser on one run", parse.seconds, 1)
    row("storage for a result", stored_bytes_a_result(ours.project(LARGE) / HISTORY), "limit", 30, 1, "B")


def bench_commands():
    for command in ["status --format json", "prune --narrow", "matrix"]:
        compare(f"`{command}`", lambda workshop: reading(workshop, LARGE, *command.split()))
    compare("`gc --keep 5`", lambda workshop: on_copy(workshop, workshop.project(LARGE), "gc", "--keep=5"))
    if baseline:
        old = baseline.project(LARGE)
        compare("`status` on the baseline's history", lambda workshop: on_copy(workshop, old, "status"))


def bench_shapes():
    shapes = {
        "properties on every result": LARGE._replace(properties=True),
        "8 legs, 32 runs": LARGE._replace(runs=32, tags="legs"),
        "500 runs, each with a new nightly version": Shape(200, 4_000, 500, "nightly"),
        "500 runs, each with a tag that never repeats": Shape(200, 4_000, 500, "unique"),
    }
    for name, shape in shapes.items():
        compare(f"`status`: {name}", lambda workshop: reading(workshop, shape, "status"))


def bench_memory():
    few = Shape(entries=10, tests=20_000, runs=20)
    many = few._replace(runs=200)
    commands = {"status": [], "runs": [], "check": [ours.junit(few.tests, 30)], "diff": ["1", "2"]}
    for command, arguments in commands.items():
        long, short = measure_by_turns([reading(ours, shape, command, *arguments) for shape in [many, few]])
        row(f"memory of `{command}` with 200 runs", long.megabytes, "20 runs", short.megabytes, 1.3, "MB")


def bench_placing():
    """The time for placing is what `status` takes more in the checkout than outside any."""
    jobs = []
    for workshop in workshops():
        checkout = workshop.long_project(commits=20_000, runs=500)
        plain = shutil.copytree(checkout, workshop.folder / "plain", ignore=shutil.ignore_patterns(".git"))
        ceiling = f"GIT_CEILING_DIRECTORIES={workshop.folder}"
        jobs += [Job(["env", ceiling, workshop.program, "status"], folder) for folder in [checkout, plain]]
    seconds = [cost.seconds for cost in measure_by_turns(jobs)]
    extra = [inside - outside for inside, outside in zip(seconds[::2], seconds[1::2])]
    baseline_row("placing 500 runs in 20,000 commits", extra, 1 / 10)


def bench_scaling():
    base = Shape(1_000, 20_000, 3)
    for what in ["entries", "tests", "runs"]:
        shapes = [base._replace(**{what: 10 * getattr(base, what)}), base]
        large, small = measure_by_turns([reading(ours, shape, "status") for shape in shapes])
        row(f"`status` with 10 times the {what}", large.seconds, "base", small.seconds, 12)
    shapes = [Shape(0, 100_000, 3), Shape(0, 100_000, 30), MILLION_KNOWN]
    short, long, wide = measure_by_turns([ingesting(ours, shape, shape.tests) for shape in shapes])
    row("ingest after 30 runs", long.seconds, "after 3", short.seconds, 1.1)
    row("ingest 10 times the tests", wide.seconds, "base", short.seconds, 12)


def bench_growth():
    measure_growth(ours, row)


def bench_patterns():
    for kind in [*lists.PATTERNS, *lists.DESCRIBED]:
        shapes = [Shape(10_000, 100_000, 3, patterns=kind), Shape(1_000, 10_000, 3, patterns=kind)]
        large, small = measure_by_turns([reading(ours, shape, "status") for shape in shapes])
        row(f"`status` with 10 times the entries and tests: {kind}", large.seconds, "base", small.seconds, 12)
        row("its memory", large.megabytes, "base", small.megabytes, 6, "MB")


def bench_onnxruntime():
    if not ORT.is_dir():
        print("The ONNX Runtime data is not beside the project, so its rows are left out.", file=sys.stderr)
        return
    folder = ours.onnxruntime_project("onnxruntime")
    sparse = ours.onnxruntime_project("onnxruntime-sparse")
    # libgit2 cannot read such a checkout, so unskip asks the git program.
    git(sparse, "sparse-checkout", "set", "--sparse-index", "src")
    jobs = [Job([ours.program, "hook", "run"], checkout) for checkout in [folder, sparse]]
    jobs.append(Job([sys.executable, "-c", "import yaml, sqlite3, re"], folder))
    by_library, by_program, peer = measure_by_turns(jobs, 5 * REPEATS)
    row("`hook run` on ONNX Runtime's list", by_library.seconds, "Python's imports", peer.seconds, 2)
    row("the same in a sparse checkout", by_program.seconds, "Python's imports", peer.seconds, 2)
    before = (folder / HISTORY).stat().st_size
    ours.run(folder, "ingest", ORT / "ort-1.26-shipped.xml.xz")
    row("storage for its 35 MB run", ((folder / HISTORY).stat().st_size - before) / 1e6, "limit", 2, 1, "MB")


def marks_rows(name, folder, tree):
    cache = folder / ".unskip/scans"
    cold = Job([ours.program, "runs"], folder, lambda: cache.unlink(missing_ok=True))
    ours_cold, parsing = measure_by_turns([cold, Job([sys.executable, "-c", marks.PARSE_ALL, tree], folder)])
    row(f"cold load of {name}", ours_cold.seconds, "`ast.parse`", parsing.seconds, 1 / 5)
    hook = Job([ours.program, "hook", "run"], folder)
    for staged in ["code", "a test"]:
        if staged == "a test":
            marks.stage_a_test(folder)
        ours.run(folder, "hook", "run")
        pythons = [Job([sys.executable, "-c", code], folder) for code in ["pass", "import yaml, sqlite3, re"]]
        warm, bare, importing = measure_by_turns([hook, *pythons], 5 * REPEATS)
        row(f"warm `hook run`, {staged} staged", warm.seconds, "Python's start-up", bare.seconds, 3)
        row("the same", warm.seconds, "Python's imports", importing.seconds, 3)


def bench_marks():
    for list_format in marks.MARKS:
        folders = [marks.generated_project(ours, files, list_format) for files in [2_000, 200]]
        large, small = measure_by_turns([Job([ours.program, "status"], folder) for folder in folders])
        row(f"`status` on 2,000 {list_format} files that share names", large.seconds, "200", small.seconds, 12)
    folders = [marks.generated_project(ours, 2_000), ours.project()]
    included, empty = measure_by_turns([on_copy(ours, folder, "ingest", ours.junit(20_000, 30)) for folder in folders])
    print(f"| what 2,000 files add to `ingest` | {included.seconds - empty.seconds:.3g} s | | | | |")
    marks_rows("2,000 generated files", folders[0], "tests")
    if "PANDAS" in os.environ:
        marks_rows("pandas's tests", marks.copied_project(ours, Path(os.environ["PANDAS"])), "pandas/tests")


def bench_sweep():
    suites = {"a slow start": SLOW_START, "3,000 quick tests": MANY_TESTS, "few files listed": FEW_FILES_LISTED}
    for name, suite in suites.items():
        jobs = sweep_and_bare_runs(ours.program, ours.folder / name.replace(" ", "-"), suite)
        sweep, *bare = measure_by_turns(jobs)
        row(f"`sweep`, {name}: elapsed", sweep.elapsed, "pytest", sum(cost.elapsed for cost in bare), 1.3)
        row(f"`sweep`, {name}: CPU", sweep.seconds, "pytest", sum(cost.seconds for cost in bare), 1.3)


def bench_report():
    folder = ours.project(Shape(entries=10_000, tests=100_000, runs=10))
    page = ours.folder / "report.html"
    making = measure(Job(["sh", "-c", '"$0" report --format html >"$1"', ours.program, page], folder), 1)
    print(f"| making the HTML report: 10,000 entries, 100,000 tests | {making.seconds:.3g} s | | | | |")
    row("its size", page.stat().st_size / 1e6, "limit", 10, 1, "MB")
    load, steps = page_speed.time_page(page, min(REPEATS, 3))
    for name, seconds in steps.items():
        row(f"its slowest step of {name}", seconds, "first load", load, 1 / 10)


def bench_tui():
    measure_tui(ours.program, ours.project(LARGE), row)


PARTS = {name.removeprefix("bench_"): part for name, part in globals().items() if name.startswith("bench_")}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("unskip", type=Path)
    parser.add_argument("folder", type=Path, help="for the inputs and projects")
    parser.add_argument("parts", nargs="*", help=f"some of: {' '.join(PARTS)}")
    parser.add_argument("--baseline", type=Path, help="another build of unskip to compare with")
    options = parser.parse_args()
    for name in options.parts:
        if name not in PARTS:
            parser.error(f"there is no part '{name}'; choose from: {' '.join(PARTS)}")
    ours = Workshop(options.unskip.resolve(), options.folder.resolve(), "ours")
    if options.baseline:
        baseline = Workshop(options.baseline.resolve(), options.folder.resolve(), "baseline")
    sys.stdout.reconfigure(line_buffering=True)
    print("| Work | unskip | Beside | Ratio | At most | |\n|---|---|---|---|---|---|")
    for name in options.parts or PARTS:
        PARTS[name]()
