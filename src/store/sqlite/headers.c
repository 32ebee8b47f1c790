#include "store/sqlite/headers.h"

#include "base/text.h"
#include "store/sqlite/blocks.h"
#include "store/sqlite/unpulled_runs.h"

/* In the order of the table. */
enum {
    RUN_ID,
    RUN_NAME,
    RUN_KIND,
    RUN_CONFIG,
    RUN_TAGS,
    RUN_SHARED_KEYS,
    RUN_AT,
    RUN_STORED_AT,
    RUN_COMMIT_ID,
    RUN_BRANCH,
    RUN_DIRTY,
    RUN_LIFTED,
    RUN_CLAIMED_COMPLETE,
    RUN_TRIMMED,
    RUN_BROKEN,
    RUN_PARTIAL,
    RUN_SHARD_COUNT,
    RUN_LAST_AT,
    RUN_IS_AHEAD,
    RUN_COMMITTED_AT,
    RUN_TREE,
    RUN_CHANGES,
    RUN_PACKAGES,
    RUN_ENTRY_SET,
    RUN_MAY_HAVE_STOPPED_EARLY,
    RUN_COUNTS,
    RUN_MASK_LIST,
    RUN_BEFORE_TRIM,
};

static guint read_shard(Store *store, sqlite3_stmt *row, int column)
{
    gint64 number = sqlite3_column_int64(row, column);
    if (number >= 0 && number < SQL_MOST_NUMBER)
        return (guint)number;
    sql_damaged(store, "a number is out of range");
    return 0;
}

static Json *read_array(Store *store, sqlite3_stmt *row, int column)
{
    Json *array = json_tokener_parse(text_or(sql_text(row, column), ""));
    if (!json_object_is_type(array, json_type_array))
        sql_damaged(store, "a run is garbled");
    return array;
}

static GArray *read_changes(Store *store, sqlite3_stmt *row)
{
    if (!sql_text(row, RUN_CHANGES))
        return NULL;
    g_autoptr(Json) pairs = read_array(store, row, RUN_CHANGES);
    return file_changes_from_json(pairs);
}

/* Many runs share a set, so `known` keeps those that were read. */
static GBytes *read_entry_set(Store *store, gint64 id, GHashTable *known)
{
    GBytes *set = g_hash_table_lookup(known, GSIZE_TO_POINTER(id));
    if (set)
        return g_bytes_ref(set);
    sqlite3_stmt *row = sql_query(store, "SELECT entries FROM entry_set WHERE id = ?", "i", id);
    if (!sql_step(store, row))
        return NULL;
    const void *entries = sqlite3_column_blob(row, 0);
    set = g_bytes_new(entries, (gsize)sqlite3_column_bytes(row, 0));
    sqlite3_reset(row);
    g_hash_table_insert(known, GSIZE_TO_POINTER(id), set);
    return set;
}

static RunCode read_code(Store *store, sqlite3_stmt *row, GHashTable *entry_sets)
{
    gint64 entry_set = sqlite3_column_int64(row, RUN_ENTRY_SET);
    gint64 mask_list = sqlite3_column_int64(row, RUN_MASK_LIST);
    return (RunCode){
        .commit = g_strdup(sql_text(row, RUN_COMMIT_ID)),
        .branch = g_strdup(sql_text(row, RUN_BRANCH)),
        .committed_at = sqlite3_column_int64(row, RUN_COMMITTED_AT),
        .tree = object_id_from(sql_text(row, RUN_TREE)),
        .dirty = sqlite3_column_int(row, RUN_DIRTY),
        .changes = read_changes(store, row),
        .packages = g_strdup(sql_text(row, RUN_PACKAGES)),
        .entries = entry_set ? read_entry_set(store, entry_set, entry_sets) : NULL,
        .masks = mask_list ? read_entry_set(store, mask_list, entry_sets) : NULL,
    };
}

