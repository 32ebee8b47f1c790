"""A simulated team, with a real git repository and a CI matrix. It knows what is true of each test.

A test's behaviour is a function of its own file, of the leg, and of the library version that the code pins.
Nothing here asks unskip, or copies its rules.
"""
import dataclasses
import datetime
import json
import os
import random
import subprocess
from typing import NamedTuple

from harness import junit

TESTS = ["add_f16", "add_f32", "mul_f16", "mul_f32", "relu"]
LEGS = ["linux", "windows", "mac"]
NOTES = ["notes/one", "notes/two"]
LIBRARY = "library"
REGISTRY = "unskip.yaml"
FAILURES = ("fail", "retried")


def path_of(test):
    return f"tests/{test}"


def source(change, fails_on=(), needs_library=0, flaky=False):
    """The number of the change makes each edit a new text."""
    return {"change": change, "fails_on": sorted(fails_on), "needs_library": needs_library, "flaky": flaky}


@dataclasses.dataclass(frozen=True)
class Code:
    files: dict
    changes: frozenset  # every edit that went into it, by whatever merge, squash, rebase or amend

    def with_edits(self, edits, changes):
        files = {path: content for path, content in {**self.files, **edits}.items() if content is not None}
        return Code(files, self.changes | changes)

    def edits_since(self, older):
        paths = sorted({*self.files, *older.files})
        return {path: self.files.get(path) for path in paths if self.files.get(path) != older.files.get(path)}

    def last_change_of(self, test):
        return self.files.get(path_of(test), {}).get("change")

    def inputs_of(self, test):
        return self.files.get(path_of(test)), self.files[LIBRARY]


class Commit(NamedTuple):
    id: str
    branch: str
    code: Code
    before: Code
    is_merge: bool = False


@dataclasses.dataclass
class Branch:
    fork: Code
    commits: list


@dataclasses.dataclass
class Run:
    file: str
    flags: list
    code: Code
    commit: Commit  # None for uncommitted changes
    leg: str
    at: datetime.datetime
    outcomes: dict  # a complete run also has "gone"
    is_uploaded: bool = False

    @property
    def tags(self):
        return ["--tag", f"os={self.leg}", "--tag", f"lib=1.{self.code.files[LIBRARY]}"]

    def is_older_than(self, other):
        if self.code.changes == other.code.changes:
            return self.at < other.at
        return self.code.changes < other.code.changes


def covers(entry, test, leg):
    match = entry["match"]
    return test.startswith(match["name"].rstrip("*")) and match.get("os", leg) == leg


