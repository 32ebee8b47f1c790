"""Files that are long enough to be read ahead on a second thread. `make test-threads` runs these too."""
import gzip
import io
import tarfile
import zipfile

import pytest
from harness import json_lines, junit

NAMES = [f"{number}_{'long' * 100}" for number in range(5000)]
XML = junit(dict.fromkeys(NAMES, "pass")).encode()
LINES = json_lines(*({"test": name, "outcome": "pass"} for name in NAMES)).encode()
# It is found to be no result file only after the thread has started.
FOREIGN = b"<!--" + b" " * 300_000 + b"--><other>" + b"<a/>" * 1_000_000 + b"</other>"


def zipped(*members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, content in enumerate(members):
            archive.writestr(str(number), content)
    return packed.getvalue()


def tarred(*members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
        for number, content in enumerate(members):
            member = tarfile.TarInfo(str(number))
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


FORMS = {
    "plain": lambda content: content,
    "gzip": gzip.compress,
    "zip": lambda content: zipped(FOREIGN, content),
    "tar in zip": lambda content: zipped(tarred(FOREIGN, content, FOREIGN)),
}


@pytest.mark.parametrize("content", [XML, LINES], ids=["XML", "lines"])
@pytest.mark.parametrize("form", FORMS)
def test_a_file_reads_as_it_does_through_a_pipe(project, form, content):
    project.unskip("ingest", project.write("r.out", FORMS[form](content)))
    rows = project.unskip("export").stdout.splitlines()[1:]
    assert len(rows) == len(NAMES) and all(name in row for name, row in zip(NAMES, rows))
    assert "already ingested" in project.unskip("ingest", "-", stdin=content.decode()).stderr


def test_a_fault_in_the_middle_is_told_with_its_line(project):
    lines = LINES.splitlines(keepends=True)
    lines[1500] = b"{,\n"
    assert "r.out:1501: malformed JSON" in project.refusal("ingest", project.write("r.out", b"".join(lines)))


def test_a_fault_that_the_second_thread_meets_is_told(project):
    packed = gzip.compress(XML)
    refusal = project.refusal("ingest", project.write("r.out", packed[: len(packed) * 3 // 4]))
    assert "r.out: damaged or truncated archive" in refusal
    assert not (project.path / ".unskip").exists()
