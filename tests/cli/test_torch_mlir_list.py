"""torch-mlir's xfail_sets.py as a foreign list. Python itself says what a fixture means."""
import random
import re

import pytest
from harness import entry

LIST = "e2e_testing/xfail_sets.py"
SUITE = "python/e2e/suite/__init__.py"
TORCH = "torch_version_for_comparison()"
NAMES = list("abcdefgh")
VERSIONS = ["2.3.0", "2.4.0.dev20240101", "2.4.0", "2.5.0"]
ROLES = {"XFAIL": "xfail", "CRASHING": "skip", "PASS": "xfail"}


def include(project, text, **settings):
    project.write(LIST, text)
    project.registry(include=[{"path": LIST, "format": "torch-mlir"}], policy={"min_passes": 1}, **settings)


def ordered(version):
    release, dev, day = version.partition(".dev")
    return release, not dev, int(day or 0)


def executed(text, torch):
    """{config: {(name, expect)}}, as the runner would have it."""
    scope = {"torch_version_for_comparison": lambda: ordered(torch), "version": type("V", (), {"parse": ordered})}
    exec(text, scope)
    masks = {}
    for variable, names in scope.items():
        if found := re.fullmatch(r"(\w+)_(XFAIL|CRASHING|PASS)_SET", variable):
            names = set(NAMES) - names if found[2] == "PASS" else names
            masks.setdefault(found[1].lower(), set()).update((name, ROLES[found[2]]) for name in names)
    return masks


def answers(project, config, *tags):
    return project.json_lines("match", "--tag", f"config={config}", *tags, stdin="\n".join(NAMES) + "\n")


def matched(project, config, torch="2.5.0"):
    found = answers(project, config, "--tag", f"torch={torch}")
    return {(name, item["expect"]) for name, answer in zip(NAMES, found) for item in answer["entries"]}


def undecided(project, config):
    return [name for name, answer in zip(NAMES, answers(project, config)) if answer["unknown"]]


def assert_as_python(project, text):
    for torch in VERSIONS:
        for config, masks in executed(text, torch).items():
            assert matched(project, config, torch) == masks, (config, torch, text)


def list_tests(project, names, *flags):
    project.ingest("\n".join(names) + "\n", "--list", "--complete", *flags)


def run(project, config, outcomes, *flags):
    project.ingest(outcomes, "--tag", f"config={config}", *flags)


def warnings(project):
    return project.unskip("status", "--all").stderr


ALGEBRA = f"""\
print("torch", {TORCH})
LINALG_XFAIL_SET = {{
    # no lowering
    "a",
    'b',  # wrong shape

    "c",
}}
LINALG_CRASHING_SET = {{"d", "e"}}
if {TORCH} < version.parse("2.4.0.dev"):
    LINALG_XFAIL_SET = LINALG_XFAIL_SET | {{"f"}}
elif version.parse("2.5.0") > {TORCH} and not {TORCH} == version.parse("2.4.0"):
    LINALG_XFAIL_SET -= {{"a"}}
else:
    LINALG_CRASHING_SET.update({{"g"}})
ONNX_CRASHING_SET = LINALG_CRASHING_SET | {{"h"}}
ONNX_CRASHING_SET -= {{"d"}}
ONNX_XFAIL_SET = set()
TOSA_PASS_SET = {{"a", "b"}}
FX_TOSA_PASS_SET = (TOSA_PASS_SET | {{"c"}}) - {{"a"}}
if {TORCH} >= version.parse("2.4.0"):
    ONNX_CRASHING_SET = ONNX_CRASHING_SET - {{"e"}}
    TOSA_PASS_SET = TOSA_PASS_SET.difference({{"b"}}).union({{"h"}})
"""


@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\r\n")])
def test_the_sets_are_those_of_python_for_every_version(project, start, line_end):
    include(project, start + ALGEBRA.replace("\n", line_end))
    assert_as_python(project, ALGEBRA)
    assert "not understood:" not in warnings(project)


