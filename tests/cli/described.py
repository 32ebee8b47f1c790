"""Lists that a registry describes."""


def describe(project, name, text, format, **keys):
    project.registry(policy={"min_passes": 1}, include=[{"path": project.write(name, text), "format": format, **keys}])


def answers(project, tests, *flags):
    """For each test, the entries that surely apply."""
    found = project.json_lines("match", *flags, stdin="\n".join(tests))
    return {test: answer["entries"] for test, answer in zip(tests, found, strict=True)}


def masked(project, tests, *flags):
    """The statuses of those of the tests that are masked."""
    found = answers(project, tests, *flags)
    return {test: "+".join(sorted({item["expect"] for item in items})) for test, items in found.items() if items}
