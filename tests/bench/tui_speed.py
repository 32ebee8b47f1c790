"""How long the terminal UI takes to answer keys. Times are its own CPU time, which a busy machine leaves alone."""
import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import termios
from contextlib import contextmanager
from pathlib import Path

from measure import REPEATS, Job, measure

# Each has its key, and a text that only its finished screen has.
SLOW_VIEWS = {"Failures": ("2", "Unexpected"), "Matrix": ("3", "╲")}
STEPS = {
    "moving": ["j", "j", "\x06", "G", "k", "g", "j", " ", "\t", "\t"],
    "a step of a text filter": [*"/gelu_v1", "\x1b"],
    "a step of a facet filter": [*"/dtype=float16", "\x1b"],
    "moving in Matrix": "3jlllG",
    "opening Runs": "4",
}
QUIET_SECONDS = 0.05


class Screen:
    def __init__(self, process, controller):
        self.process = process
        self.controller = controller

    def seconds(self):
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9

    def read_until(self, text):
        seen = b""
        while not seen or text.encode() not in seen:
            if not select.select([self.controller], [], [], 120)[0]:
                raise SystemExit(f"the terminal UI never showed '{text}'")
            seen += os.read(self.controller, 1 << 16)

    def time_key(self, key, text=""):
        """The seconds until the next frame, or until the one with this text."""
        while select.select([self.controller], [], [], QUIET_SECONDS)[0]:
            os.read(self.controller, 1 << 16)
        started = self.seconds()
        os.write(self.controller, key.encode())
        self.read_until(text)
        return self.seconds() - started

    def await_rest(self):
        """Until it has done all that it does between keys."""
        before = -1
        while self.seconds() - before > 0.02:
            before = self.seconds()
            while select.select([self.controller], [], [], 1)[0]:
                os.read(self.controller, 1 << 16)


@contextmanager
def opened(program, folder):
    controller, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
    environment = {**os.environ, "TERM": "xterm-256color"}
    with subprocess.Popen([program, "tui"], cwd=folder, stdin=terminal, stdout=terminal, env=environment) as process:
        try:
            screen = Screen(process, controller)
            screen.read_until("help")
            yield screen
        finally:
            os.close(controller)
            os.close(terminal)


def time_round(program, folder):
    """Each figure comes with the share of `status` that it may take."""
    figures = {}
    with opened(program, folder) as screen:
        figures["first screen"] = screen.seconds(), 1.2
        slowest = max(screen.time_key(key) for key in [*"2341", *STEPS["a step of a facet filter"]])
        figures["the slowest key right after the start"] = slowest, 0.1
    for name, (key, text) in SLOW_VIEWS.items():
        with opened(program, folder) as screen:
            figures[f"{name} filled, if opened right at the start"] = screen.time_key(key, text), 0.1
    with opened(program, folder) as screen:
        started = screen.seconds()
        screen.await_rest()
        figures["the work between keys"] = screen.seconds() - started, 3
        for name, (key, text) in SLOW_VIEWS.items():
            figures[f"{name}, first opened after that"] = screen.time_key(key, text), 0.1
        screen.time_key("1")
        for name, keys in STEPS.items():
            figures[name] = max(screen.time_key(key) for key in keys), 0.1
    return figures


def measure_tui(program, folder, row):
    status = measure(Job([program, "status"], folder)).seconds
    rounds = [time_round(program, folder) for _ in range(min(REPEATS, 3))]
    for name, (_, most) in rounds[0].items():
        row(f"`tui`: {name}", statistics.median(figures[name][0] for figures in rounds), "`status`", status, most)
