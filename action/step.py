"""Usage: step.py github|gitlab fetch|test|report FOLDER

One step of the action or the component. Only `test` runs the project's code, and only the other two need a token.
The steps keep their state in FOLDER.
"""
from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Callable

import gate
import sweep
from github import GitHub
from gitlab import GitLab
from host import Host
from inputs import read_inputs
from log import Failure, say
from state import State

HOSTS: dict[str, Callable[[], Host]] = {"github": GitHub, "gitlab": GitLab}


def run(host: Host, step: str, state: State) -> int:
    if state.inputs.task == "gate":
        if step == "test":
            gate.test(state)
        elif step == "report":
            return gate.report(host, state)
    elif step == "fetch":
        sweep.fetch(host, state)
    elif step == "test":
        sweep.test(state)
    else:
        sweep.report(host, state)
    return 0


def main(host_name: str, step: str, folder: str) -> int:
    state_file = Path(folder, "unskip-state.json").resolve()
    try:
        state = State(read_inputs()) if step == "fetch" else State.load(state_file)
        os.chdir(state.inputs.directory)
        status = run(HOSTS[host_name](), step, state)
    except Failure as failure:
        say(str(failure))
        return 2
    state.save(state_file)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
