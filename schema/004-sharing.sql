-- What this history knows a remote to hold, so that no run is pushed or pulled twice.

-- The files of each run that was pushed or pulled. A run can grow here after that, so files are what is compared.
CREATE TABLE shared_file (
    parcel TEXT NOT NULL,          -- the run's name on the remote
    remote TEXT NOT NULL,          -- its address, without secrets
    fingerprint TEXT NOT NULL,
    claims INTEGER NOT NULL,       -- bits: 1 complete, 2 lifted, 4 broken
    PRIMARY KEY (parcel, remote, fingerprint)
) WITHOUT ROWID;
