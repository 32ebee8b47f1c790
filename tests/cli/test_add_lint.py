"""`add`, `lint` and `import`."""
import datetime
import re

import pytest
import yaml
from harness import ROOT, SHARED, case, entry, json_lines, junit, needs_shared


def added(project, cases, *flags):
    project.write("run.xml", cases if isinstance(cases, str) else junit(cases))
    project.unskip("add", "--reason", "tracked", "--write", *flags, "run.xml")
    return yaml.safe_load(project.read("unskip.yaml"))["entries"]


CASES = [
    case("half_1", "fail", "no kernel at 0x1f for half", dtype="float16"),
    case("half_2", "fail", "no kernel at 0x2e for half", dtype="float16"),
    case("single_1", "fail", "off by 0.5", dtype="float32"),
    case("single_2", dtype="float32"),
]


def test_one_entry_for_each_cause(project):
    today = datetime.datetime.now(datetime.timezone.utc).date()
    first, second = added(project, CASES)
    assert first.pop("added") - today <= datetime.timedelta(days=1)
    assert first == {
        "expect": "xfail",
        "match": {"dtype": "float16"},
        "fails_with": "no kernel at",
        "reason": "tracked",
    }
    assert (second["match"], second["fails_with"]) == ({"test": "single_1"}, "off by")
    project.unskip("check", "run.xml")


@pytest.mark.parametrize("flags", [["--where", "dtype=fp16"], ["--cause", "no kernel"]])
def test_it_can_be_limited(project, flags):
    assert [item["match"] for item in added(project, CASES, *flags)] == [{"dtype": "float16"}]


def test_a_changed_failure_a_config_and_a_crash(project):
    project.registry(entry(fails_with="old"))
    lines = json_lines(
        {"test": "a", "outcome": "fail", "message": "new text"},
        {"test": "b", "outcome": "error", "crashed": True, "message": "it died"},
    )
    entries = added(project, lines, "--tag", "config=cuda")[1:]
    assert sorted((item["expect"], item["match"]["config"]) for item in entries) == [
        ("skip", "cuda"),
        ("xfail", "cuda"),
    ]
    project.unskip("check", "--tag", "config=cuda", "run.xml")
    assert "--reason" in project.refusal("add", "run.xml")


OLD = "{expect: skip, match: {name: z}, reason: r}"


@pytest.mark.parametrize(
    "text",
    [
        "version: 1",
        "\ufeffversion: 1\r\n",
        "version: 1\nentries:\n",
        "version: 1\nentries:",
        "version: 1\nentries: []  # none\nconfigs: [default]\n",
        "version: 1\nentries: ~\n...\n",
        f"entries:\n    -   {OLD}\n# last\nversion: 1\n",
        f"version: 1\nentries: [{OLD}]\n",
        '{"version": 1}',
        f'{{"version": 1, "entries": [\n  {OLD}\n]}}',
        (ROOT / "registry/starter.yaml").read_text(),
    ],
)
def test_any_registry_takes_an_entry(project, text):
    project.write("unskip.yaml", text)
    assert added(project, {"a": "fail"})[-1]["match"] == {"test": "a"}
    assert ("\n" in project.read("unskip.yaml").replace("\r\n", "")) != ("\r" in text) or "\n" not in text


@pytest.mark.parametrize(
    "text", ["a*", "<1", "no", "1.10", "it's: #1", 'x\\y "z" {a}', "é\u2028\u0085😀", "- a", "a\tb"]
)
def test_any_text_comes_back(project, text):
    project.write("run.out", json_lines({"test": text, "outcome": "fail"}, {"test": text + "2", "outcome": "pass"}))
    project.unskip("add", "--write", "--reason", text + "\n\x1b", "run.out")
    assert yaml.safe_load(project.read("unskip.yaml"))["entries"][0]["reason"] == text + "\n\x1b"
    project.unskip("check", "run.out")


def test_a_real_run_turns_green_with_few_entries(project):
    project.registry(facets={"presets": ["onnx-backend"], "catalogs": [str(ROOT / "demo/catalog.tsv")]})
    project.unskip("ingest", ROOT / "demo/results/onnxruntime-1.22.xml.xz")
    failures = len(project.json("check", code=1)["findings"])
    assert len(project.json("add", "--write", "--reason", "1.22")["edits"]) < 15 and failures > 500
    project.unskip("check")
    assert set(project.verdicts()) == {"needed"}


def flaws(project):
    return [(item["kind"], item["entry"]) for item in project.json("lint", code=(0, 1))["findings"]]


