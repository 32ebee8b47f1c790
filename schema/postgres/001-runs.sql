-- A team's runs. Tables and views with singular names are private, and may change in a later migration.
-- Those with plural names are a contract, described in docs/sharing.md.

DO $$
BEGIN
    IF current_setting('server_encoding') NOT IN ('UTF8', 'SQL_ASCII') THEN
        RAISE 'the database has the encoding %, and unskip needs UTF8', current_setting('server_encoding');
    END IF;
    -- IF NOT EXISTS would need the right to create a schema, even where an administrator has made this one.
    IF NOT EXISTS (SELECT FROM pg_catalog.pg_namespace WHERE nspname = 'unskip') THEN
        CREATE SCHEMA unskip;
    END IF;
END $$;

CREATE TABLE unskip.migration (version integer PRIMARY KEY);

-- One for each registry. Whoever writes its runs locks this row first, so writers take turns and cannot deadlock.
CREATE TABLE unskip.scope (
    name text PRIMARY KEY,
    was_trimmed boolean NOT NULL DEFAULT false
);

-- Rows are never deleted, and only `rules` and `derived` change. A test has a row for each address that it has had.
CREATE TABLE unskip.test (
    number integer PRIMARY KEY,
    key uuid NOT NULL UNIQUE,      -- a digest of the scope, the suite, the name and the address
    suite text NOT NULL,
    name text NOT NULL,
    address text NOT NULL,         -- or empty
    exact bytea,                   -- those three, each with a zero byte, if one of them is not UTF-8
    rules text NOT NULL,           -- a digest of the rules and catalogs that gave `derived`
    derived jsonb                  -- only the views read it
);

-- What one push sent of one run. A run has several if it has shards, or was pushed again after a correction.
CREATE TABLE unskip.parcel (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope text NOT NULL REFERENCES unskip.scope,
    name text NOT NULL,
    header bytea NOT NULL,         -- run.json, entries and masks, as in docs/remote-format.md
    entries bytea NOT NULL,
    masks bytea NOT NULL,
    outline bytea NOT NULL,        -- see src/remote/postgres/run_outline.h

    -- The rest repeats the header, for the views.
    joins bigint,                  -- the run of an earlier parcel
    run bigint GENERATED ALWAYS AS (coalesce(joins, id)) STORED,
    fingerprints text[] NOT NULL,
    run_name text,
    kind text NOT NULL,
    config text NOT NULL,
    tags jsonb NOT NULL,
    first_at bigint NOT NULL,      -- microseconds since 1970
    commit_id text,
    branch text,
    tree text NOT NULL,
    dirty boolean NOT NULL,
    lifted boolean NOT NULL,
    broken text,
    shards integer NOT NULL,
    UNIQUE (scope, name)
);

CREATE INDEX ON unskip.parcel (run);
CREATE INDEX ON unskip.parcel USING hash (run_name);
CREATE INDEX ON unskip.parcel USING gin (fingerprints);

-- Results, sorted by test, some thousands to a row: a row each would be ten times as large, and as slow to load.
-- A result's samples follow it.
CREATE TABLE unskip.block (
    parcel bigint NOT NULL REFERENCES unskip.parcel ON DELETE CASCADE,
    position integer NOT NULL,     -- of its first result in the parcel
    count integer NOT NULL,
    first_test integer NOT NULL,
    last_test integer NOT NULL,
    tests integer[] NOT NULL,
    states smallint[] NOT NULL,    -- outcome + 8 * marks
    facets integer[] NOT NULL,     -- a facet_set of the parcel, or 0
    failures integer[] NOT NULL,   -- a failure of the parcel, or 0
    times bigint[] NOT NULL,       -- microseconds + 1, or 0
    PRIMARY KEY (parcel, position),
    CHECK (first_test BETWEEN 1 AND last_test)
);

-- These two are not shared between parcels, so deleting a parcel deletes its texts. They have no foreign key,
-- whose check would take as long as the rest of a push.
CREATE TABLE unskip.facet_set (
    parcel bigint NOT NULL,
    number integer NOT NULL,
    json text NOT NULL,            -- jsonb would reorder the keys
    exact bytea,                   -- the same with a zero byte, if it is not UTF-8
    PRIMARY KEY (parcel, number)
);

CREATE TABLE unskip.failure (
    parcel bigint NOT NULL,
    number integer NOT NULL,
    message text NOT NULL,
    text text NOT NULL,
    PRIMARY KEY (parcel, number)
);

CREATE FUNCTION unskip.delete_texts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM unskip.facet_set WHERE parcel = OLD.id;
    DELETE FROM unskip.failure WHERE parcel = OLD.id;
    RETURN NULL;
END $$;

CREATE TRIGGER delete_texts AFTER DELETE ON unskip.parcel FOR EACH ROW EXECUTE FUNCTION unskip.delete_texts();
