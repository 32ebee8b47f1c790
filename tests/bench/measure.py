"""CPU time, peak memory and elapsed time of a command, and the delays of a program on a terminal."""
import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import tempfile
import termios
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


def await_drawing(terminal, since, quiet=0.25):
    """The seconds until the next frame, which ncurses writes at once."""
    drawn = None
    while select.select([terminal], [], [], quiet if drawn else 60)[0]:
        os.read(terminal, 1 << 16)
        drawn = drawn or time.perf_counter()
    return drawn - since


def time_terminal(command, folder, steps):
    """The seconds to the first screen, and for each step the slowest of its keys."""
    controller, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
    started = time.perf_counter()
    environment = {**os.environ, "TERM": "xterm-256color"}
    with subprocess.Popen(command, cwd=folder, stdin=terminal, stdout=terminal, env=environment):
        seen = b""
        while b"help" not in seen:
            seen += os.read(controller, 1 << 16)
        delays = {"first screen": time.perf_counter() - started}
        for name, keys in steps.items():
            while select.select([controller], [], [], 0.25)[0]:
                os.read(controller, 1 << 16)
            for key in keys:
                started = time.perf_counter()
                os.write(controller, key.encode())
                delays[name] = max(delays.get(name, 0), await_drawing(controller, started))
        os.write(controller, b"Q")
    return delays
