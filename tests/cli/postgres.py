"""A PostgreSQL server of the tests' own. It listens only on a socket in its temporary folder."""
import contextlib
import itertools
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

PROGRAMS = max(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name), default=Path())
# The server refuses to run as root.
ACCOUNT = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}
ADMIN = "admin"


class Server:
    def __init__(self, **settings):
        # A socket's path must be short, and the server's account cannot enter pytest's folders.
        self.folder = Path(tempfile.mkdtemp(prefix="unskip-postgres-"))
        self.log = self.folder / "log"
        self.numbers = itertools.count(1)
        if ACCOUNT:
            shutil.chown(self.folder, ACCOUNT["user"])
        self.run("initdb", "--no-sync", "--auth=trust", f"--username={ADMIN}", "--encoding=UTF8", "--locale=C")
        settings = {"listen_addresses": "", "unix_socket_directories": self.folder, "port": 5432, **settings}
        with open(self.folder / "data/postgresql.conf", "a") as file:
            file.writelines(f"{key} = '{value}'\n" for key, value in settings.items())
        rules = self.folder / "data/pg_hba.conf"
        rules.write_text("local all guarded scram-sha-256\nlocal all all trust\n")
        self.start()

    def run(self, program, *arguments):
        command = [PROGRAMS / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **ACCOUNT)

    def start(self):
        self.run("pg_ctl", "start", "--wait", "--log", self.log)

    def crash(self):
        self.run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def remove(self):
        self.crash()
        shutil.rmtree(self.folder)

    def new_database(self, options=""):
        """It replaces the last one, whose files are quickest to delete before they have reached the disk."""
        number = next(self.numbers)
        script = f"DROP DATABASE IF EXISTS team{number - 1} (FORCE); CREATE DATABASE team{number} {options}"
        Database(self, "postgres").sql(script)
        return Database(self, f"team{number}")


class Database:
    def __init__(self, server, name):
        self.server = server
        self.name = name

    def url(self, login=ADMIN):
        return f"postgresql://{login}@/{self.name}?host={self.server.folder}&port=5432"

    def psql(self, login=ADMIN):
        return [PROGRAMS / "psql", "-XqAt", "--set=ON_ERROR_STOP=1", self.url(login) + "&client_encoding=UTF8"]

    def sql(self, script, login=ADMIN):
        done = subprocess.run(self.psql(login), input=script, text=True, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def rows(self, query, login=ADMIN):
        return json.loads(self.sql(f"SELECT coalesce(json_agg(found), '[]') FROM ({query}) AS found", login))

    @contextlib.contextmanager
    def locked(self, table):
        """Holds up whoever needs the table."""
        with subprocess.Popen(self.psql(), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
            holder.stdin.write(f"BEGIN; LOCK TABLE {table}; SELECT 'locked';\n")
            holder.stdin.flush()
            assert holder.stdout.readline() == "locked\n"
            yield

    def await_waiter(self):
        self.sql(
            """SET statement_timeout = '120s';
            DO $$ BEGIN
                WHILE NOT EXISTS (SELECT FROM pg_locks WHERE NOT granted) LOOP PERFORM pg_sleep(0.01); END LOOP;
            END $$"""
        )
