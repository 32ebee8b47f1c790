"""A project in git, and short ways to give it commits and runs."""
import datetime

from harness import entry, junit

START = datetime.datetime(2026, 1, 1)


def commit(project, message, **files):
    """Each commit changes `code`, unless other files are given."""
    for name, text in (files or {"code": message}).items():
        project.git("add", project.write(name, text))
    project.git("add", "unskip.yaml")
    project.git("commit", "-m", message)
    return project.git("rev-parse", "HEAD")


def start(project, *entries, **settings):
    project.registry(*(entries or [entry()]), **settings)
    project.git("init")
    commit(project, "start")
    return project


def tag_flags(tags):
    return [word for key, value in tags.items() for word in ("--tag", f"{key}={value}")]


def play(project, story, *flags, **tags):
    """Stores a run of the test `a` for each letter: p passes, f fails, and s is skipped."""
    for letter in story:
        done = project.ingest({"s::a": {"p": "pass", "f": "fail", "s": "skip"}[letter]}, *flags, *tag_flags(tags))
    return done


def wait(project, days):
    project.runs_made += 24 * days


def dated(project, name, cases, hour):
    stamp = (START + datetime.timedelta(hours=hour)).isoformat()
    return project.write(name, junit(cases, f'timestamp="{stamp}"'))


def verdict(project):
    (only,) = project.verdicts()
    return only


def why(project):
    (only,) = project.entries()
    return only["why"]
