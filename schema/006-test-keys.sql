-- An index from digests of names to tests, so that an ingest need not read every stored name.

-- It has either all the tests or none. unskip fills it whenever it is empty, so it is safe to empty.
CREATE TABLE test_key_block (
    id INTEGER PRIMARY KEY,        -- the block has the 250 tests from 250 * id on
    keys BLOB NOT NULL             -- a key for each, as src/store/test_key.h describes it
);
