-- What this history knows a remote to hold, so that no run is pushed or pulled twice.

-- The files of each run that was pushed or pulled. A run can grow here after that, so files are what is compared.
CREATE TABLE shared_file (
    parcel TEXT NOT NULL,          -- the run's name on the remote
    remote TEXT NOT NULL,          -- its address, without secrets
    fingerprint TEXT NOT NULL,
    claims INTEGER NOT NULL,       -- bits: 1 complete, 2 lifted, 4 broken
    PRIMARY KEY (parcel, remote, fingerprint)
) WITHOUT ROWID;

-- The runs of which a pull took only some tests' results; see src/model/history/unpulled.h. Their `counts` are whole.
CREATE TABLE unpulled (
    run INTEGER PRIMARY KEY REFERENCES run,
    doubts_passes INTEGER NOT NULL,
    lacks_outcomes INTEGER NOT NULL,
    tests BLOB NOT NULL,           -- a bit for each test
    words BLOB NOT NULL            -- three sets: files, keys of results, keys of samples
);
