"""Completion, by pressing Tab in a real bash, zsh and fish on a terminal."""
import os
import pty
import re
import select
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import GENERATED, UNSKIP

pytestmark = pytest.mark.unsanitized

# The command, and where the shell finds the completion by itself under HOME.
SHELLS = {
    "bash": (["bash", "--norc", "-i"], ".local/share/bash-completion/completions/unskip"),
    "zsh": (["zsh", "-f", "-i"], "functions/_unskip"),
    "fish": (["fish", "-i"], ".local/share/fish/vendor_completions.d/unskip.fish"),
}
SET_UP = {
    "bash": ". /usr/share/bash-completion/bash_completion",
    "zsh": "bindkey -e; fpath=(~/functions $fpath); autoload compinit; compinit -u -D; unsetopt auto_remove_slash",
    "fish": "set fish_autosuggestion_enabled 0",
}


class Shell:
    def __init__(self, controller, answer):
        self.controller, self.answer = controller, answer

    def run(self, keys):
        # The marker is not in what is typed, which the terminal echoes.
        os.write(self.controller, f"{keys}; printf 'fin%s\\n' ished\n".encode())
        output = b""
        while b"finished" not in output:
            assert select.select([self.controller], [], [], 120)[0], output
            output += os.read(self.controller, 65536)

    def completed(self, line):
        """The words of `unskip LINE` after a Tab, with | between them where one holds a space."""
        self.run(f"unskip {line}\t\x01printf '%s\\n' \x05 >{self.answer}")
        return " ".join(word.replace(" ", "|") for word in self.answer.read_text().splitlines()[1:])


@pytest.fixture(params=SHELLS)
def shell(request, project, tmp_path):
    command, place = SHELLS[request.param]
    (tmp_path / place).parent.mkdir(parents=True)
    shutil.copy(GENERATED / f"unskip.{request.param}", tmp_path / place)
    # Without this folder fish starts to index every man page.
    (tmp_path / ".local/share/fish/generated_completions").mkdir(parents=True)
    environment = {"HOME": str(tmp_path), "TERM": "xterm", "PATH": f"{Path(UNSKIP).parent}:{os.environ['PATH']}"}
    controller, terminal = pty.openpty()
    with subprocess.Popen(
        ["setsid", "--ctty", *command],
        cwd=project.path,
        env=environment,
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
    ) as process:
        os.close(terminal)
        try:
            opened = Shell(controller, tmp_path / "answer")
            opened.run(SET_UP[request.param])
            yield opened
        finally:
            process.kill()
            os.close(controller)


def test_what_tab_completes(shell, project):
    project.write("results of today.xml", "")
    project.write("work/a.xml", "")
    project.write("work.txt", "")
    expected = {
        "inge": "ingest",
        "--vers": "--version",
        "help veri": "help verify",
        "-C status --db=x veri": "-C status --db=x verify",
        "-C wor": "-C work/",
        "status --directory=wor": "status --directory=work/",
        "--registry unskip.y": "--registry unskip.yaml",
        "status --db=unskip.y": "status --db=unskip.yaml",
        "ingest resu": "ingest results|of|today.xml",
        "ingest --tag config=a:b work/a.xml --compl": "ingest --tag config=a:b work/a.xml --complete",
        "ingest --tag a=b --ta": "ingest --tag a=b --tag",
        "matrix --format=mark": "matrix --format=markdown",
        "verify -j 2 --lift-s": "verify -j 2 --lift-skipif",
        "import --config x torch-m": "import --config x torch-mlir",
        "hook unin": "hook uninstall",
        "explain a --form": "explain a --format",
        "hook run --stri": "hook run --strict",
        "import lines resu": "import lines results|of|today.xml",
    }
    for line in (
        "import resu",
        "import lines torch-m",
        "explain resu",
        "ingest --tag resu",
        "init --compl",
        "verify --format mark",
        "nonsense --he",
    ):
        expected[line] = line
    assert {line: shell.completed(line).rstrip("=") for line in expected} == expected


def choices(project):
    """Pairs of what has been typed and the words that may follow, all read from the program's own answers."""
    commands = re.findall(r"^  ([a-z]+) ", project.unskip("--help").stdout, re.M)
    yield "", commands
    for command in commands:
        text = project.unskip(command, "--help").stdout
        yield f"{command} ", re.findall(r"^  (?:-\w, )?(--[a-z-]+)", text, re.M)
        for formats in re.findall(r"^ {24}\((.*)\)$", text, re.M):
            yield f"{command} --format ", formats.split(", ")
        for words in re.findall(r"^Usage: .* ([a-z]+(?:\|[a-z]+)+)", text):
            yield f"{command} ", words.split("|")
    formats = re.search(r"The formats are (.*?)\.", project.unskip("import", "--help").stdout, re.S).group(1)
    yield "import ", re.split(r",\s|\sand\s", formats)


def test_every_command_flag_format_and_word_completes(shell, project):
    lines = [
        typed + word
        for typed, words in choices(project)
        for word in words
        if sum(other.startswith(word[:-1]) for other in words) == 1
    ]
    assert {"status", "prune --narrow", "matrix --format csv", "import iree", "hook run"} <= set(lines)
    assert [shell.completed(line[:-1]).rstrip("=") for line in lines] == lines
