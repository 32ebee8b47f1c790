"""What the tests of the HTML report share."""
from html.parser import HTMLParser

from harness import case, entry

MARKUP = "</td></script></style></title><img src=x onerror=alert(1)>'\" onmouseover='a' &amp; <!-- ]]> %s ##[error]"


def fill_with(project, text):
    """Puts `text` wherever a user's words reach the report."""
    project.registry(
        entry(match={"name": {"exact": text}}, id="id" + text, reason=text, owner=text, issue="javascript:" + text),
        entry("skip", {"name": "idle*"}, issue="https://example.org/" + text),
    )
    facets = {"op": text, "dtype": text, "opset": text}
    cases = [case(text, **facets), case("idle" + text, "skip", **facets)]
    project.ingest(cases, "--tag", "config=" + text, "--run", text)


class Element:
    def __init__(self, tag, attributes):
        self.tag, self.attributes, self.children = tag, dict(attributes), []

    def all(self, tag=None):
        for child in self.children:
            if isinstance(child, Element):
                if tag in (None, child.tag):
                    yield child
                yield from child.all(tag)

    def by_id(self, name):
        (found,) = [element for element in self.all() if element.attributes.get("id") == name]
        return found

    @property
    def text(self):
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    def rows(self):
        return [[cell.text.strip() for cell in row.children] for row in self.all("tr")]


class StrictParser(HTMLParser):
    """Insists that every element is closed in order."""

    def __init__(self):
        super().__init__()
        self.open = [Element(None, [])]

    def handle_starttag(self, tag, attributes):
        element = Element(tag, attributes)
        self.open[-1].children.append(element)
        if tag not in ("meta", "input"):
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)


def parse(html):
    parser = StrictParser()
    parser.feed(html)
    parser.close()
    (root,) = parser.open
    return root
