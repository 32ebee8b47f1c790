"""The inputs that action.yml and the GitLab component have in common."""
from __future__ import annotations

import os
import shlex
from dataclasses import dataclass, fields

from log import Failure

USED_ONLY_BY = {"run": ["gate"], "results": ["gate"], "shard": ["gate", "prove"]}


@dataclass
class Inputs:
    task: str
    run: str
    results: str
    record: str
    tags: str
    shard: str
    arguments: str
    branch: str
    keep: str
    directory: str

    def words(self, name: str) -> list[str]:
        try:
            return shlex.split(getattr(self, name))
        except ValueError as error:
            raise Failure(f"cannot split the input `{name}` into words: {error}")

    def tag_flags(self) -> list[str]:
        return [f"--tag={tag}" for tag in self.words("tags")]

    def shard_flags(self) -> list[str]:
        return [f"--shard={self.shard}"] if self.shard else []


def check_choice(name: str, value: str, choices: list[str]) -> None:
    if value not in choices:
        raise Failure(f"the input `{name}` is '{value}', but must be one of: {', '.join(choices)}")


def read_inputs() -> Inputs:
    """Finds mistakes now, before the tests take their time."""
    inputs = Inputs(*[os.environ[f"UNSKIP_CI_{field.name.upper()}"].strip() for field in fields(Inputs)])
    check_choice("task", inputs.task, ["gate", "sweep", "prove"])
    check_choice("record", inputs.record, ["default-branch", "never"])
    for name, tasks in USED_ONLY_BY.items():
        if getattr(inputs, name) and inputs.task not in tasks:
            raise Failure(f"the input `{name}` is for the task {' or '.join(tasks)}, and not for {inputs.task}")
    if inputs.task == "gate" and not inputs.results:
        raise Failure("the task gate needs the input `results`: the files that the tests write")
    if not inputs.keep.isdecimal():
        raise Failure(f"the input `keep` is '{inputs.keep}', but must be a number of runs")
    if not os.path.isdir(inputs.directory):
        raise Failure(f"the input `directory` is '{inputs.directory}', which is no folder")
    inputs.words("tags")
    inputs.words("arguments")
    return inputs
