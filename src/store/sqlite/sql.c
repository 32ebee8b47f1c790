#include "store/sqlite/sql.h"

#include "base/text.h"

static void note_error(Store *store)
{
    if (store->error)
        return;
    const char *cause = sqlite3_errmsg(store->db);
    int detail = sqlite3_extended_errcode(store->db);
    switch (sqlite3_errcode(store->db)) {
    case SQLITE_NOTADB: error_set(&store->error, "not an unskip history: %s", cause); break;
    case SQLITE_ERROR: /* a table or a column is missing */
    case SQLITE_CORRUPT: sql_damaged(store, cause); break;
    case SQLITE_READONLY:
        error_set(&store->error, "the history%s is read-only%s",
                  detail == SQLITE_READONLY_DIRECTORY ? "'s folder" : "",
                  detail == SQLITE_READONLY_ROLLBACK
                      ? ", and a write to it was interrupted; run `unskip runs` once with the right to write"
                      : "");
        break;
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR:
        error_set(&store->error, "cannot use the history: %s (is the disk full, or read-only?)", cause);
        break;
    case SQLITE_BUSY:
        error_set(&store->error, "another process has kept the history locked for too long");
        break;
    default: error_set(&store->error, "cannot use the history: %s", cause);
    }
}

void sql_damaged(Store *store, const char *what)
{
    if (!store->error)
        error_set(&store->error,
                  "the history is damaged (%s); restore it, or move it away to start a new one", what);
}

sqlite3_stmt *sql_query(Store *store, const char *sql, const char *types, ...)
{
    if (store->error)
        return NULL;
    sqlite3_stmt *statement = g_hash_table_lookup(store->statements, sql);
    if (statement) {
        sqlite3_reset(statement);
    } else if (sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL) == SQLITE_OK) {
        g_hash_table_insert(store->statements, (char *)sql, statement);
    } else {
        note_error(store);
        return NULL;
    }
    va_list arguments;
    va_start(arguments, types);
    for (int i = 0; types[i]; i++) {
        if (types[i] == 't') {
            sqlite3_bind_text(statement, i + 1, va_arg(arguments, const char *), -1, SQLITE_STATIC);
            continue;
        }
        gint64 number = va_arg(arguments, gint64);
        if (types[i] == 'n' && !number)
            sqlite3_bind_null(statement, i + 1);
        else
            sqlite3_bind_int64(statement, i + 1, number);
    }
    va_end(arguments);
    return statement;
}

bool sql_step(Store *store, sqlite3_stmt *statement)
{
    if (!statement)
        return false;
    int status = store->error ? SQLITE_DONE : sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        note_error(store);
    if (status != SQLITE_ROW)
        sqlite3_reset(statement);
    return status == SQLITE_ROW;
}

gint64 sql_number(Store *store, sqlite3_stmt *statement)
{
    if (!sql_step(store, statement))
        return 0;
    gint64 number = sqlite3_column_int64(statement, 0);
    sqlite3_reset(statement);
    return number;
}

void sql_script(Store *store, const char *sql)
{
    if (!store->error && sqlite3_exec(store->db, sql, NULL, NULL, NULL) != SQLITE_OK)
        note_error(store);
}

const char *sql_text(sqlite3_stmt *statement, int column)
{
    return (const char *)sqlite3_column_text(statement, column);
}

void sql_visit_tests(Store *store, void (*visit)(void *data, guint32 number, const Test *test), void *data)
{
    g_autoptr(GString) id = g_string_new(NULL);
    g_autofree char *suite = NULL;
    gint64 suite_number = 0;
    sqlite3_stmt *row = sql_query(store, "SELECT id, suite, name, address FROM test", "");
    while (sql_step(store, row)) {
        gint64 number = sqlite3_column_int64(row, 0);
        /* Neighbours share their suite, so this is far cheaper than a join. */
        if (!suite || sqlite3_column_int64(row, 1) != suite_number) {
            suite_number = sqlite3_column_int64(row, 1);
            sqlite3_stmt *found = sql_query(store, "SELECT name FROM suite WHERE id = ?", "i", suite_number);
            g_free(suite);
            suite = g_strdup(sql_step(store, found) ? sql_text(found, 0) : NULL);
            sqlite3_reset(found);
        }
        const char *name = sql_text(row, 2);
        if (!suite || !name || number < 1 || number >= SQL_MOST_NUMBER) {
            sql_damaged(store, "a test is garbled");
            continue;
        }
        test_format_id(id, suite, name);
        visit(data, (guint32)number, &(Test){id->str, suite, name, sql_text(row, 3)});
    }
}

void sql_parse_facets(Store *store, const char *text, Facets *facets)
{
    g_autoptr(Json) object = text ? json_tokener_parse(text) : NULL;
    if (!json_is_object(object))
        sql_damaged(store, "a set of facets is not JSON");
    facets_add_json(facets, NULL, object);
}

bool sql_check(Store *store, GError **error)
{
    if (!store->error)
        return true;
    g_propagate_error(error, g_error_copy(store->error));
    return fail_in(error, store->path, 0);
}
