"""Drives the built program in a folder of its own."""
import datetime
import functools
import json
import os
import pty
import subprocess
from pathlib import Path
from xml.sax.saxutils import quoteattr

import jsonschema
import pytest
import yaml

ROOT = Path(__file__).resolve().parents[2]
UNSKIP = os.environ.get("UNSKIP", str(ROOT / "build/unskip"))
GENERATED = Path(UNSKIP).parent / "share"
FIXTURES = ROOT / "tests/fixtures"
SHARED = ROOT.parent / "shared"
OUTPUT_SCHEMA = json.loads((ROOT / "schema/output.schema.json").read_text())
REGISTRY_SCHEMA = json.loads((ROOT / "schema/registry.schema.json").read_text())

# These fail unless the registry loads.
REGISTRY_READERS = set("add check explain ingest lint match prune reference status sweep verify".split())
# Only generated registries are longer, and they repeat one entry.
MOST_VALIDATED_BYTES = 20_000

needs_shared = pytest.mark.skipif(not (SHARED / "ort").is_dir(), reason="the shared data is not beside the project")

CHILDREN = {
    "pass": "",
    "fail": "<failure message={}/>",
    "error": "<error message={}/>",
    "skip": "<skipped message={}/>",
    "xfail": '<skipped type="pytest.xfail" message={}/>',
    "xpass": '<failure message="[XPASS(strict)]"/>',
    "retried": "<flakyFailure message={}/>",
}


def case(test, outcome="pass", message="boom", **properties):
    suite, _, name = test.rpartition("::")
    listed = "".join(
        f"<property name={quoteattr(key)} value={quoteattr(str(value))}/>" for key, value in properties.items()
    )
    children = (f"<properties>{listed}</properties>" if listed else "") + CHILDREN[outcome].format(quoteattr(message))
    return f"<testcase classname={quoteattr(suite)} name={quoteattr(name)}>{children}</testcase>"


def junit(cases, attributes=""):
    """`cases` maps tests to outcomes, or is a list of case() texts."""
    if isinstance(cases, dict):
        cases = [case(test, outcome) for test, outcome in cases.items()]
    return f"<testsuite {attributes}>\n" + "\n".join(cases) + "\n</testsuite>\n"


def json_lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def entry(expect="xfail", match=None, **fields):
    return {"expect": expect, "match": match or {"name": "a"}, "reason": "known", **fields}


def validated(command, value):
    jsonschema.Draft7Validator({**OUTPUT_SCHEMA, "$ref": f"#/definitions/{command}"}).validate(value)
    return value


class EditorLoader(yaml.SafeLoader):
    """Editors follow YAML 1.2, in which a day is text."""

    yaml_constructors = {
        **yaml.SafeLoader.yaml_constructors,
        "tag:yaml.org,2002:timestamp": yaml.SafeLoader.construct_yaml_str,
    }


@functools.cache
def assert_schema_accepts(registry):
    jsonschema.Draft7Validator(REGISTRY_SCHEMA).validate(next(yaml.load_all(registry, EditorLoader)))


class Project:
    def __init__(self, path):
        self.path = path
        self.path.mkdir(parents=True)
        self.runs_made = 0
        self.registry()

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def registry(self, *entries, **settings):
        self.write("unskip.yaml", yaml.safe_dump({"version": 1, **settings, "entries": list(entries)}, sort_keys=False))

    def unskip(self, *arguments, code=0, stdin=""):
        """`code` is the exit code to insist on, or a tuple of them."""
        done = subprocess.run(
            [UNSKIP, *map(str, arguments)],
            cwd=self.path,
            capture_output=True,
            timeout=300,
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode in (code if isinstance(code, tuple) else (code,)), done.stdout[-2000:] + done.stderr
        if done.returncode in (0, 1):
            self.check_loaded_registry(arguments)
        return done

    def check_loaded_registry(self, arguments):
        """Whatever registry unskip loads, the schema must accept."""
        words = [str(argument).split("=")[0] for argument in arguments]
        if not words or words[0] not in REGISTRY_READERS or {"--registry", "-C", "--help", "-h"} & set(words):
            return
        path = self.path / "unskip.yaml"
        if path.is_file() and path.stat().st_size <= MOST_VALIDATED_BYTES:
            assert_schema_accepts(path.read_bytes())

    def refusal(self, *arguments, **options):
        return self.unskip(*arguments, code=2, **options).stderr

    def json(self, command, *arguments, **options):
        return validated(command, json.loads(self.unskip(command, "--format", "json", *arguments, **options).stdout))

    def json_lines(self, command, *arguments, **options):
        output = self.unskip(command, "--format", "json", *arguments, **options).stdout
        return [validated(command, json.loads(line)) for line in output.split("\n") if line]

    def read_results(self, content, *flags):
        return self.json_lines("read", *flags, self.write("r.out", content))

    def ingest(self, cases, *flags, times=1):
        """Stores `cases` (as for junit(), or a file's text) as runs an hour apart, from 2026-01-01 on."""
        for _ in range(times):
            self.runs_made += 1
            at = datetime.datetime(2026, 1, 1) + datetime.timedelta(hours=self.runs_made)
            # The same bytes would be the same results, and add only one pass.
            self.write("run.out", (cases if isinstance(cases, str) else junit(cases)) + "\n" * self.runs_made)
            done = self.unskip("ingest", "--at", at.isoformat(), *flags, "run.out")
        return done

    def entries(self, *arguments):
        """The status of each entry, in the order of the files."""
        return sorted(self.json("status", *arguments)["entries"], key=lambda item: (item["file"], item["line"]))

    def verdicts(self, *arguments):
        return [item["verdict"] for item in self.entries(*arguments)]

    def findings(self, cases, *flags):
        self.write("run.out", cases if isinstance(cases, str) else junit(cases))
        return [(item["kind"], item["test"]) for item in self.json("check", *flags, "run.out", code=(0, 1))["findings"]]

    def git(self, *arguments):
        return self.git_process(*arguments).stdout.strip()

    def git_process(self, *arguments):
        identity = ["-c", "user.name=unskip", "-c", "user.email=unskip@example.org", "-c", "init.defaultBranch=main"]
        return subprocess.run(
            ["git", *identity, *map(str, arguments)], cwd=self.path, check=True, text=True, capture_output=True
        )

    def on_terminal(self, *arguments, **environment):
        """What the command writes to a real terminal."""
        controller, terminal = pty.openpty()
        with subprocess.Popen(
            [UNSKIP, *map(str, arguments)],
            cwd=self.path,
            stdout=terminal,
            stderr=terminal,
            env={**os.environ, "TERM": "xterm", **environment},
        ):
            os.close(terminal)
            output = b""
            try:
                while block := os.read(controller, 65536):
                    output += block
            except OSError:  # Linux reports a closed terminal as an error
                pass
        os.close(controller)
        return output.decode()
