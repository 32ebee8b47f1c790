"""The task `gate`: runs the tests, judges their results, and records them on the default branch."""
from __future__ import annotations

import glob
import os
import subprocess
from pathlib import Path

from host import Host
from log import Failure, say
from programs import environment_for_tests, is_on_default_branch, push_runs
from state import State

# A shell reports a signal as this plus its number, and `--exit-status` expects the same.
FIRST_SIGNAL_STATUS = 128


def test(state: State) -> None:
    if not state.inputs.run:
        return
    environment = {**environment_for_tests(), "UNSKIP_CI_SHARD": state.inputs.shard}
    status = subprocess.run(["bash", "-e", "-o", "pipefail", "-c", state.inputs.run], env=environment).returncode
    state.exit_status = status if status >= 0 else FIRST_SIGNAL_STATUS - status


def result_files(patterns: str) -> list[str]:
    files = []
    for pattern in filter(None, map(str.strip, patterns.splitlines())):
        found = [pattern] if os.path.exists(pattern) else sorted(glob.glob(pattern, recursive=True))
        if not found:
            raise Failure(f"there are no results in '{pattern}': the tests did not start, or write them elsewhere")
        # So that no name is taken for a flag.
        files += [os.path.join(".", name) for name in found]
    return files


def check(host: Host, arguments: list[str]) -> int:
    for form, path in host.gate_outputs.items():
        output = subprocess.PIPE if path else None
        done = subprocess.run(["unskip", "check", f"--format={form}", *arguments], stdout=output)
        if done.returncode not in (0, 1):
            raise Failure("the run cannot be judged, for the reason above")
        if path:
            Path(path).write_bytes(done.stdout)
    return done.returncode


def record(host: Host, state: State, arguments: list[str]) -> None:
    inputs = state.inputs
    flags = [f"--branch={host.trusted_branch}", *inputs.words("arguments")]
    if inputs.shard:
        # The legs of a matrix are the same job, so their tags tell their runs apart.
        name = " ".join([host.run_name, *inputs.words("tags")])
        flags += [f"--run={name}", *inputs.shard_flags()]
    if subprocess.run(["unskip", "ingest", *flags, *arguments]).returncode != 0:
        raise Failure("the run was not recorded, for the reason above")
    push_runs(host)


def report(host: Host, state: State) -> int:
    arguments = state.inputs.tag_flags() + result_files(state.inputs.results)
    if state.exit_status is not None:
        arguments.append(f"--exit-status={state.exit_status}")
    verdict = check(host, arguments)
    if state.inputs.record == "never":
        return verdict
    # A red run is evidence too.
    if is_on_default_branch(host):
        record(host, state, arguments)
    else:
        say("the run is not recorded, since it is not of the default branch")
    return verdict
