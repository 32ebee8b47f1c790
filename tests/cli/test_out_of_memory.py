"""Each command under ever higher caps on memory: it gives its usual answer, or says why not and loses nothing."""
import functools
import os
import resource
import shutil
import subprocess

import pytest
from harness import UNSKIP, case, entry, junit
from onnx_files import model

# A sanitizer brings an allocator of its own, and reserves terabytes.
pytestmark = [
    pytest.mark.unsanitized,
    pytest.mark.skipif("UNSKIP_SANITIZED" in os.environ, reason="no cap on memory lets it start"),
]

KIB = 1024
FIRST_STEP = 128 * KIB
# Each step is this many times the one before. MEMORY_STEP_GROWTH=1 tries far more caps.
STEP_GROWTH = float(os.environ.get("MEMORY_STEP_GROWTH", 1.6))
TESTS = [f"suite::test_op{number // 3}_{['int8', 'bool', 'float32'][number % 3]}" for number in range(3000)]
HARNESS = r'{ printf "{\"test\": \"%s\", \"outcome\": \"pass\"}\n", $0 }'
COMMANDS = """add --reason=new --write
catalog cases
check
compare tensor.npy tensor.npy
diff 1 2
explain first
export
gc --keep=1
hook run
import lines skips.txt
ingest new.xml
lint
match
matrix
merge other.db
prune --narrow --write
pull --remote=git:../runs.git
push --remote=git:../runs.git
read new.xml
report --format=json
runs
status
sweep
verify
--registry=new.yaml init skips.txt""".splitlines()


def results(note):
    return [case(test, "fail", f"{note} {test}") if "bool" in test else case(test, "pass") for test in TESTS]


def set_up(project, command):
    project.write("skips.txt", "".join(f"{test}\n" for test in TESTS[::3]))
    project.registry(
        entry(id="first", match={"name": {"regex": "op1._"}}),
        include=[{"path": "skips.txt", "format": "lines"}],
        facets={"rules": ["test_(?<op>[a-z0-9]+)_(?<dtype>.+)"]},
        policy={"min_passes": 2},
        verify={"runner": "command", "command": ["awk", HARNESS, "{tests_file}"]},
    )
    project.write("new.xml", junit(results("new")))
    header = "{'descr': '<f4', 'fortran_order': False, 'shape': (500000,), }".ljust(117) + "\n"
    project.write("tensor.npy", b"\x93NUMPY\1\0\x76\0" + header.encode() + bytes(2_000_000))
    project.git("init")
    project.git("add", ".")
    project.git("commit", "-m", "start")
    project.git("init", "--bare", "../runs.git")
    for note in ["one", "two"]:
        project.ingest(results(note), "--complete", "--lifted")
    project.unskip("--db=other.db", "ingest", "new.xml")
    if command.startswith("catalog"):
        for number in range(2000):
            project.write(f"cases/{'long_' * 40}{number}/model.onnx", model())
    if command.startswith("pull"):
        project.unskip("--db=other.db", "push", "--remote=git:../runs.git")


def run_capped(folder, words, limit, cap):
    def set_cap():
        resource.setrlimit(limit, (cap, cap))

    return subprocess.run(
        [UNSKIP, *words], cwd=folder, input="\n".join(TESTS), capture_output=True, text=True, preexec_fn=set_cap
    )


@functools.cache
def least_cap_to_start(limit):
    """Below it, the system's loader cannot even map the libraries."""
    low, high = 0, 1 << 30
    while high - low > FIRST_STEP:
        middle = (low + high) // 2
        if run_capped("/", ["--version"], limit, middle).returncode in (0, 2):
            high = middle
        else:
            low = middle
    return high


def kept(project):
    """A command that reads also puts back whatever a sudden exit has left."""
    runs = project.json("runs")["runs"]
    return runs, [(project.path / name).read_text() for name in ["unskip.yaml", "skips.txt"]]


@pytest.mark.parametrize(
    "command, limit",
    [(command, "RLIMIT_DATA") for command in COMMANDS] + [(command, "RLIMIT_AS") for command in COMMANDS[::8]],
)
def test_a_command_says_that_memory_ran_out(project, command, limit):
    set_up(project, command)
    words, limit = command.split(), getattr(resource, limit)
    before = kept(project)
    cap, step, refusals = least_cap_to_start(limit), FIRST_STEP, []
    # These store each round as it ends, or may have reached the remote.
    goes_by_steps = words[0] in ("verify", "sweep", "push", "pull")
    twin = shutil.copytree(project.path, project.path.parent / "twin")
    while (done := run_capped(project.path, words, limit, cap)).returncode == 2 and cap < 1 << 30:
        refusals.append(done.stderr)
        runs, files = kept(project)
        assert files == before[1]
        assert all(run in runs for run in before[0]) if goes_by_steps else runs == before[0]
        assert "damaged" not in done.stderr and done.stderr.startswith(("unskip: ", "Found", "Running"))
        cap, step = cap + int(step), step * STEP_GROWTH
    assert any("out of memory" in refusal for refusal in refusals)
    usual = run_capped(twin, words, limit, resource.RLIM_INFINITY)
    assert done.returncode == usual.returncode != 2, done.stderr
    if not goes_by_steps and words[0] != "report":
        assert done.stdout == usual.stdout
