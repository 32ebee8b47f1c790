"""Seeded inputs shaped like an OpInfo suite: JUnit files with 3% failures and 10% skips, and registries for them."""
import random
from xml.sax.saxutils import escape

import yaml

STEMS = "add amin bmm cat cumprod gather gelu index_add layer_norm log_softmax max_pool2d nn_functional_conv1d".split()
STEMS += ["nn_functional_grid_sample_bilinear", "scatter_reduce", "sort", "where"]
DTYPES = "bool uint8 int8 int32 int64 bfloat16 float16 float32 float64 complex64".split()
OPSETS = range(17, 22)
SUITE = "tests.function_libs.torch_lib.ops_test.TestOutputConsistency_opset{}CPU"
NAME = "test_output_match_opinfo__{}_cpu_{}"
PROPERTIES = '<properties><property name="rank" value="{}"/><property name="opset" value="{}"/></properties>'


def describe(number):
    """The op, dtype and opset of a test."""
    number, dtype = divmod(number, len(DTYPES))
    number, stem = divmod(number, len(STEMS))
    variant, opset = divmod(number, len(OPSETS))
    return f"{STEMS[stem]}_v{variant}", DTYPES[dtype], OPSETS[opset]


def failure(chance):
    message = f"AssertionError: tensors differ by {chance.random():.6f} at index ({chance.randrange(99)},)"
    frames = [
        f'  File "/work/lib/{chance.choice(STEMS)}.py", line {chance.randrange(9000)}, in <lambda>\n'
        f"    check(got, wanted, tolerance={chance.random():.3e}) & other_flags_given\n"
        for _ in range(chance.randint(8, 14))
    ]
    return f'<failure message="{message}">{escape("".join(frames))}{message}</failure>'


def outcome(habit, chance):
    if (habit < 0.03) != (chance.random() < 0.002):
        return failure(chance)
    if habit > 0.9:
        return '<skipped type="pytest.skip" message="no such dtype">ops.py:9: no such dtype</skipped>'
    return ""


def write_junit(path, count, seed, with_properties=False):
    habits, chance = random.Random(0), random.Random(seed)
    with open(path, "w") as out:
        out.write('<?xml version="1.0" encoding="utf-8"?>\n<testsuites><testsuite name="pytest">\n')
        for number in range(count):
            op, dtype, opset = describe(number)
            out.write(f'<testcase classname="{SUITE.format(opset)}" name="{NAME.format(op, dtype)}"')
            out.write(f' time="{chance.expovariate(10):.3f}"')
            body = PROPERTIES.format(number % 5, opset) if with_properties else ""
            body += outcome(habits.random(), chance)
            out.write(f">{body}</testcase>\n" if body else " />\n")
        out.write("</testsuite></testsuites>\n")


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
