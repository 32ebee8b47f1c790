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
    address TEXT,                         -- what the runner calls it, for re-running
    derived INTEGER REFERENCES facet_set  -- from rules and catalogs; only the views read it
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

-- Keyed by run first, so an ingest appends and costs the same however long the history is.
CREATE TABLE result (
    run INTEGER NOT NULL REFERENCES run,
    test INTEGER NOT NULL REFERENCES test,
    position INTEGER NOT NULL,     -- a test has more rows for its samples, and for repeats with other properties
    outcome INTEGER NOT NULL,      -- 0 listed, 1 skip, 2 pass, 3 xpass, 4 xfail, 5 fail, 6 error
    marks INTEGER NOT NULL,        -- bits: 1 sample, 2 mixed, 4 doubtful, 8 no text, 16 from samples, 32 crash
    microseconds INTEGER,
    facets INTEGER REFERENCES facet_set,
    failure INTEGER REFERENCES failure,
    PRIMARY KEY (run, test, position)
) WITHOUT ROWID;