@pytest.mark.parametrize("seed", range(8))
def test_random_set_algebra(project, seed):
    chance = random.Random(seed)
    sets = ["A_XFAIL_SET", "A_CRASHING_SET", "B_XFAIL_SET", "C_PASS_SET"]

    def display():
        return repr(chance.sample(NAMES, 3)).replace("[", "{").replace("]", "}")

    lines = [f"{name} = {display()}" for name in sets]
    for _ in range(8):
        target, other, third = chance.choices(sets, k=3)
        operand, sign = chance.choice([display(), display(), third]), chance.choice("|-")
        condition = f"if {TORCH} {chance.choice(['<', '>='])} version.parse('{chance.choice(VERSIONS)}'): "
        change = chance.choice([f"{target} {sign}= {operand}", f"{target} = {other} {sign} {operand}"])
        lines.append(chance.choice(["", condition]) + change)
    include(project, "\n".join(lines))
    assert_as_python(project, "\n".join(lines))


def test_a_written_name_is_one_entry_with_its_comment_as_the_reason(project):
    include(project, ALGEBRA)
    assert [(item["line"], item["reason"]) for item in project.entries()][:5] == [
        (4, "no lowering"),
        (5, "wrong shape"),
        (7, "LINALG_XFAIL_SET"),
        (9, "LINALG_CRASHING_SET"),
        (9, "LINALG_CRASHING_SET"),
    ]


def test_without_a_version_only_the_conditional_names_are_unknown(project):
    include(project, ALGEBRA)
    assert undecided(project, "tosa") == ["b", "h"]
    assert undecided(project, "onnx") == ["e", "g"]
    assert undecided(project, "linalg") == ["a", "f", "g"]


def test_ltc_is_lazy_tensor_core(project):
    include(project, 'LTC_XFAIL_SET = {"a"}\nLTC_CRASHING_SET = { }\n')
    assert matched(project, "lazy_tensor_core") == {("a", "xfail")}


IMPORTING = 'from e2e.suite import COMMON\nLINALG_XFAIL_SET = COMMON | {"b"}\n'


def test_an_import_is_followed(project):
    include(project, IMPORTING)
    project.write(SUITE, 'COMMON = {\n    "a",\n}\n\ndef register():\n    from . import basic\n')
    assert [(item["file"], item["line"]) for item in project.entries()] == [(LIST, 2), (SUITE, 2)]
    assert matched(project, "linalg") == {("a", "xfail"), ("b", "xfail")}


@pytest.mark.parametrize(
    "suite, why",
    [
        (None, "was not found"),
        ("OTHER = 1\n", "does not define"),
        ("from e2e.suite import COMMON\n", "does not define"),
    ],
)
def test_an_import_that_cannot_be_followed_is_passed_over_aloud(project, suite, why):
    include(project, IMPORTING)
    if suite:
        project.write(SUITE, suite)
    assert re.search(f":1: not understood: COMMON from e2e.suite: .*{why}", warnings(project))
    assert matched(project, "linalg") == {("b", "xfail")}


@pytest.mark.parametrize(
    "statement",
    [
        "A_XFAIL_SET -= fixed()",
        'A_XFAIL_SET.discard("a")',
        'A_XFAIL_SET &= {"b"}',
        'for name in "ab":\n    A_XFAIL_SET.remove(name)',
        'if sys.platform == "linux":\n    A_XFAIL_SET -= {"a"}',
        'SAME = A_XFAIL_SET\nSAME -= {"a"}',
    ],
)
def test_a_name_that_unread_code_may_take_out_is_unknown(project, statement):
    include(project, f'A_XFAIL_SET = {{"a"}}\n{statement}\n')
    assert undecided(project, "a") == ["a"]
    assert "kept with an unknown condition" in warnings(project)


def test_a_pass_set_with_unread_names_excuses_nothing(project):
    include(project, 'A_PASS_SET = {"a", *more}\n')
    assert undecided(project, "a") == NAMES[1:]
    assert ":1: not understood: *more" in warnings(project)


def test_names_that_reach_no_config_are_passed_over_aloud(project):
    include(project, 'A_XFAIL_SET = {"a"}\nSLOW = {"b"}\nfrom more import *\n')
    assert ":2: not understood: these names of SLOW reach no config's set" in warnings(project)
    assert ":3: not understood: an import of *" in warnings(project)


@pytest.mark.parametrize(
    "text, why",
    [
        ("x = 1\n", "no set is named"),
        ('A_XFAIL_SET = {"a"\n', LIST),
        ("A_XFAIL_SET = set()\n" + 'A_XFAIL_SET |= {"a"}\n' * 5000, "more than the limit"),
    ],
    ids=["no sets", "unclosed", "endless"],
)
def test_a_file_that_cannot_be_worked_out_is_refused(project, text, why):
    include(project, text)
    assert why in project.refusal("status")


