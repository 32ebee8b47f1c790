#include "store/sharing.h"

#include "base/text.h"
#include "model/history/run_parts.h"
#include "store/sqlite/sql.h"

bool store_visit_shared(Store *store, void (*visit)(void *data, const SharedFile *file), void *data,
                        GError **error)
{
    sqlite3_stmt *row = sql_query(store, "SELECT parcel, remote, fingerprint, claims FROM shared_file", "");
    while (sql_step(store, row)) {
        SharedFile file = {
            .parcel = text_or(sql_text(row, 0), ""),
            .remote = text_or(sql_text(row, 1), ""),
            .fingerprint = text_or(sql_text(row, 2), ""),
            .claims = (unsigned)sqlite3_column_int(row, 3),
        };
        visit(data, &file);
    }
    return sql_check(store, error);
}

bool store_note_shared(Store *store, const char *remote, const char *parcel, const Run *run, GError **error)
{
    for (guint i = 0; i < run->files->len; i++)
        sql_run(store, "INSERT OR IGNORE INTO shared_file VALUES (?, ?, ?, ?)", "ttti", parcel, remote,
                run_file(run, i)->fingerprint.hex, (gint64)run_claims(run));
    return sql_check(store, error);
}

bool store_load_last_pull(Store *store, LastPull *pull, GError **error)
{
    const char *query = "SELECT value FROM setting WHERE name = ?";
    pull->at = sql_run(store, query, "t", "pulled_at");
    pull->unread = (guint)sql_run(store, query, "t", "unread_runs");
    pull->met_newer = sql_run(store, query, "t", "met_newer");
    return sql_check(store, error);
}

bool store_save_last_pull(Store *store, LastPull pull, GError **error)
{
    sql_run(store,
            "INSERT OR REPLACE INTO setting VALUES ('pulled_at', ?), ('unread_runs', ?), ('met_newer', ?)",
            "iii", pull.at, (gint64)pull.unread, (gint64)pull.met_newer);
    return sql_check(store, error);
}

bool store_add_pull_gaps(Store *store, LastPull pull, GError **error)
{
    if (!pull.unread && !pull.met_newer)
        return true;
    LastPull last;
    if (!store_load_last_pull(store, &last, error))
        return false;
    last.unread = MAX(last.unread, pull.unread);
    last.met_newer |= pull.met_newer;
    return store_save_last_pull(store, last, error);
}
