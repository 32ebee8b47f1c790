/* Reading a history into memory. */
#include "base/text.h"
#include "store/sqlite/sql.h"

static void parse_facets(Store *store, const char *text, Facets *facets)
{
    g_autoptr(Json) object = text ? json_tokener_parse(text) : NULL;
    if (!json_object_is_type(object, json_type_object))
        sql_damaged(store, "a set of facets is not JSON");
    facets_add_json(facets, NULL, object);
}

static guint32 number_at(Store *store, sqlite3_stmt *row, int column, gint64 limit)
{
    gint64 number = sqlite3_column_int64(row, column);
    if (number >= 0 && number < limit)
        return (guint32)number;
    sql_damaged(store, "a number is out of range");
    return 0;
}

static Run *read_header(Store *store, sqlite3_stmt *row)
{
    Run *run = run_new();
    run->number = sqlite3_column_int64(row, 0);
    run->name = g_strdup(sql_text(row, 1));
    run->kind = (RunKind)MAX(0, choose_word("kind", text_or(sql_text(row, 2), ""), run_kind_names, NULL));
    run->config = g_intern_string(text_or(sql_text(row, 3), DEFAULT_CONFIG));
    parse_facets(store, sql_text(row, 4), run->tags);
    parse_facets(store, sql_text(row, 5), run->shared_keys);
    run->at = sqlite3_column_int64(row, 6);
    run->stored_at = sqlite3_column_int64(row, 7);
    run->commit = g_strdup(sql_text(row, 8));
    run->branch = g_strdup(sql_text(row, 9));
    run->dirty = sqlite3_column_int(row, 10);
    run->lifted = sqlite3_column_int(row, 11);
    run->claimed_complete = sqlite3_column_int(row, 12);
    run->trimmed = sqlite3_column_int(row, 13);
    run->broken = g_strdup(sql_text(row, 14));
    run->partial = g_strdup(sql_text(row, 15));
    run->shard_count = number_at(store, row, 16, SQL_MOST_NUMBER);
    sqlite3_stmt *file =
        sql_query(store, "SELECT fingerprint, name, shard FROM run_file WHERE run = ?", "i", run->number);
    while (sql_step(store, file)) {
        Digest fingerprint;
        g_strlcpy(fingerprint.hex, text_or(sql_text(file, 0), ""), sizeof fingerprint.hex);
        run_add_file(run, fingerprint, text_or(sql_text(file, 1), ""),
                     number_at(store, file, 2, SQL_MOST_NUMBER));
    }
    return run;
}

History *store_load_headers(Store *store, GError **error)
{
    g_autoptr(History) history = history_new();
    sqlite3_stmt *row = sql_query(
        store,
        "SELECT id, name, kind, config, tags, shared_keys, at, stored_at, commit_id, branch, dirty, lifted,"
        " claimed_complete, trimmed, broken, partial, shard_count,"
        " trimmed AND NOT EXISTS (SELECT 1 FROM result_block WHERE result_block.run = run.id) FROM run ORDER "
        "BY id",
        "");
    while (sql_step(store, row))
        g_ptr_array_add(sqlite3_column_int(row, 17) ? history->retired : history->runs,
                        read_header(store, row));
    history_sort(history);
    return sql_check(store, error) ? g_steal_pointer(&history) : NULL;
}

static void put_test(void *history, guint32 number, const Test *test)
{
    history_put_test(history, number, test);
}

static void load_facets_of(Store *store, History *history, const Run *run)
{
    for (guint i = 0; i < run->rows->len && !store->error; i++) {
        const Row *row = run_row(run, i);
        if (row->test >= history->tests->len || !history_test(history, row->test)->id)
            sql_damaged(store, "a result has no test");
        if (!row->facets || (row->facets < history->facet_sets->len && history_facets(history, row->facets)))
            continue;
        Facets *facets = facets_new();
        sqlite3_stmt *found =
            sql_query(store, "SELECT json FROM facet_set WHERE id = ?", "i", (gint64)row->facets);
        parse_facets(store, sql_step(store, found) ? sql_text(found, 0) : NULL, facets);
        sqlite3_reset(found);
        history_put_facets(history, row->facets, facets);
    }
}

History *store_load(Store *store, GError **error)
{
    sql_script(store, "SAVEPOINT snapshot");
    g_autoptr(History) history = store_load_headers(store, NULL);
    if (history)
        sql_visit_tests(store, put_test, history);
    for (guint i = 0;
         history && i < history->runs->len && store_load_rows(store, history_run(history, i), NULL); i++)
        load_facets_of(store, history, history_run(history, i));
    sql_script(store, "RELEASE snapshot");
    return sql_check(store, error) ? g_steal_pointer(&history) : NULL;
}

static bool load_failure(void *data, guint32 number, Failure *failure, GError **error)
{
    Store *store = data;
    sqlite3_stmt *row =
        sql_query(store, "SELECT message, text FROM failure WHERE id = ?", "i", (gint64)number);
    if (sql_step(store, row))
        *failure = (Failure){g_utf8_make_valid(text_or(sql_text(row, 0), ""), -1),
                             g_utf8_make_valid(text_or(sql_text(row, 1), ""), -1)};
    else
        sql_damaged(store, "a failure's text is missing");
    sqlite3_reset(row);
    return sql_check(store, error);
}

FailureSource store_failures(Store *store)
{
    return (FailureSource){load_failure, store};
}
