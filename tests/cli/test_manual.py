"""The man pages, as man renders them, against --help and the registry's schema."""
import json
import os
import re
import subprocess

from harness import GENERATED, ROOT

SCHEMA = json.loads((ROOT / "schema/registry.schema.json").read_text())


def rendered(page):
    done = subprocess.run(
        ["man", "--warnings=w", "--local-file", GENERATED / page],
        env={**os.environ, "MANWIDTH": "80", "LC_ALL": "C.UTF-8"},
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def squeezed(text):
    """Without what depends on where lines break, and without the quotes that the manual shows as bold."""
    return re.sub(r"[\s`]", "", text).lower()


def test_the_manual_says_what_help_says(project):
    page, overview = rendered("unskip.1"), project.unskip("--help").stdout
    options, commands = re.search(r"^OPTIONS\n(.*)^COMMANDS\n(.*)^EXIT STATUS", page, re.S | re.M).groups()
    summaries = dict(re.findall(r"^  ([a-z]+) +(.*)", overview, re.M))
    sections = re.split(r"^   (?=unskip )", commands, flags=re.M)[1:]
    assert [section.split()[1] for section in sections] == list(summaries) != []
    leading_flags = re.findall(r"^  -.*\n", overview, re.M)
    assert squeezed(options).endswith(squeezed("".join(leading_flags)))
    for (command, summary), section in zip(summaries.items(), sections):
        usage, *rest = project.unskip(command, "--help").stdout.splitlines(keepends=True)
        own = "".join(line for line in rest if line not in leading_flags)
        assert squeezed("Usage:" + section) == squeezed(f"{usage}{summary}.{own}")
    assert project.unskip("--version").stdout.strip() in page.splitlines()[-1]


def nodes(node, path=()):
    """Each part of the schema, with the keys that lead to it."""
    if "$ref" in node:
        node = SCHEMA["definitions"][node["$ref"].split("/")[-1]]
    yield path, node
    for same in node.get("anyOf", []) + ([node["items"]] if "items" in node else []):
        yield from nodes(same, path)
    for key, child in node.get("properties", {}).items():
        yield from nodes(child, (*path, key))
    if isinstance(node.get("additionalProperties"), dict):
        yield from nodes(node["additionalProperties"], (*path, "*"))


def described_keys():
    """The text under each key that the page has as a heading; keys may share one."""
    items = re.findall(r"((?:^ {7}[a-z_.DTYPE]+\n)+)((?:^ {14}.*\n)+)", rendered("unskip.yaml.5"), re.M)
    return {key.replace("DTYPE", "*"): text for keys, text in items for key in keys.split()}


def test_the_registrys_page_has_the_keys_of_the_schema_and_no_others():
    paths = {".".join(path) for path, _ in nodes(SCHEMA) if path}
    # How a value is written is told once, and not under each key.
    patterns = {path for path in paths if path.endswith((".regex", ".exact"))}
    keys = {path.removesuffix(".*") for path in paths - patterns}
    assert set(described_keys()) == {key for key in keys if not any(other.startswith(key + ".") for other in keys)}
    page = rendered("unskip.yaml.5")
    assert all("{" + path.split(".")[-1] + ":" in page for path in patterns)


def test_the_registrys_page_has_the_words_of_the_schema():
    described = described_keys()
    words = {(".".join(path), str(word).lower()) for path, node in nodes(SCHEMA) for word in node.get("enum", [])}
    told_elsewhere = {"verify.reference": "verify.subject", "include.statuses.*": "include.statuses"}
    assert (
        words
        and [pair for pair in words if pair[1] not in squeezed(described[told_elsewhere.get(pair[0], pair[0])])] == []
    )


def test_the_example_is_a_valid_registry(project):
    example = re.search(r"^EXAMPLE\n(.*?)^SEE ALSO", rendered("unskip.yaml.5"), re.S | re.M).group(1)
    project.write("unskip.yaml", example)
    assert len(project.entries()) == 1
