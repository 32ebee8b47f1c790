#include "ops/share/merge.h"

/* The source's passes come with word of the runs that it could not read. */
static bool inherit_gaps(Store *store, Store *source_store, GError **error)
{
    LastPull theirs;
    return store_load_last_pull(source_store, &theirs, error) && store_add_pull_gaps(store, theirs, error);
}

static bool merge_source(Project *project, Store *store, Store *source_store, Merged *merged, GError **error)
{
    g_autoptr(History) source = store_load(source_store, error);
    if (!source)
        return false;
    g_autoptr(GPtrArray) runs = history_take_runs(source);
    FailureSource failures = store_failures(source_store);
    Arrivals arrivals = {.runs = runs, .history = source, .failures = &failures};
    bool ok = join_runs(project, store, &arrivals, merged, error) && inherit_gaps(store, source_store, error);
    /* The source may be the very file that is written. */
    store_pause_reading(source_store);
    return ok;
}

static Store *open_source(const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        fail_at(error, path, 0, "there is no history file of that name");
        return NULL;
    }
    return store_open(path, STORE_READ, error);
}

bool merge_histories(Project *project, const char *const *paths, Merged *merged, GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)store_free);
    for (; *paths; paths++) {
        Store *source = open_source(*paths, error);
        if (!source)
            return false;
        g_ptr_array_add(sources, source);
    }
    g_autoptr(Store) store = project_open_store(project, error);
    for (guint i = 0; store && i < sources->len; i++)
        if (!merge_source(project, store, sources->pdata[i], merged, error))
            return false;
    return store && store_commit(store, error);
}
