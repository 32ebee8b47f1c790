"""Projects whose entries are patterns without a literal start, and a long list of node ids in Python."""
import random

import yaml
from inputs import NAME, SUITE, describe

# Each gives the `match` of an entry for one test's op, dtype and opset.
PATTERNS = {
    "substrings": lambda op, dtype, opset: {"name": f"*_{op}_*"},
    "suffixes": lambda op, dtype, opset: {"test": f"*{op}_cpu_{dtype}"},
    "unanchored regexes": lambda op, dtype, opset: {"name": {"regex": f"opinfo_.*_{op}_.*_(bool|{dtype})"}},
    "regexes of several parts": lambda op, dtype, opset: {
        "test": {"regex": f"^(?:.*_opset{opset}.*_{op}_[a-z]+_{dtype}.*)$"}
    },
    "a suite and a substring": lambda op, dtype, opset: {"suite": SUITE.format(opset), "name": f"*_{op}_*"},
}

NODE_IDS = 15_000
PARSE = "import ast, sys; ast.parse(open(sys.argv[1]).read())"
PYTHON_LIST = "failing.py"
INCLUDES = {
    "lines": {"path": "failing.txt"},
    "strings": {"path": PYTHON_LIST, "within": "FAILING", "against": "nodeid"},
}


def write_pattern_registry(path, kind, count, tests):
    numbers = random.Random(1).sample(range(tests), count)
    entries = [{"expect": "xfail", "match": PATTERNS[kind](*describe(number)), "reason": "bug"} for number in numbers]
    path.write_text(yaml.dump({"version": 1, "entries": entries}, Dumper=yaml.CSafeDumper, sort_keys=False))


def node_id(number):
    op, dtype, opset = describe(number)
    return f"tests/ops/test_opset{opset}.py::TestOps::{NAME.format(op, dtype)}[shape{number % 7}]"


def node_id_project(workshop, list_format, count):
    """It has the same ids as lines and as a Python set, and includes one of the two."""
    folder = workshop.folder / f"node-ids-{list_format}-{count}"
    folder.mkdir()
    ids = [node_id(number) for number in range(count)]
    (folder / "failing.txt").write_text("".join(f"{each}\n" for each in ids))
    items = "".join(f'    "{each}",\n' for each in ids)
    (folder / PYTHON_LIST).write_text(f"FAILING = {{\n{items}}}\n")
    include = {**INCLUDES[list_format], "format": list_format, "expect": "xfail"}
    (folder / "unskip.yaml").write_text(yaml.dump({"version": 1, "include": [include]}))
    return folder
