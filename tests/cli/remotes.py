"""A repository on a host, the clones of a team, and the remote on which they share their runs."""
import subprocess

from checkout import start
from harness import UNSKIP, Project, json_lines

RICH_RESULTS = json_lines(
    {"test": "s::a", "outcome": "pass", "duration": 0.25, "facets": {"kind": ["x", "y"], "op": "Abs"}},
    {"test": "s::b", "outcome": "error", "crashed": True, "message": "é\tm", "text": "line 1\n\\line 2"},
    {"test": "tests/ü.py::test_c[1-'x']", "outcome": "skip", "message": "not here"},
    {"test": "s::d", "sample": 0, "outcome": "xfail", "facets": {"kwargs": {"dim": 1}}},
    {"test": "s::d", "sample": 1, "outcome": "pass"},
    {"test": "no name::", "outcome": "pass"},
    {"test": "alone", "outcome": "xpass", "duration": 86400.5},
)


class Team:
    def __init__(self, folder):
        self.folder = folder
        self.origin = folder / "origin.git"
        self.clones = 0
        self.remote = "git"

    def found(self, *entries, **settings):
        """Gives the first checkout, whose registry is committed and pushed."""
        founder = start(Project(self.folder / "founder"), *entries, remote=self.remote, **settings)
        founder.git("init", "--bare", self.origin)
        founder.git("remote", "add", "origin", self.origin)
        founder.git("push", "-u", "origin", "main")
        return founder

    def clone(self, *flags):
        self.clones += 1
        clone = Project(self.folder / f"clone-{self.clones}")
        (clone.path / "unskip.yaml").unlink()
        clone.git("clone", *flags, self.origin.as_uri(), ".")
        # So that no two clones ingest the same bytes, or at the same time.
        clone.runs_made = 20 * self.clones
        return clone

    def pulled(self, *flags):
        """A new clone, with all the team's runs."""
        clone = self.clone()
        clone.unskip("pull", *flags)
        return clone

    def git(self, *arguments, stdin=b""):
        command = ["git", "-c", "user.name=host", "-c", "user.email=host@example.org", *map(str, arguments)]
        return subprocess.run(command, cwd=self.origin, input=stdin, capture_output=True, check=True).stdout

    def refs(self):
        return self.git("for-each-ref", "--format=%(refname)", "refs/unskip").decode().split()

    def run_count(self):
        return len([ref for ref in self.refs() if "/runs/" in ref])

    def clear_stale_locks(self):
        """A fault that is meant for unskip also strikes the host's git, which runs on this machine."""
        for lock in self.origin.rglob("*.lock"):
            lock.unlink()

    def wipe(self):
        for ref in self.refs():
            self.git("update-ref", "-d", ref)


class PostgresTeam(Team):
    def __init__(self, folder, database):
        super().__init__(folder)
        self.database = database
        self.remote = database.url()

    def run_count(self):
        if self.database.sql("SELECT to_regclass('unskip.parcel')") == "":
            return 0
        return int(self.database.sql("SELECT count(*) FROM unskip.parcel"))

    def wipe(self):
        self.database.sql("DROP SCHEMA IF EXISTS unskip CASCADE")


def contents(project, *flags):
    """All that a history holds, whatever the order in which it got it."""
    runs = project.json("runs", *flags)["runs"]
    results = project.json_lines("export", "--samples", *flags)
    return [{**run, "number": 0} for run in runs], sorted(str({**result, "run": 0}) for result in results)


def at_once(projects, *arguments):
    processes = [
        subprocess.Popen([UNSKIP, *arguments], cwd=each.path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        for each in projects
    ]
    for process in processes:
        output, _ = process.communicate(timeout=300)
        assert process.returncode == 0, output
