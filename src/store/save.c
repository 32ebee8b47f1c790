/* Writing runs and their rows. */
#include "store/sql.h"

#include <math.h>

bool store_save_header(Store *store, Run *run, GError **error)
{
    g_autoptr(Json) tags = facets_to_json(run->tags);
    g_autoptr(Json) shared_keys = facets_to_json(run->shared_keys);
    sql_run(store, "INSERT OR REPLACE INTO run VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            "ntttttiittiiiitti", run->number, run->name, run_kind_names[run->kind], run->config,
            json_line(tags), json_line(shared_keys), run->at, run->stored_at, run->commit, run->branch,
            (gint64)run->dirty, (gint64)run->lifted, (gint64)run->claimed_complete, (gint64)run->trimmed,
            run->broken, run->partial, (gint64)run->shard_count);
    run->number = sqlite3_last_insert_rowid(store->db);
    for (guint i = 0; i < run->files->len; i++) {
        const RunFile *file = &g_array_index(run->files, RunFile, i);
        sql_run(store, "INSERT OR IGNORE INTO run_file VALUES (?, ?, ?, ?)", "itti", run->number,
                file->fingerprint.hex, file->name, (gint64)file->shard);
    }
    return sql_check(store, error);
}

bool store_save_rows(Store *store, const Run *run, GError **error)
{
    const double longest_seconds = 1e9;
    sql_run(store, "DELETE FROM result WHERE run = ?", "i", run->number);
    gint64 position = 0;
    for (guint i = 0; i < run->rows->len; i++) {
        const Row *row = run_row(run, i);
        position = i && row[-1].test == row->test ? position + 1 : 0;
        bool timed = row->duration >= 0 && row->duration < longest_seconds;
        sql_run(store, "INSERT INTO result VALUES (?, ?, ?, ?, ?, nullif(?, -1), ?, ?)", "iiiiiinn",
                run->number, (gint64)row->test, position, (gint64)row->outcome, (gint64)row->marks,
                timed ? (gint64)llround((double)row->duration * G_USEC_PER_SEC) : (gint64)-1,
                (gint64)row->facets, (gint64)row->failure);
    }
    return sql_check(store, error);
}

bool store_sweep(Store *store, GError **error)
{
    sql_script(store,
               "DELETE FROM failure WHERE id NOT IN (SELECT failure FROM result WHERE failure NOT NULL);"
               "DELETE FROM test WHERE id NOT IN (SELECT test FROM result);"
               "DELETE FROM suite WHERE id NOT IN (SELECT suite FROM test);"
               "DELETE FROM facet_set WHERE id NOT IN (SELECT facets FROM result WHERE facets NOT NULL"
               " UNION SELECT derived FROM test WHERE derived NOT NULL)");
    return sql_check(store, error);
}

bool store_shrink(Store *store, GError **error)
{
    sql_script(store, "VACUUM");
    return sql_check(store, error);
}
