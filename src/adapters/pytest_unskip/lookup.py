"""The conversation with `unskip match`, which does all the matching."""
from __future__ import annotations

import contextlib
import json
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Any, Dict, Sequence

import pytest

Json = Dict[str, Any]


def entries_to_apply(answer: Json) -> list[Json]:
    """A mark in the source takes effect by itself."""
    return [entry for entry in answer["entries"] if not entry.get("in_source")]


class Lookup:
    def __init__(self, program: str, registry: str | None, db: str | None, tags: Sequence[str], folder: Path) -> None:
        command = [program]
        if registry:
            command += ["--registry", registry]
        if db:
            command += ["--db", db]
        command += ["match", "--format=json"]
        # A pipe that nobody reads could fill up with warnings.
        self._messages = tempfile.TemporaryFile()
        try:
            self._process = subprocess.Popen(
                command + [f"--tag={tag}" for tag in tags],
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._messages,
            )
        except OSError as error:
            self._messages.close()
            raise pytest.UsageError(f"unskip: cannot run {program}: {error.strerror}; see --unskip-program") from error
        assert self._process.stdin and self._process.stdout
        self._questions, self._answers = self._process.stdin, self._process.stdout
        self._lock = threading.Lock()
        self._asked = 0
        # By node id. A question for each test would cost more than a quick test does, on a busy machine.
        self._entries_without_facets: dict[str, list[Json]] = {}

    def ask(self, question: Json) -> Json:
        with self._lock:
            self._asked += 1
            self._send([{**question, "number": self._asked}])
            # A timeout's signal may have left an earlier answer unread.
            while (answer := self._receive())["number"] != self._asked:
                pass
            return answer

    def entries(self, question: Json) -> list[Json]:
        test = question["test"]
        if test in self._entries_without_facets and question == {"test": test, "facets": {}}:
            return self._entries_without_facets[test]
        return entries_to_apply(self.ask(question))

    def identities(self, node_ids: Sequence[str]) -> list[str]:
        # Writing everything before reading would deadlock once both pipes are full.
        writer = threading.Thread(target=self._send, args=([{"test": test} for test in node_ids],), daemon=True)
        writer.start()
        identities = []
        for test in node_ids:
            answer = self._receive()
            identities.append(answer["test"])
            self._entries_without_facets[test] = entries_to_apply(answer)
        writer.join()
        return identities

    def close(self) -> None:
        # A child that a test forked may hold the pipe open, so its end would never be seen.
        self._process.kill()
        self._process.wait()
        for file in (self._questions, self._answers, self._messages):
            with contextlib.suppress(BrokenPipeError):
                file.close()

    def _send(self, questions: Sequence[Json]) -> None:
        # If the program has ended, _receive() says why.
        with contextlib.suppress(BrokenPipeError):
            self._questions.write("".join(json.dumps(question) + "\n" for question in questions).encode())
            self._questions.flush()

    def _receive(self) -> Json:
        line = self._answers.readline()
        if not line:
            status = self._process.wait()
            self._messages.seek(0)
            message = self._messages.read().decode(errors="replace").strip()
            raise pytest.UsageError(message or f"unskip: `unskip match` ended with status {status}")
        try:
            answer: Json = json.loads(line)
        except ValueError as error:
            raise pytest.UsageError(f"unskip: `unskip match` answered {line[:80]!r}; see --unskip-program") from error
        return answer
