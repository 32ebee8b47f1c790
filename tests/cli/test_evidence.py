"""What counts as proof, and histories that only look like it."""
import pytest
from harness import case, entry, junit

pytestmark = pytest.mark.sanitized_once

OUTCOMES = {"p": "pass", "f": "fail", "e": "error", "x": "xfail", "s": "skip", "r": "retried"}
OTHER = {"s::other": "pass"}
ADD, MUL = case("s::a", op="add"), case("s::m", op="mul")


def play(project, story, *flags):
    """A run for each letter: an outcome of s::a, in capitals if lifted, or `-` for an absence."""
    for letter in story:
        cases = OTHER if letter == "-" else {"s::a": OUTCOMES[letter.lower()], **OTHER}
        project.ingest(cases, *flags, *["--lifted"] * letter.isupper())


@pytest.mark.parametrize(
    "story, expected",
    [
        ("fppp", "removable"),
        ("fxeppp", "removable"),
        ("p-p-p-", "removable"),
        ("pfppp", "removable"),
        ("ppfpp", "passing"),
        ("pp---", "passing"),
        ("pppe", "needed"),
        ("pppx", "needed"),
        ("f-s", "needed"),
        ("fpfppp", "flaky"),
        ("rppp", "flaky"),
        ("f-fppp", "removable"),
        ("fsfppp", "removable"),
        ("fpf" + "p" * 27, "flaky"),
        ("fpf" + "p" * 28, "removable"),
        ("r" + "p" * 29, "flaky"),
        ("r" + "p" * 30, "removable"),
        # Proof must be younger than the mask.
        ("ppps", "untested"),
        ("ppp-s", "untested"),
        ("pPPPs", "untested"),
        ("pppsPP", "passing"),
        ("pppsPPP", "removable"),
        ("sPsPsPs", "removable"),
        ("sPPPF", "needed"),
        ("sPPS", "passing"),
        ("sPPPps", "untested"),
    ],
)
def test_streaks(project, story, expected):
    project.registry(entry("skip"))
    play(project, story)
    assert project.verdicts() == [expected]


@pytest.mark.parametrize(
    "outcomes, expected",
    [
        (["pass"] * 3, "passing"),
        (["fail", "pass"], "flaky"),
        (["pass", "error"], "flaky"),
        (["fail"] * 2, "needed"),
    ],
)
def test_repeats_in_one_run(project, outcomes, expected):
    project.registry(entry())
    project.ingest([case("s::a", outcome) for outcome in outcomes])
    assert project.verdicts() == [expected]


@pytest.mark.parametrize("properties, expected", [({}, "flaky"), ({"op": "mul"}, "removable")])
def test_a_failed_attempt_may_record_less_than_its_retry(project, properties, expected):
    project.registry(entry())
    project.ingest([case("s::a", "fail", **properties), ADD])
    project.ingest([ADD], times=3)
    assert project.verdicts() == [expected]


@pytest.mark.parametrize("properties", [{"dtype": "float16"}, {}])
def test_a_mask_counts_while_a_namesake_still_runs(project, properties):
    project.registry(entry("skip", {"name": "a", "dtype": "float16"}))
    namesake = case("s::a", dtype="float32")
    project.ingest([case("s::a", dtype="float16"), namesake], times=3)
    project.ingest([case("s::a", "skip", **properties), namesake])
    assert project.verdicts() == ["untested"]


@pytest.mark.parametrize(
    "last, expected",
    [
        ([case("s::a", "error")], "needed"),
        ([case("s::a", "fail")], "untested"),
        ([case("s::a", "xfail")], "untested"),
        ([case("s::a", "skip")], "untested"),
        ([case("s::a", "fail"), ADD], "untested"),
        ([case("s::a", "fail", op="mul")], "removable"),
    ],
)
def test_a_test_that_stops_before_recording_its_properties(project, last, expected):
    project.registry(entry(match={"op": "add"}))
    project.ingest([ADD], times=3)
    project.ingest(last)
    assert project.verdicts() == [expected]