static void read_files(Store *store, Run *run)
{
    sqlite3_stmt *row =
        sql_query(store, "SELECT fingerprint, name, shard, content, written_at FROM run_file WHERE run = ?",
                  "i", run->number);
    while (sql_step(store, row)) {
        RunFile file = {
            .name = (char *)text_or(sql_text(row, 1), ""),
            .shard = read_shard(store, row, 2),
            .written_at = sqlite3_column_int64(row, 4),
        };
        g_strlcpy(file.fingerprint.hex, text_or(sql_text(row, 0), ""), sizeof file.fingerprint.hex);
        g_strlcpy(file.content.hex, text_or(sql_text(row, 3), ""), sizeof file.content.hex);
        run_add_file(run, &file);
    }
}

static Run *read_header(Store *store, sqlite3_stmt *row, GHashTable *entry_sets)
{
    Run *run = run_new();
    g_clear_pointer(&run->rows, g_array_unref);
    run->number = sqlite3_column_int64(row, RUN_ID);
    run->name = g_strdup(sql_text(row, RUN_NAME));
    int kind = choose_word("kind", text_or(sql_text(row, RUN_KIND), ""), run_kind_names, NULL);
    run->kind = (RunKind)MAX(0, kind);
    run->lifted = sqlite3_column_int(row, RUN_LIFTED);
    run->config = g_intern_string(text_or(sql_text(row, RUN_CONFIG), DEFAULT_CONFIG));
    sql_parse_facets(store, sql_text(row, RUN_TAGS), run->tags);
    sql_parse_facets(store, sql_text(row, RUN_SHARED_KEYS), run->shared_keys);
    run->times = (RunTimes){
        .first = sqlite3_column_int64(row, RUN_AT),
        .last = sqlite3_column_int64(row, RUN_LAST_AT),
        .stored = sqlite3_column_int64(row, RUN_STORED_AT),
        .is_ahead = sqlite3_column_int(row, RUN_IS_AHEAD),
    };
    run->code = read_code(store, row, entry_sets);
    run->extent = (RunExtent){
        .claimed_complete = sqlite3_column_int(row, RUN_CLAIMED_COMPLETE),
        .may_have_stopped_early = sqlite3_column_int(row, RUN_MAY_HAVE_STOPPED_EARLY),
        .trimmed = sqlite3_column_int(row, RUN_TRIMMED),
        .broken = g_strdup(sql_text(row, RUN_BROKEN)),
        .partial = g_strdup(sql_text(row, RUN_PARTIAL)),
        .shard_count = read_shard(store, row, RUN_SHARD_COUNT),
    };
    g_autoptr(Json) before_trim =
        sql_text(row, RUN_BEFORE_TRIM) ? read_array(store, row, RUN_BEFORE_TRIM) : NULL;
    run->extent.before_trim = mask_counts_from_json(before_trim);
    g_autoptr(Json) counts = read_array(store, row, RUN_COUNTS);
    for (size_t outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        run->stored_counts[outcome] = (guint)json_object_get_int(json_at(counts, outcome));
    read_files(store, run);
    unpulled_runs_load(store, run);
    return run;
}

void headers_load(Store *store, History *history)
{
    g_autoptr(GHashTable) entry_sets = g_hash_table_new(NULL, NULL);
    sqlite3_stmt *row = sql_query(store, "SELECT * FROM run ORDER BY id", "");
    while (sql_step(store, row))
        history_add_run(history, read_header(store, row, entry_sets));
    history_sort_out_emptied(history);
}

static Json *counts_to_json(const Run *run)
{
    guint counts[OUTCOME_COUNT];
    run_count(run, counts);
    Json *array = json_object_new_array();
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        json_object_array_add(array, json_object_new_int64(counts[outcome]));
    return array;
}

void headers_fill_counts(Store *store)
{
    const char *find_next = "SELECT min(id) FROM run WHERE id > ?";
    for (gint64 id = sql_run(store, find_next, "i", (gint64)0); id; id = sql_run(store, find_next, "i", id)) {
        RowWindow whole = {0};
        blocks_move_window(store, id, 0, G_MAXUINT, &whole);
        g_autoptr(Json) counts = counts_to_json(&(Run){.rows = whole.rows});
        sql_run(store, "UPDATE run SET counts = ? WHERE id = ?", "ti", json_line(counts), id);
        row_window_clear(&whole);
    }
}

static gint64 save_entry_set(Store *store, GBytes *set)
{
    gsize size;
    const void *entries = g_bytes_get_data(set, &size);
    g_autoptr(Hasher) hasher = hasher_new();
    hasher_add(hasher, entries, size);
    Digest digest = hasher_digest(hasher);
    sqlite3_stmt *insert =
        sql_query(store, "INSERT OR IGNORE INTO entry_set (digest, entries) VALUES (?, ?)", "t", digest.hex);
    if (insert)
        sqlite3_bind_blob64(insert, 2, size ? entries : "", size, SQLITE_STATIC);
    sql_number(store, insert);
    return sql_run(store, "SELECT id FROM entry_set WHERE digest = ?", "t", digest.hex);
}

static void save_code(Store *store, gint64 run, const RunCode *code)
{
    g_autoptr(Json) changes = code->changes ? file_changes_to_json(code->changes) : NULL;
    gint64 entry_set = code->entries ? save_entry_set(store, code->entries) : 0;
    sql_run(store,
            "UPDATE run SET commit_id = ?, branch = ?, dirty = ?, committed_at = ?, tree = ?, changes = ?,"
            " packages = ?, entry_set = ? WHERE id = ?",
            "ttiitttni", code->commit, code->branch, (gint64)code->dirty, code->committed_at,
            text_or(code->tree.hex, NULL), changes ? json_line(changes) : NULL, code->packages, entry_set,
            run);
}

static void save_masks(Store *store, const Run *run)
{
    gint64 mask_list = run->code.masks ? save_entry_set(store, run->code.masks) : 0;
    g_autoptr(Json) before_trim = mask_counts_to_json(&run->extent.before_trim);
    sql_run(store, "UPDATE run SET mask_list = ?, before_trim = ? WHERE id = ?", "nti", mask_list,
            before_trim ? json_line(before_trim) : NULL, run->number);
}

bool store_save_header(Store *store, Run *run, GError **error)
{
    g_autoptr(Json) tags = facets_to_json(run->tags);
    g_autoptr(Json) shared_keys = facets_to_json(run->shared_keys);
    g_autoptr(Json) counts = counts_to_json(run);
    const RunTimes *times = &run->times;
    const RunExtent *extent = &run->extent;
    sql_run(store,
            "INSERT OR REPLACE INTO run (id, name, kind, lifted, config, tags, shared_keys, counts, dirty,"
            " at, last_at, stored_at, is_ahead,"
            " claimed_complete, may_have_stopped_early, trimmed, broken, partial, shard_count)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            "nttittttiiiiiiitti", run->number, run->name, run_kind_names[run->kind], (gint64)run->lifted,
            run->config, json_line(tags), json_line(shared_keys), json_line(counts), times->first,
            times->last, times->stored, (gint64)times->is_ahead, (gint64)extent->claimed_complete,
            (gint64)extent->may_have_stopped_early, (gint64)extent->trimmed, extent->broken, extent->partial,
            (gint64)extent->shard_count);
    run->number = sqlite3_last_insert_rowid(store->db);
    save_code(store, run->number, &run->code);
    unpulled_runs_save(store, run);
    save_masks(store, run);
    for (guint i = 0; i < run->files->len; i++) {
        const RunFile *file = run_file(run, i);
        sql_run(store, "INSERT OR IGNORE INTO run_file VALUES (?, ?, ?, ?, ?, ?)", "ittiti", run->number,
                file->fingerprint.hex, file->name, (gint64)file->shard, text_or(file->content.hex, NULL),
                file->written_at);
    }
    return sql_check(store, error);
}
