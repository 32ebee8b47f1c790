"""Seeded registries and histories: no edit uncovers a failing cell or changes another entry."""
import itertools
import random

import pytest
import yaml
from harness import case

pytestmark = pytest.mark.sanitized_once

OPS, DTYPES, OPSETS, CONFIGS = ["add", "mul", "pow"], ["float16", "float32", "int8"], [9, 11, 13], ["cpu", "cuda"]
TESTS = [f"{op}_{dtype}_{opset}" for op, dtype, opset in itertools.product(OPS, DTYPES, OPSETS)]
SETTINGS = {
    "version": 1,
    "configs": CONFIGS,
    "policy": {"min_passes": 2},
    "facets": {"rules": [r"^(?<op>[a-z]+)_(?<dtype>\w+)_(?<opset>\d+)$"]},
}


def random_selector(chance):
    choices = {
        "op": chance.choice([chance.choice(OPS), chance.sample(OPS, 2)]),
        "dtype": chance.choice([chance.choice(DTYPES), "float*"]),
        "opset": chance.choice(["<13", ">=11", "9"]),
        "config": chance.choice(CONFIGS),
        "name": chance.choice([chance.sample(TESTS, 3), chance.choice(TESTS), {"regex": "^(add|pow)_f"}, "gone"]),
    }
    return {key: choices[key] for key in chance.sample(sorted(choices), chance.randint(1, 3))}


def write_registry(project, chance):
    text = yaml.safe_dump(SETTINGS) + "entries:\n"
    for number in range(10):
        item = {"id": f"e{number}", "expect": chance.choice(["xfail", "xfail", "skip"]), "reason": "é"}
        item["match"] = random_selector(chance)
        if chance.random() < 0.3:
            item["except"] = [random_selector(chance)]
        text += chance.choice(["", "\n", f"# about e{number}\n"])
        text += yaml.safe_dump([item], default_flow_style=chance.choice([False, None]), allow_unicode=True)
    project.write("unskip.yaml", text.replace("\n", chance.choice(["\n", "\r\n"])))


def make_history(project, chance):
    """Each cell's outcomes, oldest first."""
    broken = chance.sample(OPS + DTYPES + ["_9", "_13"], 2)
    habits = [["pass", "pass"]] * 12 + [["fail", "pass"], ["skip", "skip"], ["pass", "fail"]]
    cells = {
        (test, config): ["fail", "fail"] if any(word in test for word in broken) else chance.choice(habits)
        for test in TESTS
        for config in CONFIGS
    }
    flags = ["--lifted"] + ["--complete"] * chance.randint(0, 1)
    for index, config in itertools.product(range(2), CONFIGS):
        cases = [case(test, cells[test, config][index], f"no {test[:3]}") for test in TESTS]
        project.ingest(cases, "--tag", f"config={config}", *flags)
    return cells


def coverage(project):
    return {
        (item["id"], answer["test"], config)
        for config in CONFIGS
        for answer in project.json_lines("match", "--tag", f"config={config}", stdin="\n".join(TESTS))
        for item in answer["entries"]
    }


def entries(project):
    return {item.get("id"): item for item in yaml.safe_load(project.read("unskip.yaml"))["entries"] or []}


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("command", ["prune", "prune --narrow", "prune --accept", "add --reason new"])
def test_an_edit_does_just_what_it_says(project, seed, command):
    chance = random.Random(seed)
    write_registry(project, chance)
    cells = make_history(project, chance)
    old_entries, before = entries(project), coverage(project)
    findings = project.json("check", code=(0, 1))["findings"]

    report = project.json(*command.split(), "--write")
    after, edited = coverage(project), {edit["id"] for edit in report["edits"]}
    assert report["left"] == []
    assert all(entries(project)[name] == item for name, item in old_entries.items() if name not in edited)
    proven = {(name, *cell) for name, *cell in before if cells[tuple(cell)] == ["pass", "pass"]}
    if command.startswith("add"):
        new = {(item["test"], "cuda") for item in findings if item["kind"] == "unexpected-failure"}
        assert before <= after and {(test, config) for _, test, config in after - before} == new
        return
    assert after <= before
    if command == "prune --accept":
        assert before - after == {(item["entry"], item["test"], "cuda") for item in findings if item["entry"]}
    else:
        assert before - after == proven if "--narrow" in command else before - after <= proven
