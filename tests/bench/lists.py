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

# Each gives a string of a described list, likewise.
STRINGS = {
    "substring": lambda op, dtype, opset: f"_{op}_cpu_",
    "suffix": lambda op, dtype, opset: f"_{op}_cpu_{dtype}",
    "regex": lambda op, dtype, opset: f"opset{opset}.*_{op}_[a-z]+_{dtype}",
    "exact": lambda op, dtype, opset: NAME.format(op, dtype),
}
# Each has the keys of a description, and the number of files that its strings are spread over.
DESCRIBED = {
    "described substrings": ({"matches": "substring"}, 1),
    "described suffixes": ({"matches": "suffix"}, 1),
    "described regexes": ({"matches": "regex"}, 1),
    "substrings of node ids": ({"matches": "substring", "against": "nodeid"}, 1),
    "suffixes of node ids": ({"matches": "suffix", "against": "nodeid"}, 1),
    "regexes of node ids": ({"matches": "regex", "against": "nodeid"}, 1),
    "an allow-list": ({"matches": "exact", "within": {"FAILING": "allow"}}, 1),
    "suffixes in 500 lists": ({"matches": "suffix"}, 500),
}

NODE_IDS = 15_000
PARSE = "import ast, sys; ast.parse(open(sys.argv[1]).read())"
PYTHON_LIST = "failing.py"
INCLUDES = {
    "lines": {"path": "failing.txt"},
    "strings": {"path": PYTHON_LIST, "within": "FAILING", "against": "nodeid"},
}


def write_python_set(path, strings):
    items = "".join(f'    "{each}",\n' for each in strings)
    path.write_text(f"FAILING = {{\n{items}}}\n")


def write_described_registry(path, kind, numbers):
    keys, files = DESCRIBED[kind]
    strings = [STRINGS[keys["matches"]](*describe(number)) for number in numbers]
    for file in range(files):
        write_python_set(path.with_name(f"list{file}.py"), strings[file::files])
    include = {"path": "list*.py", "format": "strings", "within": {"FAILING": "xfail"}, **keys}
    path.write_text(yaml.dump({"version": 1, "include": [include]}))


def write_pattern_registry(path, kind, count, tests):
    numbers = random.Random(1).sample(range(tests), count)
    if kind in DESCRIBED:
        write_described_registry(path, kind, numbers)
        return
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
    write_python_set(folder / PYTHON_LIST, ids)
    include = {**INCLUDES[list_format], "format": list_format, "expect": "xfail"}
    (folder / "unskip.yaml").write_text(yaml.dump({"version": 1, "include": [include]}))
    return folder