@pytest.mark.parametrize(
    "runs, expected",
    [
        ([("1.16", "f"), ("1.20", "ppp")], "needed"),
        ([("1.16", "pp"), ("1.20", "ppp")], "passing"),
        ([("1.16", "ppp"), ("1.20", "f")], "removable"),
        ([(None, "ppp")], "untested"),
        ([("1.16", "pp"), (None, "p")], "passing"),
        ([("1.16", "ppp"), (None, "f")], "needed"),
    ],
)
def test_a_result_counts_on_its_own_facets(project, runs, expected):
    project.registry(entry(when="ort < 1.17"))
    for version, story in runs:
        play(project, story, *(["--tag", f"ort={version}"] if version else []))
    assert project.verdicts() == [expected]


@pytest.mark.parametrize("added, expected", [("2026-01-01", ["removable", "dead"]), ("2026-01-02", ["untested"] * 2)])
def test_runs_before_the_entry_was_added(project, added, expected):
    project.registry(entry(added=added), entry(match={"name": "gone"}, added=added))
    play(project, "ppp", "--complete")
    assert project.verdicts() == expected


@pytest.mark.parametrize(
    "outcome, strict, expected",
    [
        ("pass", "false", ["untested", "removable"]),
        ("pass", "true", ["removable", "removable"]),
        ("fail", "false", ["untested", "needed"]),
        ("fail", "true", ["needed", "untested"]),
    ],
)
def test_strict_results(project, outcome, strict, expected):
    project.registry(entry("relax", relax={"dtype": False}), entry())
    project.ingest([case("s::a", outcome, strict=strict)], times=3)
    assert project.verdicts() == expected


@pytest.mark.parametrize(
    "stamp, flags, expected",
    [
        ("", [], "needed"),
        ('timestamp="2025-06-01T00:00:00"', [], "removable"),
        ("", ["--at", "2025-06-01"], "removable"),
        ('timestamp="2025-06-01T00:00:00"', ["--at", "2026-01-02"], "needed"),
    ],
)
def test_order_of_runs(project, stamp, flags, expected):
    project.registry(entry())
    play(project, "ppp")
    project.unskip("ingest", *flags, project.write("late.xml", junit({"s::a": "fail"}, stamp)))
    assert project.verdicts() == [expected]


@pytest.mark.parametrize("flags", [[], ["--complete"], ["--lifted"]])
def test_a_file_ingested_again_is_no_new_proof(project, flags):
    project.registry(entry(), policy={"min_passes": 2})
    project.unskip("ingest", project.write("one.xml", junit({"s::a": "pass"})))
    done = project.unskip("ingest", *flags, project.write("copy.xml", project.read("one.xml")))
    assert "already ingested" in done.stderr
    assert project.verdicts() == project.verdicts("one.xml") == ["passing"]


@pytest.mark.parametrize(
    "expect, first, then",
    [
        ("xfail", [], ["--complete"]),
        ("skip", ["--complete"], ["--complete", "--lifted"]),
    ],
)
def test_a_forgotten_flag_corrects_the_run(project, expect, first, then):
    project.registry(entry(expect))
    project.write("one.xml", junit(OTHER))
    for flags, expected in [(first, "untested"), (then, "dead")]:
        project.unskip("ingest", *flags, "one.xml")
        assert project.verdicts() == [expected]


def test_part_of_a_run_cannot_make_it_complete(project):
    project.registry(entry())
    project.unskip("ingest", project.write("1.xml", junit({"s::a": "fail"})))
    project.unskip("ingest", "--complete", "1.xml", project.write("2.xml", junit(OTHER)))
    assert project.verdicts() == ["needed"]


def test_shards_are_one_run_and_complete_only_together(project):
    project.registry(entry(), entry(match={"name": "gone"}))
    for shard, expected in [(3, "untested"), (3, "untested"), (1, "untested"), (2, "dead")]:
        play(project, "p", "--run", "night", "--shard", f"{shard}/3", "--complete")
        assert project.verdicts() == ["passing", expected]


def test_parts_of_a_name_split_by_config_and_must_agree_on_tags(project):
    project.registry(entry())
    play(project, "p", "--run", "night", "--tag", "config=cpu")
    play(project, "f", "--run", "night", "--tag", "config=cuda")
    assert "night" in project.refusal("ingest", "--run", "night", "--tag", "config=cpu", "--tag", "os=mac", "run.out")
    assert project.verdicts() == ["partial"]


