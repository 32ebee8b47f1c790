"""`format: lit`: what is read, how it is edited, and a sweep with the real lit."""
import pytest
import yaml
from suites import counts, drop_registry, refusals
from test_runners import LIT

CONFIG = """import lit.formats
config.name = "my.suite"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest()
config.available_features.update(["here", "system-linux", "target=riscv64-unknown-elf"])
"""


def include(project, text, config=CONFIG):
    project.write("suite/lit.cfg", config)
    project.write("suite/dir/a.test", text)
    project.registry(include=[{"path": "suite/**/*.test", "format": "lit"}])


def imported(project):
    return yaml.safe_load(project.unskip("import", "lit", "suite/dir/a.test").stdout)["entries"]


SOURCE = """; RUN: echo XFAIL: quoted
; REQUIRES: shell
; Wrong sum.
; XFAIL: *
; UNSUPPORTED: system-windows, c++17 && !asan || target=x86{{.*}}
; XFAIL: a && \\
; XFAIL: (b || c), local, x{{.*}}
; XFAIL: not an expression
; END. of nothing
; UNSUPPORTED: true
; END.
; XFAIL: late
"""


def test_each_item_is_an_entry_or_reported(project):
    include(project, SOURCE)
    project.write("suite/dir/lit.local.cfg", "config.available_features.add('local')\n")
    entries = imported(project)
    assert [(item["expect"], item.get("when")) for item in entries] == [
        ("xfail", None),
        ("skip", 'os =~ "(?i)^win"'),
        ("skip", "lit.c_plus_plus17 == true and lit.asan != true"),
        ("skip", 'target =~ "^x86(?:.*)$"'),
        ("xfail", 'lit.a == true and (lit.b == true or lit.c == true) and unknown("a && (b || c)")'),
        ("xfail", 'unknown("local")'),
        ("xfail", 'unknown("x{{.*}}")'),
        ("skip", None),
    ]
    assert (entries[0]["match"], entries[0]["reason"]) == ({"test": "my-suite.dir::a.test"}, "Wrong sum.")
    done = project.unskip("lint", "--all", code=(0, 1))
    assert "a.test:8: not understood: 'not an expression'" in done.stdout + done.stderr


def test_a_computed_name_stands_for_any_suite(project):
    include(project, "; XFAIL: *\n", "config.name = 'x-' + arch\n")
    project.write("suite/a.test", "; XFAIL: *\n")
    project.ingest({"x-arm.dir::a.test": "fail", "x-arm.x-arm::a.test": "pass", "x-arm.other::a.test": "fail"}, times=3)
    assert project.verdicts() == ["removable", "needed"]


EDITS = {
    "line": (
        "; Adds.\r\n; FIXME: Fails with -O2.\r\n; XFAIL: *\r\n; RUN: x\r\n",
        [0],
        "; Adds.\r\n; RUN: x\r\n",
    ),
    "paragraph": ("# RUN: x\n\n# Bug 7\n# XFAIL: a\n\n# RUN: y\n", [0], "# RUN: x\n\n# RUN: y\n"),
    "shared comment": ("# Flaky.\n# XFAIL: a\n# XFAIL: b\n", [0], "# Flaky.\n# XFAIL: b\n"),
    "first": ("// XFAIL: a, b || c\n", [0], "// XFAIL: b || c\n"),
    "middle": ("// XFAIL: a, b || c\n", [1], "// XFAIL: a || c\n"),
    "last": ("// XFAIL: a, b, c\n", [1, 2], "// XFAIL: a\n"),
    "after code": ("int i;  // XFAIL: a\n", [0], "int i;\n"),
    "continued": ("# XFAIL: a && \\\n# XFAIL: b\n# RUN: x\n", [0], "# RUN: x\n"),
}


@pytest.mark.parametrize("before, chosen, after", EDITS.values(), ids=EDITS)
def test_deleting(project, before, chosen, after):
    include(project, before)
    by_feature = sorted(project.entries(), key=lambda item: item["covers"])
    project.unskip("prune", "--force", "--write", *(by_feature[i]["id"] for i in chosen))
    assert project.read("suite/dir/a.test") == after


def test_a_tag_tells_of_a_feature_and_demoting_splits_a_line(project):
    include(project, "; UNSUPPORTED: a, b\n; RUN: false\n")
    project.write("suite/dir/b.test", "; UNSUPPORTED: true\n; RUN: false\n")
    project.ingest(
        {"my-suite.dir::a.test": "fail", "my-suite.dir::b.test": "fail"}, "--tag=lit.a=true", "--tag=lit.b=false"
    )
    project.unskip("prune", "--demote", "--write")
    assert project.read("suite/dir/a.test") == "; UNSUPPORTED: b\n; XFAIL: a\n; RUN: false\n"
    assert project.read("suite/dir/b.test") == "; XFAIL: *\n; RUN: false\n"


TESTS = {
    "fixed": ("# XFAIL: *\n# RUN: test 1\n", "# RUN: test 1\n"),
    "broken": ("# XFAIL: *\n# RUN: false\n", None),
    "feature": ("# UNSUPPORTED: here, absent\n# RUN: test 1\n", "# UNSUPPORTED: absent\n# RUN: test 1\n"),
    "system": ("# XFAIL: system-windows || system-linux\n# RUN: test 1\n", "# XFAIL: system-windows\n# RUN: test 1\n"),
    "target": ("# XFAIL: target=riscv{{.*}}\n# RUN: test 1\n", "# RUN: test 1\n"),
    "shifted": ("# XFAIL: *\n# RUN: test %(line) = 2\n", None),
    "required": ("# REQUIRES: absent\n# UNSUPPORTED: true\n# RUN: test 1\n", None),
}


def test_sweeping_with_the_real_lit(project):
    drop_registry(project)
    project.write("suite/lit.cfg", CONFIG)
    for name, (before, _) in TESTS.items():
        project.write(f"suite/{name}.test", before)
    project.write("suite/copy/feature.test", TESTS["feature"][0].replace("here", "absent2"))
    answer = project.json("sweep", "--write", "--", *LIT, "suite")
    assert {name: project.read(f"suite/{name}.test") for name in TESTS} == {
        name: after or before for name, (before, after) in TESTS.items()
    }
    assert (counts(answer)["go"], counts(answer)["elsewhere"]) == (4, 4)
    assert "shifted.test fails" in refusals(answer)[1]
