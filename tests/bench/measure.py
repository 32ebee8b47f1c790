"""CPU time, peak memory and elapsed time of a command."""
import os
import statistics
import subprocess
import tempfile
import time
from collections import namedtuple

REPEATS = int(os.environ.get("REPEATS", 5))
Cost = namedtuple("Cost", "seconds megabytes elapsed")
Job = namedtuple("Job", "command folder prepare", defaults=[lambda: None])


def run_once(command, folder):
    """`time` stands between, as a child's peak memory starts at its parent's."""
    with tempfile.NamedTemporaryFile("r") as report:
        words = ["time", "-q", "-f", "%M", "-o", report.name, *map(str, command)]
        started = time.perf_counter()
        child = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        elapsed = time.perf_counter() - started
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            raise SystemExit(f"{command} failed in {folder}")
        return Cost(usage.ru_utime + usage.ru_stime, int(report.read()) / 1024, elapsed)


def measure_by_turns(jobs, repeats=REPEATS):
    """The median cost of each job. Taking turns lets a busy spell of the machine slow them all alike."""
    costs = [[] for _ in jobs]
    for _ in range(repeats):
        for job, own in zip(jobs, costs):
            job.prepare()
            own.append(run_once(job.command, job.folder))
    return [Cost(*map(statistics.median, zip(*own))) for own in costs]


def measure(job, repeats=REPEATS):
    return measure_by_turns([job], repeats)[0]