class Team:
    """Each step takes its own seed, so a story with steps left out is still a story."""

    def __init__(self, project, seed):
        self.project = project
        self.random = random.Random(seed)
        self.now = datetime.datetime(2025, 1, 1)
        self.legs = LEGS[: self.random.randint(1, len(LEGS))]
        self.log = []
        self.changes_made = 0
        self.reverted = set()  # of changes
        self.branches = {}
        self.runs = []
        self.main = []
        self.code = Code({}, frozenset())  # of the work tree
        files = {LIBRARY: 0, **{note: 0 for note in NOTES}}
        for test in TESTS:
            files[path_of(test)] = self.random.choice([source(0), self.broken_source(), self.broken_source()])
        files[REGISTRY] = {"version": 1, "entries": [self.new_entry(test) for test in TESTS]}
        self.git("init")
        project.write(".git/info/exclude", "/out/\n/.unskip/\n")
        self.edit(files)
        self.commit_on_main()

    # What is true.

    @property
    def entries(self):
        return self.code.files[REGISTRY]["entries"]

    def outcome(self, code, test, leg):
        content = code.files[path_of(test)]
        if content["flaky"]:
            return self.random.choice(["pass", "pass", "fail", "retried"])
        return "fail" if leg in content["fails_on"] or code.files[LIBRARY] < content["needs_library"] else "pass"

    def knowledge_of_leg(self, leg):
        """The uploaded runs whose every change has reached the work tree."""
        uploaded = [run for run in self.runs if run.is_uploaded and run.leg == leg]
        return [run for run in uploaded if run.code.changes <= self.code.changes]

    def known_failure(self, test, leg):
        """A failing run that nothing newer contradicts, or None. Runs of the test as it is now say the most."""
        runs = [run for run in self.knowledge_of_leg(leg) if run.outcomes.get(test, "skip") != "skip"]
        as_now = [run for run in runs if run.code.inputs_of(test) == self.code.inputs_of(test)]
        in_force = [run for run in runs if run.code.last_change_of(test) not in self.reverted]
        runs = as_now or in_force
        for run in runs:
            if run.outcomes[test] in FAILURES and not any(run.is_older_than(other) for other in runs):
                return run
        return None

    def is_superseded(self, run):
        """Whether its leg has since been heard from on a higher version."""
        others = self.knowledge_of_leg(run.leg)
        return any(other.code.files[LIBRARY] > run.code.files[LIBRARY] for other in others)

    def has_wavered(self, test):
        """Whether some leg may have seen it fail on both sides of a pass, or pass and fail on one text."""
        for leg in self.legs:
            runs = [run for run in self.runs if run.leg == leg and test in run.outcomes]
            passes = [run for run in runs if run.outcomes[test] == "pass"]
            failures = [run for run in runs if run.outcomes[test] in FAILURES]
            if any(run.code.files[path_of(test)]["flaky"] for run in failures):
                return True
            if not all(failure.is_older_than(passed) for failure in failures for passed in passes):
                return True
        return False

    # Git.

    def tick(self):
        self.now += datetime.timedelta(minutes=10)
        return self.now.isoformat() + "Z"

    def git(self, *arguments):
        date = self.tick()
        settings = ["user.name=team", "user.email=team@example.org", "init.defaultBranch=main", "maintenance.auto=0"]
        done = subprocess.run(
            ["git", *(word for setting in settings for word in ("-c", setting)), *arguments],
            cwd=self.project.path,
            env={**os.environ, "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date},
            text=True,
            capture_output=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        self.log.append("git " + " ".join(arguments))

    def record_commit(self, branch, before, is_merge=False):
        for path, content in self.code.files.items():
            assert json.loads(self.project.read(path)) == content
        commit_id = self.project.read(f".git/refs/heads/{branch}").strip()
        self.log.append(f"  gives {commit_id[:7]} on {branch}")
        return Commit(commit_id, branch, self.code, before, is_merge)

    def edit(self, edits):
        self.changes_made += 1
        self.code = self.code.with_edits(edits, {self.changes_made})
        for path, content in edits.items():
            self.log.append(f"edit {path}: {content}")
            if content is None:
                (self.project.path / path).unlink()
            else:
                self.project.write(path, json.dumps(content, indent=1) + "\n")
        # A run records only the changes to files that git tracks.
        self.git("add", "--all")

    def commit_on_main(self):
        before = self.main[-1].code if self.main else self.code
        self.git("commit", "--allow-empty", "-m", "work")
        self.main.append(self.record_commit("main", before))

    def clean_up(self):
        """Commits or throws away what is uncommitted."""
        if self.code is self.main[-1].code:
            return
        if self.random.random() < 0.5:
            self.commit_on_main()
        else:
            self.git("reset", "--hard")
            self.code = self.main[-1].code

    # Edits.

    def broken_source(self):
        change = self.changes_made + 1
        kind = self.random.choice(["everywhere", "everywhere", "one leg", "one leg", "library", "flaky"])
        if kind == "everywhere":
            return source(change, fails_on=self.legs)
        if kind == "one leg":
            return source(change, fails_on=[self.random.choice(self.legs)])
        if kind == "library":
            return source(change, needs_library=self.code.files.get(LIBRARY, 0) + 1)
        return source(change, flaky=True)

    def new_entry(self, test):
        match = self.random.choice(
            [{"name": test}, {"name": test}, {"name": test[:3] + "*"}, {"name": test, "os": self.legs[-1]}]
        )
        return {"expect": self.random.choice(["xfail", "xfail", "xfail", "skip"]), "match": match, "reason": "known"}

    def edit_something(self):
        change = self.changes_made + 1
        path = path_of(self.random.choice(TESTS))
        kind = self.random.choices(["fix", "break", "delete", "note"], [5, 4, 1, 2])[0]
        edits = {}
        if kind == "fix":
            edits[path] = source(change)
        elif kind == "break":
            edits[path] = self.broken_source()
        elif kind == "delete" and path in self.code.files and path != path_of(TESTS[0]):
            edits[path] = None
        if not edits or self.random.random() < 0.3:
            edits[self.random.choice(NOTES)] = change
        self.edit(edits)

    # CI.

    def run_tests(self, commit, leg, is_thorough=False):
        """A thorough run is complete, lifted and uploaded at once."""
        code = commit.code if commit else self.code
        is_lifted = is_thorough or self.random.random() < 0.6
        is_complete = is_thorough or self.random.random() < 0.8
        skips = [entry for entry in code.files[REGISTRY]["entries"] if entry["expect"] == "skip" and not is_lifted]
        outcomes = {}
        for test in TESTS if is_complete else [TESTS[0], *self.random.sample(TESTS[1:], 2)]:
            if path_of(test) in code.files:
                is_skipped = any(covers(entry, test, leg) for entry in skips)
                outcomes[test] = "skip" if is_skipped else self.outcome(code, test, leg)
        file = self.project.write(f"out/{len(self.runs)}.xml", junit(outcomes, f'timestamp="{self.tick()}"'))
        flags = ["--lifted"] if is_lifted else []
        if is_complete:
            flags.append("--complete")
            outcomes = {test: outcomes.get(test, "gone") for test in TESTS}
        if commit:
            flags += ["--commit", commit.id, "--branch", commit.branch]
        run = Run(file, flags, code, commit, leg, self.now, outcomes)
        self.runs.append(run)
        self.log.append(f"{file} on {commit.id[:7] if commit else 'the work tree'}, {leg}: {outcomes}")
        if is_thorough or not commit or self.random.random() < 0.9:
            self.upload(run)

    def upload(self, run, *flags):
        self.log.append(" ".join(["unskip ingest", *run.tags, *run.flags, *flags, run.file]))
        self.project.unskip("ingest", *run.tags, *run.flags, *flags, run.file)
        # Uncommitted changes can be read only now, so such a run keeps a history of its own to be merged.
        if not run.commit and not run.is_uploaded:
            self.project.unskip("ingest", "--db", run.file + ".db", *run.tags, *run.flags, run.file)
        run.is_uploaded = True

    def maybe_run_ci(self, commit):
        for leg in self.legs:
            if self.random.random() < 0.7:
                self.run_tests(commit, leg)

    # Steps.

    def push(self):
        self.clean_up()
        self.edit_something()
        self.commit_on_main()
        self.maybe_run_ci(self.main[-1])

    def nightly(self):
        for _ in range(self.random.randint(1, 3)):
            for leg in self.legs:
                self.run_tests(self.main[-1], leg)

    def try_uncommitted(self):
        self.edit_something()
        for _ in range(self.random.randint(1, 3)):
            self.run_tests(None, self.random.choice(self.legs))

    def amend(self):
        self.clean_up()
        if len(self.main) == 1 or any(branch.fork is self.code for branch in self.branches.values()):
            return
        old = self.main.pop()
        self.edit_something()
        self.git("commit", "--amend", "--allow-empty", "--no-edit")
        self.main.append(self.record_commit("main", old.before, old.is_merge))
        self.maybe_run_ci(self.main[-1])

    def revert(self):
        self.clean_up()
        commit = self.random.choice(self.main[-3:])
        edits = commit.code.edits_since(commit.before)
        is_intact = all(self.code.files.get(path) == content for path, content in edits.items())
        if not edits or not is_intact or LIBRARY in edits:
            return
        before = self.code
        undone = commit.before.edits_since(commit.code)
        self.reverted |= commit.code.changes - commit.before.changes
        self.reverted -= {commit.before.last_change_of(test) for test in TESTS if path_of(test) in undone}
        if self.random.random() < 0.3:
            self.edit(undone)
            self.commit_on_main()
        else:
            self.git("revert", "--no-edit", *(["--mainline=1"] if commit.is_merge else []), commit.id)
            self.changes_made += 1
            self.code = before.with_edits(undone, {self.changes_made})
            self.main.append(self.record_commit("main", before))
        if self.random.random() < 0.5:
            self.maybe_run_ci(self.main[-1])

    def work_on_branch(self):
        self.clean_up()
        if self.branches and self.random.random() < 0.6:
            name = self.random.choice(sorted(self.branches))
            self.git("switch", name)
            self.code = self.branches[name].commits[-1].code
        else:
            name = f"topic-{self.changes_made}"
            self.git("switch", "--create", name)
            self.branches[name] = Branch(self.code, [])
        for _ in range(self.random.randint(1, 2)):
            before = self.code
            self.edit_something()
            self.git("commit", "-m", "topic")
            self.branches[name].commits.append(self.record_commit(name, before))
            self.maybe_run_ci(self.branches[name].commits[-1])
        self.git("switch", "main")
        self.code = self.main[-1].code

    def finish_branch(self):
        self.clean_up()
        if not self.branches:
            return
        name = self.random.choice(sorted(self.branches))
        branch = self.branches.pop(name)
        touched = {path for commit in branch.commits for path in commit.code.edits_since(commit.before)}
        way = self.random.choice(["merge", "squash", "rebase", "merge", "squash", "rebase", "abandon"])
        if way != "abandon" and touched.isdisjoint(self.code.edits_since(branch.fork)):
            self.land(name, branch, way)
        self.git("branch", "-D", name)

    def land(self, name, branch, way):
        # Without a run of its last commit, nothing could show that a squash came from this branch.
        if not any(run.commit is branch.commits[-1] and run.is_uploaded for run in self.runs):
            self.run_tests(branch.commits[-1], self.legs[0], is_thorough=True)
        if way == "rebase":
            for commit in branch.commits:
                before = self.code
                self.git("cherry-pick", commit.id)
                self.code = before.with_edits(commit.code.edits_since(commit.before), commit.code.changes)
                self.main.append(self.record_commit("main", before))
        else:
            before = self.code
            tip = branch.commits[-1].code
            self.git("merge", *(["--squash"] if way == "squash" else ["--no-ff", "--no-commit"]), name)
            self.git("commit", "--allow-empty", "-m", way)
            self.code = before.with_edits(tip.edits_since(branch.fork), tip.changes)
            self.main.append(self.record_commit("main", before, is_merge=way == "merge"))
        if self.random.random() < 0.5:
            self.maybe_run_ci(self.main[-1])

    def upgrade(self):
        self.clean_up()
        self.edit({LIBRARY: self.code.files[LIBRARY] + 1})
        self.commit_on_main()
        self.maybe_run_ci(self.main[-1])

    def change_entries(self):
        self.clean_up()
        entries = list(self.entries)
        if len(entries) > 1 and self.random.random() < 0.5:
            entries.remove(self.random.choice(entries))
        else:
            entries.append(self.new_entry(self.random.choice(TESTS)))
        self.edit({REGISTRY: {"version": 1, "entries": entries}})
        self.commit_on_main()

    def retry_failed_job(self):
        failed = [run for run in self.runs if run.commit and set(run.outcomes.values()) & set(FAILURES)]
        if failed:
            self.run_tests(failed[-1].commit, failed[-1].leg)

    def rerun_old_workflow(self):
        commit = self.random.choice(self.main)
        for _ in range(self.random.randint(1, 3)):
            self.maybe_run_ci(commit)

    def upload_late(self):
        for run in self.runs:
            if not run.is_uploaded:
                self.upload(run)

    def upload_again(self):
        uploaded = [run for run in self.runs if run.is_uploaded and run.commit]
        if uploaded:
            self.upload(self.random.choice(uploaded))

    def take(self, step, seed):
        self.random = random.Random(seed)
        self.log.append(f"# {step}")
        getattr(self, step)()

    # A happy end.

    def fix_everything(self):
        self.clean_up()
        self.upload_late()
        self.edit({path_of(test): source(self.changes_made + 1) for test in TESTS})
        self.commit_on_main()

    def run_every_leg(self, times):
        for _ in range(times):
            for leg in self.legs:
                self.run_tests(self.main[-1], leg, is_thorough=True)

    def outwait_old_versions(self):
        """A version that ran beside a newer one is a leg of its own, until it has been silent for a month."""
        for old in self.runs:
            newer = [run for run in self.runs if run.code.files[LIBRARY] > old.code.files[LIBRARY]]
            if not all(old.is_older_than(run) and old.at < run.at for run in newer):
                self.now += datetime.timedelta(days=31)
                return


STEP_WEIGHTS = {
    "push": 5,
    "nightly": 5,
    "try_uncommitted": 2,
    "amend": 2,
    "revert": 3,
    "work_on_branch": 4,
    "finish_branch": 4,
    "upgrade": 1,
    "change_entries": 1,
    "retry_failed_job": 1,
    "rerun_old_workflow": 2,
    "upload_late": 1,
    "upload_again": 1,
}


def make_story(seed, length):
    """Pairs of a step and its seed."""
    chance = random.Random(seed)
    steps = chance.choices(list(STEP_WEIGHTS), list(STEP_WEIGHTS.values()), k=length)
    return [(step, chance.randrange(10**6)) for step in ["nightly", *steps]]
