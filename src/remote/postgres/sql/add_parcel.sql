-- Adds a parcel, and gives its id; no row if it is there already.
-- $1 scope, $2 name, $3 header, $4 entries, $5 outline, $6 the header as UTF-8, $7 the tags that are labels,
-- $8 masks.
WITH new AS (
    SELECT *, ARRAY(SELECT file ->> 'fingerprint' FROM jsonb_array_elements(files) AS file) AS fingerprints
    FROM jsonb_to_record($6::jsonb) AS header (
        name text, kind text, config text, tags jsonb, first_at bigint, commit text, branch text, tree text,
        dirty boolean, lifted boolean, broken text, shards integer, files jsonb)
), labels AS (
    SELECT ARRAY(SELECT jsonb_array_elements_text($7::jsonb)) AS keys
)
INSERT INTO unskip.parcel (scope, name, header, entries, masks, outline, joins, fingerprints, run_name, kind, config,
                           tags, first_at, commit_id, branch, tree, dirty, lifted, broken, shards)
SELECT $1::text, $2::text, $3::bytea, $4::bytea, $8::bytea, $5::bytea,
       -- As src/ops/share/join.c finds the run that a part belongs to. OFFSET 0 keeps the search on its index.
       coalesce(
           (SELECT min(run) FROM (SELECT * FROM unskip.parcel WHERE fingerprints @> new.fingerprints OFFSET 0) AS old
            WHERE old.scope = $1::text),
           (SELECT min(run) FROM (SELECT * FROM unskip.parcel
                                  WHERE fingerprints && new.fingerprints OR run_name = new.name OFFSET 0) AS old
            WHERE old.scope = $1::text
              AND (old.config, old.kind, old.lifted) = (new.config, new.kind, new.lifted)
              AND old.tags - labels.keys = new.tags - labels.keys
              AND coalesce(old.commit_id = new.commit, true)
              AND (old.tree = new.tree OR NOT old.dirty OR NOT new.dirty)
              AND (old.shards = new.shards OR 0 IN (old.shards, new.shards)))),
       fingerprints, name, kind, config, tags, first_at, commit, branch, tree, dirty, lifted, broken, shards
FROM new, labels
ON CONFLICT (scope, name) DO NOTHING
RETURNING id