@pytest.mark.parametrize(
    "wide, narrow, is_shadowed",
    [
        ({"name": "a*"}, {"name": "ab", "op": "x"}, True),
        ({"name": "a*"}, {"name": "ab*c"}, True),
        ({"name": {"regex": "^ab"}}, {"name": {"regex": "^abc.*d"}}, True),
        ({"opset": ">=9"}, {"opset": ">9,<13"}, True),
        ({"name": ["a", "b"]}, {"name": "b"}, True),
        ({"opset": ">9"}, {"opset": ">=9,<13"}, False),
        ({"name": {"regex": "^ab$"}}, {"name": "ab*"}, None),
        ({"name": "a*"}, {"name": ["ab", "b"]}, False),
        ({"name": "a*", "op": "x"}, {"name": "ab"}, False),
    ],
)
def test_shadowed(project, wide, narrow, is_shadowed):
    project.registry(entry(match=narrow, id="narrow"), entry(match=wide, id="wide"))
    assert (("shadowed", "narrow") in flaws(project)) == bool(is_shadowed)
    project.registry(entry(match=narrow, id="narrow"), entry(match=wide, id="wide", when="torch < 2"))
    assert ("shadowed", "narrow") not in flaws(project)


def test_the_other_mistakes(project):
    project.registry(entry(match={"name": {"regex": r"^b\w*[c]*"}}))
    project.unskip("lint")
    project.registry(
        entry(id="first"),
        entry(id="again", reason="other"),
        entry(id="star", match={"name": {"regex": "^test_e*"}}),
        entry(id="dots", match={"name": "^b.*"}),
        entry(id="old", match={"name": "b"}, expires="2020-01-01"),
        entry(id="typo", match={"dtpye": "int8"}),
    )
    found = [("duplicate", "again"), ("regex-as-glob", "star"), ("regex-as-glob", "dots"), ("expired", "old")]
    assert flaws(project) == found
    project.ingest({"a": "fail"})
    assert flaws(project) == found + [("unknown-facet", "typo")]
    assert "unskip.yaml:" in project.unskip("lint", code=1).stdout


@pytest.mark.parametrize(
    "first, second",
    [
        (entry(match={"name": ["a", "b"]}), entry(match={"name": "a|b"})),
        (entry(match={"name": "a", "op": "b"}), entry(match={"name": "a op=b"})),
        (entry(fails_with="a.c"), entry(fails_with={"regex": "a.c"})),
        (entry("relax", relax={"atol": 0.1000001}), entry("relax", relax={"atol": 0.1000002})),
    ],
)
def test_entries_that_only_look_alike_are_no_duplicates(project, first, second):
    project.registry(first, second)
    assert "duplicate" not in project.unskip("lint").stdout


def test_a_skip_of_a_part_does_not_repeat_a_whole_one(project):
    project.registry(entry("skip", id="part", in_part=True), entry("skip", id="whole"))
    assert flaws(project) == [("shadowed", "part")]


def test_a_duplicate_may_be_spelled_differently(project):
    project.registry(
        entry(match={"name": ["a", "b"], "op": "c"}, when="x < 2 and os == linux", fails_with=["p", "q"]),
        entry(id="again", match={"op": "c", "name": ["b", "a"]}, when="os=='linux' and x<2", fails_with=["q", "p"]),
    )
    assert flaws(project) == [("duplicate", "again")]


def test_masks_under_different_code_are_no_duplicates(project):
    project.write("ops.py", "".join(f"if {name}:\n    TorchLibOpInfo('add', f).skip(reason='r')\n" for name in "ab"))
    project.registry(include=[{"path": "ops.py", "format": "onnxscript"}])
    assert "duplicate" not in project.unskip("lint").stdout


def test_import_refuses_an_unknown_format(project):
    assert "did you mean 'onnxruntime'" in project.refusal("import", "onnxruntim", "x")


@needs_shared
def test_an_imported_list_has_the_same_verdicts(project):
    project.registry(include=[{"path": str(SHARED / "ort/filters.jsonc"), "format": "onnxruntime"}])
    for run in "abc":
        project.unskip("ingest", "--complete", SHARED / f"ort/ort-1.26-{run}.xml.gz")
    live = project.verdicts()
    stars = re.findall(r"^[^/\n]*\w\*", (SHARED / "ort/filters.jsonc").read_text(), re.M)
    assert [kind for kind, _ in flaws(project)].count("regex-as-glob") == len(stars)
    project.write("unskip.yaml", project.unskip("import", "onnxruntime", SHARED / "ort/filters.jsonc").stdout)
    assert project.verdicts() == live
