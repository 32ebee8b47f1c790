"""Every relative link of the README and docs/ leads to a file, and every anchor to a heading."""
import re
from collections import Counter
from urllib.parse import unquote

import pytest
from harness import ROOT

pytestmark = pytest.mark.unsanitized

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.S | re.M)


def anchors(page):
    """As GitHub makes them: lower case, without punctuation, and with a number if a heading repeats."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.M):
        anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def broken_links(page):
    text = re.sub(r"`[^`\n]*`", "code", prose(page))
    for link in re.findall(r"\]\(([^)\s]+)", text) + re.findall(r'\b(?:src|srcset|href)="(.*?)"', text):
        if re.match(r"[a-z]+:", link):
            continue
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


def test_every_link_resolves():
    assert [f"{page.name}: {link}" for page in PAGES for link in broken_links(page)] == []


def test_a_broken_link_is_found(tmp_path):
    (tmp_path / "b.md").write_text("# What `init` sets up\n## Edits\n## Edits\n```sh\n# comment\n```\n")
    page = tmp_path / "a.md"
    good = ["b.md", "b.md#what-init-sets-up", "b.md#edits-1", "#top", "https://example.org/c.md"]
    bad = ["c.md", "b.md#edits-2", "b.md#comment", "#edits"]
    page.write_text("# Top\n`x[0](y)`\n" + "".join(f"[`a`\nlink]({link})\n" for link in good + bad))
    assert list(broken_links(page)) == bad
