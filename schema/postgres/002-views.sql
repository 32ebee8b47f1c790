-- The views for dashboards. They have the columns of those in schema/002-views.sql.

CREATE VIEW unskip.runs AS
SELECT run,
       run_name,
       kind,
       to_timestamp(min(first_at) / 1000000) AS run_at,
       config,
       (array_agg(tags ORDER BY name))[1] AS tags,
       min(commit_id) AS commit_id,
       min(branch) AS branch,
       bool_or(dirty) AS dirty,
       bool_or(lifted) AS lifted,
       min(broken) AS broken
FROM unskip.parcel
GROUP BY run, run_name, kind, config;

CREATE VIEW unskip.run_scopes AS
SELECT DISTINCT run, scope FROM unskip.parcel;

-- A facet is a string, or an array of them.
CREATE FUNCTION unskip.values_of(facet jsonb) RETURNS SETOF text LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 1 AS $$
    SELECT jsonb_array_elements_text(CASE jsonb_typeof(facet) WHEN 'array' THEN facet ELSE jsonb_build_array(facet) END)
$$;

-- Of the parcels that repeat a result, the one with the highest outcome has rank 1. A sample is repeated only
-- by one with the same outcome.
CREATE VIEW unskip.result_detail AS
SELECT runs.run, run_name, run_at, config, lifted,
       CASE suite WHEN '' THEN result.name ELSE suite || '::' || result.name END AS test,
       suite,
       result.name,
       is_sample,
       (ARRAY['listed', 'skip', 'pass', 'xpass', 'xfail', 'fail', 'error'])[outcome + 1] AS outcome,
       (nullif(stored_time, 0) - 1) / 1e6::double precision AS duration,
       failure.message,
       failure.text,
       tags || coalesce(derived, '{}') || coalesce(own::jsonb, '{}') AS facets
FROM unskip.runs
CROSS JOIN LATERAL (
    SELECT item.*, test.suite, test.name, test.derived, facet_set.json AS own,
           rank() OVER (PARTITION BY test.name COLLATE "C", test.suite COLLATE "C", test.exact,
                                     facet_set.json COLLATE "C", CASE WHEN is_sample THEN outcome END
                        ORDER BY outcome DESC, item.parcel) AS rank
    FROM (SELECT parcel, test, state % 8 AS outcome, state / 8 % 2 = 1 AS is_sample, facets, failure, stored_time
          FROM (SELECT block.parcel, unnest(tests) AS test, unnest(states) AS state, unnest(facets) AS facets,
                       unnest(failures) AS failure, unnest(times) AS stored_time
                FROM unskip.parcel JOIN unskip.block ON block.parcel = parcel.id
                WHERE parcel.run = runs.run) AS unpacked) AS item
    JOIN unskip.test ON test.number = item.test
    LEFT JOIN unskip.facet_set ON facet_set.parcel = item.parcel AND facet_set.number = item.facets
) AS result
LEFT JOIN unskip.failure ON failure.parcel = result.parcel AND failure.number = result.failure
WHERE rank = 1;

CREATE VIEW unskip.results AS
SELECT run, run_name, run_at, config, lifted, test, suite, name, outcome, duration,
       (SELECT string_agg(value, ',') FROM unskip.values_of(facets -> 'op') AS value) AS op,
       (SELECT string_agg(value, ',') FROM unskip.values_of(facets -> 'dtype') AS value) AS dtype,
       (SELECT substring(value FROM '^[0-9]{1,18}')::bigint FROM unskip.values_of(facets -> 'opset') AS value
        WHERE value ~ '^[0-9]' LIMIT 1) AS opset,
       message, text, facets
FROM unskip.result_detail
WHERE NOT is_sample;

CREATE VIEW unskip.samples AS
SELECT run, run_name, run_at, config, lifted, test, suite, name, outcome, duration, message, text, facets
FROM unskip.result_detail
WHERE is_sample;

CREATE VIEW unskip.result_facets AS
SELECT run, config, test, outcome, member.key AS facet, each.value
FROM unskip.result_detail,
     jsonb_each(facets) AS member,
     unskip.values_of(member.value) AS each (value)
WHERE NOT is_sample;