@pytest.mark.parametrize(
    "cases, flags, expected",
    [
        (OTHER, ["--complete"], "dead"),
        (OTHER, [], "needed"),
        (OTHER, ["--complete", "--run", "n", "--shard", "1/2"], "needed"),
        (OTHER, ["--complete", "--tag", "config=cuda"], "needed"),
        ({}, ["--complete"], "needed"),
        ([case("s::other"), '<error message="worker died"/>'], ["--complete"], "needed"),
        ([case("s::other"), case("s", "error", "collection failure")], ["--complete"], "needed"),
        ([case("s::other"), case("s", "skip", "collection skipped")], ["--complete"], "needed"),
        ("s::other\n", ["--list", "--complete"], "dead"),
        ("s::a\n", ["--list", "--complete"], "needed"),
    ],
)
def test_only_a_complete_run_ends_a_test(project, cases, flags, expected):
    project.registry(entry())
    play(project, "f")
    project.ingest(cases, *flags)
    assert project.verdicts() == [expected]


def test_a_test_that_comes_back_is_not_dead(project):
    project.registry(entry())
    play(project, "-", "--complete")
    play(project, "s")
    assert project.verdicts() == ["untested"]


@pytest.mark.parametrize(
    "cases, flags, expected",
    [
        (OTHER, [], "needed"),
        ({"s::unlisted": "skip", **OTHER}, [], "needed"),
        ({"s::masked": "skip", **OTHER}, [], "dead"),
        (OTHER, ["--lifted"], "dead"),
        ("s::other\n", ["--list"], "dead"),
    ],
)
def test_a_harness_may_hide_skipped_tests(project, cases, flags, expected):
    project.registry(entry("skip"), entry("skip", {"name": "masked"}))
    play(project, "f")
    project.ingest(cases, "--complete", *flags)
    assert project.verdicts()[0] == expected


@pytest.mark.parametrize(
    "runs, expected",
    [
        ([[MUL]], "dead"),
        ([[MUL, case("s::a")]], "dead"),
        ([[MUL, case("s::a", "skip", op="sub")]], "dead"),
        ([[MUL, case("s::a", op="sub")], [MUL, case("s::a", "skip")]], "dead"),
        ([[MUL, case("s::a", "skip")]], "untested"),
        ([[MUL, case("s::a", "error")]], "untested"),
        ([[case("s::a")], [MUL, case("s::a", "skip")]], "untested"),
        ([[case("s::a")]], "untested"),
        ([[MUL], [case("s::m"), case("s::a", "fail")]], "untested"),
    ],
)
def test_dead_needs_the_properties_of_the_tests(project, runs, expected):
    project.registry(entry(match={"op": "add"}))
    for cases in runs:
        project.ingest(cases, "--complete")
    assert project.verdicts() == [expected]


@pytest.mark.parametrize(
    "catalog, expected",
    [
        ("op\tfamily\nadd\tsum\nmul\tproduct\n", "untested"),
        ("name\tfamily\nm\tproduct\n", "dead"),
    ],
)
def test_dead_needs_the_property_that_a_catalog_joins_on(project, catalog, expected):
    project.registry(entry(match={"family": "sum"}), facets={"catalogs": [project.write("ops.tsv", catalog)]})
    project.ingest([MUL, case("s::a", "skip")], "--complete")
    assert project.verdicts() == [expected]


def test_dead_needs_the_properties_in_each_config(project):
    project.registry(entry(match={"op": "add"}))
    project.ingest([MUL], "--complete", "--tag", "config=cpu")
    project.ingest({"s::a": "fail"}, "--complete", "--tag", "config=cuda")
    assert project.verdicts() == ["untested"]


@pytest.mark.parametrize(
    "runs, expected",
    [
        ([("cpu", "ppp", True), ("cuda", "-", False)], "passing"),
        ([("cpu", "ppp", True), ("cuda", "-", True)], "removable"),
        ([("cpu", "-", True), ("cuda", "-", True), ("cpu", "ppp", True)], "passing"),
        ([("cpu", "-", True), ("cuda", "-", False)], "untested"),
        ([("cpu", "-", True), ("cuda", "-", True)], "dead"),
        ([("cuda", "f", True), ("cpu", "ppp", True)], "partial"),
    ],
)
def test_a_test_is_presumed_in_every_config(project, runs, expected):
    project.registry(entry())
    for config, story, complete in runs:
        play(project, story, "--tag", f"config={config}", *["--complete"] * complete)
    assert project.verdicts() == [expected]
