"""Entries and registries that are long enough to be indexed give the answers of short ones."""
from harness import entry, json_lines


def test_a_long_list_of_values_keeps_its_globs_and_spellings(project):
    names = [f"plain{number}" for number in range(40)]
    project.registry(entry(match={"name": [*names, "glob*", "caf\u00e9", {"regex": "^re.ex$"}]}))
    covered = ["plain0", "plain39", "globbed", "cafe\u0301", "regex"]
    findings = project.findings({f"s::{name}": "fail" for name in [*covered, "plain40"]})
    assert [test for _, test in findings] == ["s::plain40"]


def test_only_a_skipped_test_of_its_own_keeps_an_entry_on_a_property_from_being_dead(project):
    own = [entry(id=f"own{n}", match={"name": f"skipped{n}", "rank": "9"}) for n in range(50)]
    gone = [entry(id=f"gone{n}", match={"name": f"gone{n}", "rank": "9"}) for n in range(50)]
    anywhere = [entry(id=f"any{n}", match={"rank": str(10 + n)}) for n in range(200)]
    project.registry(*own, *gone, *anywhere)
    results = [{"test": f"s::skipped{n}", "outcome": "skip"} for n in range(50)]
    results.append({"test": "s::ran", "outcome": "pass", "facets": {"rank": 1}})
    project.unskip("ingest", "--complete", "--lifted", project.write("run.jsonl", json_lines(*results)))
    entries = project.json("status", "--all")["entries"]
    assert {each["id"] for each in entries if each["verdict"] == "dead"} == {f"gone{n}" for n in range(50)}
    assert "s::skipped49 did not run to its end" in project.unskip("explain", "own49").stdout
    assert "s::skipped0 did not run to its end" in project.unskip("explain", "any199").stdout