def test_a_list_without_a_config_stands_for_every_config(project):
    include(
        project, 'A_XFAIL_SET = {"a", "gone"}\nA_CRASHING_SET = {"lost"}\nB_CRASHING_SET = A_CRASHING_SET | {"b"}\n'
    )
    assert set(project.verdicts()) == {"inactive"}
    list_tests(project, NAMES)
    assert sorted(project.verdicts()) == ["dead", "dead", "untested", "untested"]


def test_the_common_list_ends_a_test_that_only_an_earlier_list_had(project):
    project.registry(entry(match={"name": "a", "config": "gpu"}))
    list_tests(project, "ab")
    list_tests(project, "b")
    assert project.verdicts() == ["dead"]


def test_the_common_list_does_not_end_a_test_that_ran_in_the_config(project):
    project.registry(entry(match={"name": "a", "config": "gpu"}))
    run(project, "gpu", {"a": "fail"})
    run(project, "gpu", {"b": "pass"})
    list_tests(project, "b")
    assert project.verdicts() == ["needed"]


@pytest.mark.parametrize(
    "config, outcomes, flags, verdict",
    [
        ("gpu", {"b": "pass"}, [], "dead"),
        ("gpu", {"only_on_gpu": "pass"}, [], "untested"),
        ("gpu", {"a": "fail"}, ["--complete"], "needed"),
        ("default", {"b": "pass"}, [], "inactive"),
    ],
)
def test_the_common_list_yields_to_signs_that_configs_differ(project, config, outcomes, flags, verdict):
    project.registry(entry(match={"name": "a", "config": "gpu"}))
    run(project, config, outcomes, *flags)
    list_tests(project, "b")
    assert project.verdicts() == [verdict]


def pruned(project, *flags):
    project.unskip("prune", "--write", *flags)
    text = project.read(LIST)
    assert_as_python(project, text.lstrip("\ufeff"))
    return text


@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize(
    "before, after",
    [
        ('{\n    "a",\n\n    # why\n    "gone",\n}', '{\n    "a",\n\n}'),
        ('{"gone", "a", "lost"}', '{"a"}'),
        ('{\n    # why\n    "gone",\n} | {"a"}', 'set() | {"a"}'),
        ('({"gone"})\nA_XFAIL_SET -= {"lost"}', "(set())\nA_XFAIL_SET -= set()"),
        ('{\n    # "b",\n    "gone",\n}', 'set(\n    # "b",\n)'),
        ('set(["gone"])', "set([])"),
        ('{"a"}\nB_PASS_SET = {"gone", "b"}', '{"a"}\nB_PASS_SET = {"b"}'),
        ('{"a"}\nB_PASS_SET = {"gone"}', '{"a"}\nB_PASS_SET = set()'),
        ('{"a", "gone"}\nB_CRASHING_SET = A_XFAIL_SET | {"b"}', '{"a"}\nB_CRASHING_SET = A_XFAIL_SET | {"b"}'),
    ],
)
def test_prune_removes_dead_names(project, before, after, start, line_end):
    include(project, f"{start}A_XFAIL_SET = {before}\n".replace("\n", line_end))
    list_tests(project, NAMES)
    assert pruned(project) == f"{start}A_XFAIL_SET = {after}\n".replace("\n", line_end)


def test_prune_edits_the_imported_file(project):
    include(project, IMPORTING)
    project.write(SUITE, 'COMMON = {\n    "a",\n    "c",  # fixed\n}\n')
    run(project, "linalg", {"a": "fail", "b": "fail", "c": "pass"})
    project.unskip("prune", "--write")
    assert (project.read(LIST), project.read(SUITE)) == (IMPORTING, 'COMMON = {\n    "a",\n}\n')


@pytest.mark.parametrize(
    "before, after",
    [
        ('A_PASS_SET = {\n    "a",\n}\n', 'A_PASS_SET = {\n    "a",\n    "b",\n}\n'),
        ("A_PASS_SET = set()\n", 'A_PASS_SET = {"b"}\n'),
        ('A_PASS_SET = {"a"}\nB_PASS_SET = A_PASS_SET | {"d"}', '{}\n\nA_PASS_SET = A_PASS_SET | {{\n    "b",\n}}'),
        ('A_PASS_SET = {"a", "b"} - {"b"}\n', '{}\nA_PASS_SET = A_PASS_SET | {{\n    "b",\n}}\n'),
    ],
)
def test_accept_adds_a_test_to_the_pass_set(project, before, after):
    include(project, before)
    run(project, "a", {"b": "pass", "c": "fail"})
    assert pruned(project, "--accept") == (after.format(before) if after.startswith("{}") else after)
    project.unskip("check")


