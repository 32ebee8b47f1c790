-- A row for each parcel, in order: how many results it has, those of the wanted tests, and the facet sets and
-- failures that those use. The last three are packed as src/remote/postgres/download.c reads them.
-- $1 the parcels' ids, $2 whether each is wanted whole, $3 a bit for each wanted test.
-- Each LIMIT keeps a look-up on its index, even before the table has statistics.
SELECT (SELECT sum(count) FROM unskip.block WHERE parcel = asked.id),
       chosen.results,
       (SELECT string_agg(int4send(used) || coalesce(exact, textsend(json) || '\x00'), '')
        FROM (SELECT DISTINCT unnest(chosen.facets) AS used) AS numbers,
             LATERAL (SELECT * FROM unskip.facet_set WHERE parcel = asked.id AND number = used LIMIT 1) AS found),
       (SELECT string_agg(int4send(used) || textsend(message) || '\x00' || textsend(text) || '\x00', '')
        FROM (SELECT DISTINCT unnest(chosen.failures) AS used) AS numbers,
             LATERAL (SELECT * FROM unskip.failure WHERE parcel = asked.id AND number = used LIMIT 1) AS found)
FROM unnest($1::bigint[], $2::boolean[]) WITH ORDINALITY AS asked (id, is_whole, place),
LATERAL (
    -- A result that lacks a figure gives a stray byte, so that it is not lost in silence.
    SELECT string_agg(coalesce(int4send(test) || int2send(state) || int4send(facets) || int4send(failure)
                               || int8send(stored_time), '\x00'), '') AS results,
           array_agg(facets) FILTER (WHERE facets > 0) AS facets,
           array_agg(failure) FILTER (WHERE failure > 0) AS failures
    FROM (SELECT unnest(tests) AS test, unnest(states) AS state, unnest(facets) AS facets,
                 unnest(failures) AS failure, unnest(times) AS stored_time
          FROM (SELECT * FROM unskip.block
                WHERE parcel = asked.id
                  AND (asked.is_whole
                       OR btrim(substr($3::bytea, first_test / 8 + 1, last_test / 8 - first_test / 8 + 1), '\x00') <> '')
                ORDER BY position) AS blocks) AS unpacked
    WHERE asked.is_whole
       OR CASE WHEN test >= 0 AND test < 8 * length($3::bytea) THEN get_bit($3::bytea, test) = 1
               ELSE test IS NULL END
) AS chosen
ORDER BY asked.place
