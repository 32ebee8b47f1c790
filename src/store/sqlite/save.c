/* Writing what is known of a run, and clearing up. */
#include "store/sqlite/sql.h"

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

bool store_sweep(Store *store, GError **error)
{
    sql_script(store,
               "DELETE FROM failure WHERE id NOT IN (SELECT failure FROM result WHERE failure NOT NULL);"
               "DELETE FROM test WHERE id NOT IN (SELECT test FROM result);"
               "DELETE FROM suite WHERE id NOT IN (SELECT suite FROM test);"
               "DELETE FROM facet_set WHERE id NOT IN (SELECT facets FROM result WHERE facets NOT NULL)");
    return sql_check(store, error);
}

bool store_shrink(Store *store, GError **error)
{
    sql_script(store, "VACUUM");
    return sql_check(store, error);
}
