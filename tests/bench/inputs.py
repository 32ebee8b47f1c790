"""Seeded inputs shaped like an OpInfo suite: result files with 3% failures and 10% skips, and registries for them."""
import json
import random
from collections import namedtuple
from xml.sax.saxutils import escape

import yaml

STEMS = "add amin bmm cat cumprod gather gelu index_add layer_norm log_softmax max_pool2d nn_functional_conv1d".split()
STEMS += ["nn_functional_grid_sample_bilinear", "scatter_reduce", "sort", "where"]
DTYPES = "bool uint8 int8 int32 int64 bfloat16 float16 float32 float64 complex64".split()
OPSETS = range(17, 22)
SUITE = "tests.function_libs.torch_lib.ops_test.TestOutputConsistency_opset{}CPU"
NAME = "test_output_match_opinfo__{}_cpu_{}"
PROPERTIES = '<properties><property name="rank" value="{}"/><property name="opset" value="{}"/></properties>'
PYTEST_OUTCOMES = {"pass": "passed", "fail": "failed", "skip": "skipped"}

Result = namedtuple("Result", "suite name opset seconds outcome message text", defaults=["pass", "", ""])


def describe(number):
    """The op, dtype and opset of a test."""
    number, dtype = divmod(number, len(DTYPES))
    number, stem = divmod(number, len(STEMS))
    variant, opset = divmod(number, len(OPSETS))
    return f"{STEMS[stem]}_v{variant}", DTYPES[dtype], OPSETS[opset]


def failure(chance):
    """A message, and the frames of a traceback."""
    message = f"AssertionError: tensors differ by {chance.random():.6f} at index ({chance.randrange(99)},)"
    frames = [
        f'  File "/work/lib/{chance.choice(STEMS)}.py", line {chance.randrange(9000)}, in <lambda>\n'
        f"    check(got, wanted, tolerance={chance.random():.3e}) & other_flags_given\n"
        for _ in range(chance.randint(8, 14))
    ]
    return message, "".join(frames)


def results(count, seed):
    """Mostly the same tests fail with each seed, but never with the same text."""
    habits, chance = random.Random(0), random.Random(seed)
    for number in range(count):
        op, dtype, opset = describe(number)
        result = Result(SUITE.format(opset), NAME.format(op, dtype), opset, chance.expovariate(10))
        habit = habits.random()
        if (habit < 0.03) != (chance.random() < 0.002):
            message, frames = failure(chance)
            yield result._replace(outcome="fail", message=message, text=frames + message)
        elif habit > 0.9:
            yield result._replace(outcome="skip", message="no such dtype")
        else:
            yield result


def junit_verdict(result):
    if result.outcome == "fail":
        return f'<failure message="{result.message}">{escape(result.text)}</failure>'
    if result.outcome == "skip":
        return f'<skipped type="pytest.skip" message="{result.message}">ops.py:9: {result.message}</skipped>'
    return ""


def write_junit(path, count, seed, with_properties=False):
    with open(path, "w") as out:
        out.write('<?xml version="1.0" encoding="utf-8"?>\n<testsuites><testsuite name="pytest">\n')
        for number, result in enumerate(results(count, seed)):
            out.write(f'<testcase classname="{result.suite}" name="{result.name}" time="{result.seconds:.3f}"')
            body = PROPERTIES.format(number % 5, result.opset) if with_properties else ""
            body += junit_verdict(result)
            out.write(f">{body}</testcase>\n" if body else " />\n")
        out.write("</testsuite></testsuites>\n")


def write_own_lines(path, count, seed):
    """With the keys that `unskip read --format json` prints."""
    with open(path, "w") as out:
        for result in results(count, seed):
            line = {
                "test": f"{result.suite}::{result.name}",
                "outcome": result.outcome,
                "duration": round(result.seconds, 3),
                "message": result.message,
                "text": result.text,
                "facets": {},
            }
            print(json.dumps(line), file=out)


def pytest_long_form(result, file):
    if result.outcome == "skip":
        return [file, 9, f"Skipped: {result.message}"]
    if result.outcome == "pass":
        return None
    crash = {"path": file, "lineno": 9, "message": result.message}
    data = {"lines": result.text.splitlines(), "reprfuncargs": {"args": []}, "reprlocals": None, "reprfileloc": crash}
    traceback = {"reprentries": [{"type": "ReprEntry", "data": data}], "extraline": None, "style": "long"}
    return {"reprcrash": crash, "reprtraceback": traceback, "sections": [], "chain": [[traceback, crash, None]]}


def pytest_reports(result, start):
    *folders, module, class_name = result.suite.split(".")
    file = "/".join([*folders, f"{module}.py"])
    for when in ["setup", "call", "teardown"]:
        is_call = when == "call"
        seconds = result.seconds if is_call else result.seconds / 300
        yield {
            "nodeid": f"{file}::{class_name}::{result.name}",
            "location": [file, 8, f"{class_name}.{result.name}"],
            "keywords": dict.fromkeys([result.name, class_name, f"{module}.py", *folders, ""], 1),
            "outcome": PYTEST_OUTCOMES[result.outcome] if is_call else "passed",
            "longrepr": pytest_long_form(result, file) if is_call else None,
            "when": when,
            "user_properties": [],
            "sections": [],
            "duration": seconds,
            "start": start,
            "stop": start + seconds,
            "$report_type": "TestReport",
        }


def write_report_log(path, count, seed):
    """As `pytest --report-log` writes it."""
    clock = 1735689600.0 + seed
    with open(path, "w") as out:
        print(json.dumps({"pytest_version": "9.1.1", "$report_type": "SessionStart"}), file=out)
        for result in results(count, seed):
            clock += result.seconds
            for report in pytest_reports(result, clock):
                print(json.dumps(report), file=out)
        print(json.dumps({"exitstatus": 1, "$report_type": "SessionFinish"}), file=out)


def write_registry(path, count, tests):
    """A tenth of the entries are anchored regexes; the rest are exact, globs and facets in equal parts."""
    chance, entries = random.Random(1), []
    for number in range(count):
        op, dtype, opset = describe(chance.randrange(tests))
        name = NAME.format(op, dtype)
        kinds = [{"test": f"{SUITE.format(opset)}::{name}"}, {"name": name[:-1] + "*"}, {"op": op, "dtype": dtype}]
        match = kinds[number % 3] if number % 10 else {"name": {"regex": "^" + NAME.format(op, "u?int(8|32)$")}}
        entries.append({"expect": chance.choice(["xfail", "skip"]), "match": match, "reason": f"issue {number}"})
    registry = {"version": 1, **({"facets": {"presets": ["opinfo"]}, "entries": entries} if count else {})}
    path.write_text(
        yaml.dump(registry, Dumper=yaml.CSafeDumper, sort_keys=False, default_flow_style=None if count else False)
    )
