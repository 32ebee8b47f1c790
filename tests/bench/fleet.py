"""A PostgreSQL server with a fleet's runs, and the costs of using it."""
import hashlib
import json
import os
import statistics
from pathlib import Path

from measure import REPEATS, Cost, run_once
from parcels import digest
from postgres import Database, Server

HOUR = 3_600_000_000
SAME_COLUMNS = "scope, entries, masks, kind, config, tags, commit_id, branch, tree, dirty, lifted, shards"
COPIED_TABLES = {
    "block": "position, count, first_test, last_test, tests, states, facets, failures, times",
    "facet_set": "number, json, exact",
    "failure": "number, message, text",
}


def start_server():
    return Server(fsync="off", autovacuum="off", max_wal_size="4GB")


def server_seconds(server):
    """The CPU time of the sessions that have ended. The query gives the last one time to."""
    Database(server, "postgres").sql("SELECT pg_sleep(0.1)")
    process = (server.folder / "data/postmaster.pid").read_text().split()[0]
    children_user, children_system = Path(f"/proc/{process}/stat").read_text().split()[15:17]
    return (int(children_user) + int(children_system)) / os.sysconf("SC_CLK_TCK")


def cost_with_server(server, job):
    """The command's cost, and the CPU time that the server spent on it."""
    job.prepare()
    before = server_seconds(server)
    cost = run_once(job.command, job.folder)
    return cost, server_seconds(server) - before


def median_with_server(server, job):
    costs, seconds = zip(*(cost_with_server(server, job) for _ in range(REPEATS)))
    return Cost(*map(statistics.median, zip(*costs))), statistics.median(seconds)


def clone_parcel(header, outline, hours):
    """SQL that adds the first parcel again, as a run of other files some hours later."""
    header = json.loads(header)
    (file,) = header["files"]
    header["first_at"] += hours * HOUR
    header["last_at"] += hours * HOUR
    header["stored_at"] += hours
    file["written_at"] += hours * HOUR
    file["fingerprint"] = file["content"] = hashlib.sha256(str(hours).encode()).hexdigest()[:32]
    content = json.dumps(header).encode()
    name = f"{header['stored_at']:016}-{digest(content)}"
    body = outline.split(b"\0", 1)[1]
    outline = digest(name.encode() + b"\0" + body).encode() + b"\0" + body
    own = f"'{name}', '\\x{content.hex()}', '\\x{outline.hex()}', '{{{file['fingerprint']}}}', {header['first_at']}"
    return (
        f"INSERT INTO unskip.parcel (name, header, outline, fingerprints, first_at, {SAME_COLUMNS})"
        f" SELECT {own}, {SAME_COLUMNS} FROM unskip.parcel WHERE id = 1;"
    )


def multiply_run(database, runs):
    """The database has one run. Copying its rows in SQL is far quicker than ingesting and pushing so many."""
    (first,) = database.rows(
        "SELECT encode(header, 'hex') AS header, encode(outline, 'hex') AS outline FROM unskip.parcel"
    )
    header, outline = bytes.fromhex(first["header"]), bytes.fromhex(first["outline"])
    database.sql("\n".join(clone_parcel(header, outline, hours) for hours in range(1, runs)))
    for table, columns in COPIED_TABLES.items():
        database.sql(
            f"INSERT INTO unskip.{table} SELECT copy.id, {columns}"
            f" FROM (SELECT id FROM unskip.parcel WHERE id > 1 ORDER BY id) AS copy,"
            f" LATERAL (SELECT * FROM unskip.{table} WHERE parcel = 1 AND copy.id > 1 OFFSET 0) AS original"
        )
    database.sql("ANALYZE")


def table_bytes(database, table):
    return int(database.sql(f"SELECT pg_total_relation_size('unskip.{table}')"))
