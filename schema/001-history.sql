-- The history. Tables (singular names) are private and may change in a later migration;
-- the views (plural names) are a contract, described in docs/history.md.

CREATE TABLE setting (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- Names repeat in every run, so results hold numbers. There is no index on names: an ingest
-- reads this table once, and a UNIQUE index would double the time of a first run.
CREATE TABLE suite (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
);

CREATE TABLE test (
    id INTEGER PRIMARY KEY,
    suite INTEGER NOT NULL REFERENCES suite,
    name TEXT NOT NULL,
    address TEXT,  -- what the runner calls it, for re-running
    derived TEXT   -- JSON facets from rules and catalogs; only the views read it
);

CREATE TABLE facet_set (
    id INTEGER PRIMARY KEY,
    json TEXT NOT NULL UNIQUE  -- an object of strings, or of arrays for several values
);

-- Failure texts outweigh everything else, so each is capped and kept once.
CREATE TABLE failure (
    id INTEGER PRIMARY KEY,
    digest INTEGER NOT NULL UNIQUE,
    message TEXT NOT NULL,
    text TEXT NOT NULL
);

CREATE TABLE run (
    id INTEGER PRIMARY KEY,
    name TEXT,
    kind TEXT NOT NULL,            -- results, list or verify
    config TEXT NOT NULL,
    tags TEXT NOT NULL,            -- JSON, without config
    shared_keys TEXT NOT NULL,     -- JSON; its keys are properties that describe the run, not a test
    at INTEGER NOT NULL,           -- microseconds since 1970; orders the runs
    stored_at INTEGER NOT NULL,    -- breaks ties, and survives a merge
    commit_id TEXT,
    branch TEXT,
    dirty INTEGER NOT NULL,
    lifted INTEGER NOT NULL,
    claimed_complete INTEGER NOT NULL,
    trimmed INTEGER NOT NULL,      -- gc removed results; a run with none left stays, so that it is not ingested again
    broken TEXT,                   -- why
    partial TEXT,                  -- why its files cannot list every test
    shard_count INTEGER NOT NULL
);

CREATE TABLE run_file (
    run INTEGER NOT NULL REFERENCES run,
    fingerprint TEXT NOT NULL,     -- of the bytes and the flags
    name TEXT NOT NULL,
    shard INTEGER NOT NULL,
    PRIMARY KEY (run, fingerprint)
) WITHOUT ROWID;

-- A run's results, sorted by test, up to 256 to a row: a row each would take most of the time of an ingest,
-- and of every load. A test has more results for its samples, and for repeats with other properties.
-- Each blob holds `count` decimal numbers of one width, which plain SQL can take apart; an empty one is zeros.
CREATE TABLE result_block (
    run INTEGER NOT NULL REFERENCES run,
    position INTEGER NOT NULL,     -- of its first result in the run
    count INTEGER NOT NULL,
    first_test INTEGER NOT NULL,
    tests BLOB NOT NULL,           -- less first_test
    states BLOB NOT NULL,          -- outcome + 8 * marks
    facets BLOB NOT NULL,          -- a facet_set, or 0
    failures BLOB NOT NULL,        -- a failure, or 0
    times BLOB NOT NULL,           -- microseconds + 1, or 0
    PRIMARY KEY (run, position)
);

CREATE TABLE block_place (n INTEGER PRIMARY KEY);
WITH RECURSIVE counter (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counter WHERE n < 255)
INSERT INTO block_place SELECT n FROM counter;

-- Outcomes: 0 listed, 1 skip, 2 pass, 3 xpass, 4 xfail, 5 fail, 6 error.
-- Bits of marks: 1 sample, 2 mixed, 4 doubtful, 8 no text, 16 from samples, 32 crash.
CREATE VIEW result AS
SELECT run,
       first_test + ifnull(CAST(substr(tests, n * length(tests) / count + 1, length(tests) / count) AS INTEGER), 0) AS test,
       ifnull(CAST(substr(states, n * length(states) / count + 1, length(states) / count) AS INTEGER), 0) % 8 AS outcome,
       ifnull(CAST(substr(states, n * length(states) / count + 1, length(states) / count) AS INTEGER), 0) / 8 AS marks,
       nullif(ifnull(CAST(substr(times, n * length(times) / count + 1, length(times) / count) AS INTEGER), 0), 0) - 1 AS microseconds,
       nullif(ifnull(CAST(substr(facets, n * length(facets) / count + 1, length(facets) / count) AS INTEGER), 0), 0) AS facets,
       nullif(ifnull(CAST(substr(failures, n * length(failures) / count + 1, length(failures) / count) AS INTEGER), 0), 0) AS failure
FROM result_block CROSS JOIN block_place ON n < count;
