"""The real program in a real tmux. With UPDATE_SCREENS=1 the expected screens are written instead of compared."""
import contextlib
import os
import re
import shlex
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from harness import UNSKIP

EXPECTED = Path(__file__).parent / "expected"
PATIENCE = 5 if os.environ.get("UPDATE_SCREENS") else 60


def kill_session(leader):
    for folder in Path("/proc").glob("[0-9]*"):
        pid = int(folder.name)
        with contextlib.suppress(ProcessLookupError):
            if pid != leader and os.getsid(pid) == leader:
                os.kill(pid, signal.SIGKILL)


class Terminal:
    def __init__(self, project):
        self.project = project
        # A socket's path must be short.
        self.folder = tempfile.TemporaryDirectory()

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", f"{self.folder.name}/socket", *map(str, arguments)]
        environment = {**os.environ, "LC_ALL": "C.UTF-8", "SHELL": "/bin/sh", "PS1": "$ ", "ENV": ""}
        return subprocess.run(
            command, cwd=self.project.path, env=environment, check=True, capture_output=True, encoding="utf-8"
        ).stdout

    def start(self, *arguments, size=(80, 24), before=""):
        """From a shell with job control, which stays to tell the exit code."""
        self.tmux("new-session", "-d", "sh", ";", "set", "status", "off")
        self.resize(*size)
        self.type(f"clear; {before} {shlex.join([UNSKIP, 'tui', *arguments])}; echo exit=$?\n")
        self.wait_for("1 Entries")

    def hang_up(self):
        subprocess.run(["tmux", "-S", f"{self.folder.name}/socket", "kill-server"], capture_output=True)

    def close(self):
        """The program is killed first: a hang-up's SIGCONT can make the leak check at its exit spin for ever."""
        with contextlib.suppress(subprocess.CalledProcessError):
            kill_session(int(self.tmux("display-message", "-p", "#{pane_pid}")))
        self.hang_up()
        self.folder.cleanup()

    def resize(self, width, height):
        self.tmux("resize-window", "-x", width, "-y", height)

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.tmux("send-keys", "-l", text)

    def screen(self, *flags):
        text = "".join(line.rstrip() + "\n" for line in self.tmux("capture-pane", "-p", *flags).splitlines())
        return re.sub(r"added: \d{4}-\d\d-\d\d", "added: TODAY", text)

    def wait_until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds(screen := self.screen()) and time.monotonic() < deadline:
            time.sleep(0.02)
        return screen

    def wait_for(self, text):
        screen = self.wait_until(lambda screen: text in screen)
        assert text in screen, screen

    def shows(self, name):
        path = EXPECTED / f"{name}.txt"
        if os.environ.get("UPDATE_SCREENS"):
            time.sleep(1.5)
            path.write_text(self.screen())
        assert self.wait_until(lambda screen: screen == path.read_text()) == path.read_text()

    def quit(self):
        self.press("Q")
        self.wait_for("exit=0")
