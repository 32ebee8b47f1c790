-- The views for people with plain sqlite3. Their names and columns are a contract (docs/history.md).

CREATE VIEW runs AS
SELECT id AS run,
       name AS run_name,
       kind,
       datetime(at / 1000000, 'unixepoch') AS run_at,
       config,
       tags,
       commit_id,
       branch,
       dirty,
       lifted,
       broken
FROM run
WHERE NOT trimmed OR EXISTS (SELECT 1 FROM result_block WHERE result_block.run = run.id);

-- json_patch lets the stronger source win: properties, then catalogs and rules, then tags.
CREATE VIEW result_detail AS
SELECT result.run,
       run.name AS run_name,
       datetime(run.at / 1000000, 'unixepoch') AS run_at,
       run.config,
       run.lifted,
       iif(suite.name = '', test.name, suite.name || '::' || test.name) AS test,
       suite.name AS suite,
       test.name,
       result.marks & 1 AS is_sample,
       CASE result.outcome WHEN 0 THEN 'listed' WHEN 1 THEN 'skip' WHEN 2 THEN 'pass' WHEN 3 THEN 'xpass'
                           WHEN 4 THEN 'xfail' WHEN 5 THEN 'fail' ELSE 'error' END AS outcome,
       result.microseconds / 1e6 AS duration,
       failure.message,
       failure.text,
       json_patch(json_patch(run.tags, coalesce(test.derived, '{}')), coalesce(own.json, '{}')) AS facets
FROM result
CROSS JOIN run ON run.id = result.run
CROSS JOIN test ON test.id = result.test
CROSS JOIN suite ON suite.id = test.suite
LEFT JOIN facet_set AS own ON own.id = result.facets
LEFT JOIN failure ON failure.id = result.failure;

CREATE VIEW results AS
SELECT run, run_name, run_at, config, lifted, test, suite, name, outcome, duration,
       (SELECT group_concat(value) FROM json_each(facets, '$.op')) AS op,
       (SELECT group_concat(value) FROM json_each(facets, '$.dtype')) AS dtype,
       (SELECT CAST(value AS INTEGER) FROM json_each(facets, '$.opset') WHERE value GLOB '[0-9]*') AS opset,
       message, text, facets
FROM result_detail
WHERE NOT is_sample;

CREATE VIEW samples AS
SELECT run, run_name, run_at, config, lifted, test, suite, name, outcome, duration, message, text, facets
FROM result_detail
WHERE is_sample;

CREATE VIEW result_facets AS
SELECT run, config, test, outcome, member.key AS facet, each.value
FROM result_detail,
     json_each(facets) AS member,
     json_each(iif(member.type = 'array', member.value, json_quote(member.value))) AS each
WHERE NOT is_sample;
