"""Suites of any size, with entries of every kind and lists of several formats."""
import json
from collections import namedtuple

import yaml
from inputs import DTYPES, NAME, SUITE, describe

Test = namedtuple("Test", "number op dtype opset suite name id shape")

TESTS_AN_ENTRY = 5


def make_test(number):
    op, dtype, opset = describe(number)
    suite, name = SUITE.format(opset), NAME.format(op, dtype)
    return Test(number, op, dtype, opset, suite, name, f"{suite}::{name}", f"{number // len(DTYPES)}x4")


def ids(tests):
    return [make_test(number).id for number in range(tests)]


def word(number):
    """Numbers in a failure are masked, so a cause of its own needs letters."""
    return "".join("abcdefghij"[int(digit)] for digit in str(number))


def outcome(test, variety):
    """Each group of ten has a skip and a cause with two failures. `variety` makes one more fail."""
    place = test.number % 10
    if place == 9:
        return '<skipped message="no such dtype"/>'
    body = f'<properties><property name="shape" value="{test.shape}"/></properties>'
    if place in (0, 5) or test.number == 10 * variety + 1:
        body += f'<failure message="no kernel {word(test.number // 10)} found">in test {test.number}</failure>'
    return body


def write_junit(path, numbers, at, variety=0):
    cases = []
    for test in map(make_test, numbers):
        cases.append(f'<testcase classname="{test.suite}" name="{test.name}">{outcome(test, variety)}</testcase>\n')
    path.write_text(f'<testsuite name="pytest" timestamp="{at.isoformat()}">\n{"".join(cases)}</testsuite>\n')
    return path


# Each gives an entry's keys for a test that passes.
ENTRY_KINDS = [
    lambda test: {"match": {"test": test.id}},
    lambda test: {"match": {"name": test.name[:-1] + "*"}, "expect": "skip"},
    lambda test: {"match": {"name": {"regex": f"_{test.op}_cpu_u?int(8|32)$"}}},
    lambda test: {"match": {"op": test.op, "dtype": test.dtype}, "fails_with": "no kernel"},
    lambda test: {"match": {"op": test.op, "opset": f"<={test.opset}"}, "except": [{"dtype": "bool"}]},
    lambda test: {"match": {"shape": test.shape}, "when": "os == linux"},
    lambda test: {"match": {"test": test.id}, "expect": "flaky", "owner": word(test.number)},
    lambda test: {"match": {"test": test.id}, "expect": "relax", "relax": {"rtol": 0.1}},
    lambda test: {"match": {"test": test.id}, "by_design": True},
    lambda test: {"match": {"test": test.id}, "expect": "skip", "reason": "flaky on busy machines"},
    lambda test: {"match": {"test": test.id}, "expires": "2020-01-01", "when": "torch < 2"},
    lambda test: {"match": {"op": test.op, "kwargs.dim": "0"}},
    lambda test: {"match": {"op": test.op, "layout": "sparse"}},
    # These match no test.
    lambda test: {"match": {"test": f"{test.id}_gone"}},
    lambda test: {"match": {"name": f"test_gone_{test.op}_{test.dtype}*"}},
    lambda test: {"match": {"op": f"gone_{test.op}", "dtype": test.dtype}},
    lambda test: {"match": {"shape": f"{test.number}x0"}},
    lambda test: {"match": {"op": f"gone_{test.op}", "shape": test.shape}},
    lambda test: {"match": {"layout": f"strided_{test.number}"}},
]
DEAD_ON_PROPERTY = ENTRY_KINDS[-2]


def listed_tests(tests):
    """They pass, and there are two in each group of ten."""
    return [make_test(number) for number in range(2, tests, TESTS_AN_ENTRY)]


def write_registry(folder, **keys):
    harness = {"runner": "command", "command": ["awk", "-f", "harness.awk", "skips.txt", "{tests_file}"]}
    registry = {
        "version": 1,
        "policy": {"supported": {"torch": ">=2"}},
        "facets": {"presets": ["opinfo"]},
        "verify": harness,
        **keys,
    }
    (folder / "unskip.yaml").write_text(yaml.dump(registry, Dumper=yaml.CSafeDumper, sort_keys=False))
    (folder / "harness.awk").write_text(HARNESS)
    (folder / "skips.txt").touch()


HARNESS = r"""FILENAME == "skips.txt" { listed[$1] = 1; next }
{
    outcome = $0 in listed ? "skip" : /_(bool|bfloat16)$/ ? "fail" : "pass"
    printf "{\"test\": \"%s\", \"outcome\": \"%s\"}\n", $0, outcome
}
"""


def entries_of(kinds, tests):
    listed = enumerate(listed_tests(tests))
    return [{"expect": "xfail", "reason": "a bug", **kinds[number % len(kinds)](test)} for number, test in listed]


def list_names(tests):
    """Half of them are dead."""
    names = sorted({test.name for test in listed_tests(tests)})
    return names + [f"{name}_gone" for name in names]


def write_lines(folder, tests):
    ids = [test.id for test in listed_tests(tests)]
    (folder / "skips.txt").write_text("".join(f"{each}\n" for each in ids))
    return {"path": "skips.txt", "format": "lines"}


def write_strings(folder, tests):
    items = "".join(f'    "{name}",\n' for name in list_names(tests))
    (folder / "failing.py").write_text(f"FAILING = {{\n{items}}}\n")
    return {"path": "failing.py", "format": "strings", "within": {"FAILING": "xfail"}}


def write_data(folder, tests):
    (folder / "failing.yaml").write_text(yaml.dump({"tests": list_names(tests)}, Dumper=yaml.CSafeDumper))
    return {"path": "failing.yaml", "format": "data", "items": "tests[]", "expect": "xfail"}


def write_folder(folder, tests):
    (folder / "failing").mkdir()
    for name in list_names(tests):
        (folder / "failing" / name).touch()
    return {"path": "failing", "format": "folder", "expect": "xfail"}


def write_onnxruntime(folder, tests):
    regexes = [f"^{name}$" for name in list_names(tests)]
    (folder / "filters.jsonc").write_text(json.dumps({"current_failing_tests": regexes}, indent=4))
    return {"path": "filters.jsonc", "format": "onnxruntime"}


def write_torch_mlir(folder, tests):
    items = "".join(f'    "{name}",\n' for name in list_names(tests))
    (folder / "xfail_sets.py").write_text(f"DEFAULT_XFAIL_SET = {{\n{items}}}\n")
    return {"path": "xfail_sets.py", "format": "torch-mlir"}


# Each writes a list for a suite of so many tests, and gives its include.
LISTS = {
    "lines": write_lines,
    "strings": write_strings,
    "data": write_data,
    "folder": write_folder,
    "onnxruntime": write_onnxruntime,
    "torch-mlir": write_torch_mlir,
}