INHERITED = 'A_XFAIL_SET = {"a", "b"}\nB_XFAIL_SET = A_XFAIL_SET | {"c"}\n'


@pytest.mark.parametrize(
    "fixed, failing, before, after",
    [
        ("b", "a", "", '\nB_XFAIL_SET = B_XFAIL_SET - {\n    "a",\n}\n'),
        ("a", "b", "", '\nA_XFAIL_SET = A_XFAIL_SET - {\n    "a",\n}\n'),
        ("b", "a", 'B_XFAIL_SET -= {"b"}\n', 'B_XFAIL_SET -= {"b", "a"}\n'),
    ],
)
def test_narrowing_subtracts_an_inherited_name_in_one_config(project, fixed, failing, before, after):
    include(project, INHERITED + before)
    run(project, failing, {"a": "fail"})
    run(project, fixed, {"a": "pass"})
    assert pruned(project, "--narrow") == INHERITED + after


@pytest.mark.parametrize(
    "before, after",
    [
        ('A_XFAIL_SET = {"b"}', 'A_XFAIL_SET = {"b", "a"}'),
        ('A_XFAIL_SET = {"a"}', 'A_XFAIL_SET = {"a"}'),
        ('A_PASS_SET = {"b"}', 'A_PASS_SET = {"b"}'),
    ],
)
def test_demote_moves_a_name_out_of_the_crashing_set(project, before, after):
    include(project, f'A_CRASHING_SET = {{"a"}}\n{before}\n')
    run(project, "a", {"a": "fail"}, "--lifted")
    assert pruned(project, "--demote") == f"A_CRASHING_SET = set()\n{after}\n"


@pytest.mark.parametrize(
    "rest, why",
    [
        ('A_PASS_SET = {"a"}', "no xfail set"),
        ("A_XFAIL_SET = set()\nB_CRASHING_SET = A_CRASHING_SET | set()", "one config's crashing set"),
    ],
)
def test_a_demotion_that_would_not_be_exact_is_refused(project, rest, why):
    text = f'A_CRASHING_SET = {{"a"}}\n{rest}\n'
    include(project, text)
    for config in "ab":
        run(project, config, {"a": "fail"}, "--lifted")
    done = project.unskip("prune", "--write", "--demote", code=(0, 1))
    assert why in done.stdout + done.stderr
    assert project.read(LIST) == text


def test_import_gives_the_same_verdicts(project):
    include(project, ALGEBRA)
    list_tests(project, "abdefgh")
    run(project, "linalg", {"a": "pass", "b": "fail"}, "--tag", "torch=2.5.0")
    run(project, "tosa", {"a": "pass", "b": "fail", "d": "pass"}, "--tag", "torch=2.5.0")
    verdicts = sorted(project.verdicts())
    project.write("imported.yaml", project.unskip("import", "torch-mlir", LIST).stdout)
    project.write("unskip.yaml", project.read("imported.yaml") + "policy: {min_passes: 1}\n")
    assert sorted(project.verdicts()) == verdicts
    assert {"dead", "removable", "needed", "partial"} <= set(verdicts)
    assert_as_python(project, ALGEBRA)


def test_lint_finds_repeats_within_a_set_and_dead_names(project):
    lines = [
        'A_XFAIL_SET = {"a",',
        '    "a"}',
        'B_XFAIL_SET = A_XFAIL_SET | {"a"}',
        'C_PASS_SET = {"a", "b",',
        '    "b",',
        '    "gone"}',
        'C_PASS_SET -= {"a"}',
        'C_PASS_SET |= {"a"}',
        'C_PASS_SET -= {"a"}',
    ]
    include(project, "\n".join(lines))
    list_tests(project, NAMES)
    findings = [(item["kind"], item["line"]) for item in project.json("lint", code=1)["findings"]]
    assert [item for item in findings if item[0] != "shadowed"] == [
        ("duplicate", 2),
        ("duplicate", 5),
        ("dead-name", 6),
    ]
