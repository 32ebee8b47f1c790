#include "ops/ingest/ingest.h"

void ingested_clear(Ingested *ingested)
{
    g_clear_pointer(&ingested->stored, history_free);
}

static bool adopt(Project *project, Store *store, Run *run, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_ptr_array_add(runs, run);
    return store_adopt(store, &(Arrivals){runs, project->history, project->test_numbers, &project->failures},
                       project->registry->rules, error);
}

bool ingest_run(Project *project, Run *run, GError **error)
{
    g_autoptr(Store) store = project_open_store(project, error);
    return store && adopt(project, store, run, error) && store_save_header(store, run, error) &&
           store_save_rows(store, run, error) && store_commit(store, error);
}

static bool store_part(Project *project, Store *store, Placement *placement, Ingested *ingested,
                       GError **error)
{
    if (!adopt(project, store, placement->part, error))
        return false;
    Run *run = placement->target;
    ingested->effect = run ? INGEST_EXTENDED : INGEST_STORED;
    if (run)
        run_absorb(run, placement->part);
    else
        g_ptr_array_add(ingested->stored->runs, run = g_steal_pointer(&placement->part));
    ingested->run = run;
    return store_save_header(store, run, error) && store_save_rows(store, run, error);
}

bool ingest_files(Project *project, const char *const *paths, const RunOptions *options,
                  const Progress *progress, Ingested *ingested, GError **error)
{
    project->test_numbers = test_numbers_new();
    g_autoptr(GivenFiles) given_files = given_files_read(project, paths, options, progress, error);
    g_autoptr(Store) store =
        given_files && given_files_stamp(given_files, error) ? project_open_store(project, error) : NULL;
    g_auto(Placement) placement = {0};
    if (!store || !(ingested->stored = store_load_headers(store, error)) ||
        !given_files_place(given_files, ingested->stored, &placement, error))
        return false;
    if (placement.target && !store_load_rows(store, placement.target, error))
        return false;
    if (placement.part)
        return store_part(project, store, &placement, ingested, error) && store_commit(store, error);
    ingested->run = placement.target;
    ingested->effect = placement.corrected ? INGEST_CORRECTED : INGEST_UNCHANGED;
    return !placement.corrected ||
           (store_save_header(store, placement.target, error) && store_commit(store, error));
}
