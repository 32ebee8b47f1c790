-- What a run tested, and when, so that evidence can be ordered by ancestry and told from its repeats.

-- The entries that were in place for some runs, as src/model/history/entry_set.h describes them.
CREATE TABLE entry_set (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    entries BLOB NOT NULL
);

ALTER TABLE run ADD COLUMN last_at INTEGER NOT NULL DEFAULT 0;        -- `at` is that of its oldest file
ALTER TABLE run ADD COLUMN is_ahead INTEGER NOT NULL DEFAULT 0;       -- it was dated after it was stored
ALTER TABLE run ADD COLUMN committed_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN tree TEXT;                                 -- with the uncommitted changes
ALTER TABLE run ADD COLUMN changes TEXT;                              -- JSON: those, as pairs of path and blob
ALTER TABLE run ADD COLUMN packages TEXT;                             -- a digest of those that were installed
ALTER TABLE run ADD COLUMN entry_set INTEGER REFERENCES entry_set;
ALTER TABLE run ADD COLUMN may_have_stopped_early INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN counts TEXT;                               -- JSON: its tests by outcome; unskip fills it

UPDATE run SET last_at = min(at, stored_at), is_ahead = at > stored_at + 5000000;

ALTER TABLE run_file ADD COLUMN content TEXT;                         -- a digest of its bytes alone
ALTER TABLE run_file ADD COLUMN written_at INTEGER NOT NULL DEFAULT 0;

-- For finding one test's results in each run.
CREATE INDEX result_block_by_test ON result_block (run, first_test, position);

-- Counts the changes to results that were already stored, so that a reader can tell that its runs are whole.
INSERT INTO setting VALUES ('rewrites', '0');
