#include "ops/ingest/ingest.h"

#include "model/history/run_parts.h"
#include "ops/ingest/placement.h"

void ingested_clear(Ingested *ingested)
{
    g_clear_pointer(&ingested->stored, history_free);
}

/* `numbers` is NULL if the project's history has the run's tests. */
static bool adopt(Project *project, Store *store, TestNumbers *numbers, Run *run, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_ptr_array_add(runs, run);
    Arrivals arrivals = {
        .runs = runs, .history = project->history, .test_numbers = numbers, .failures = &project->failures};
    return store_adopt(store, &arrivals, project->registry->rules, error);
}

static bool save(Store *store, Run *run, GError **error)
{
    return store_save_header(store, run, error) && (!run->rows || store_save_rows(store, run, error)) &&
           store_commit(store, error);
}

bool ingest_run(Project *project, Run *run, GError **error)
{
    /* A write would wait for this process's own reading. */
    store_pause_reading(project->store);
    g_autoptr(Store) store = project_open_store(project, error);
    return store && adopt(project, store, NULL, run, error) && save(store, run, error);
}

static bool store_part(Store *store, Placement *placement, Ingested *ingested, GError **error)
{
    Run *run = placement->target;
    ingested->effect = run ? INGEST_EXTENDED : INGEST_STORED;
    if (run) {
        run_absorb(run, placement->part);
    } else {
        run = g_steal_pointer(&placement->part);
        history_add_run(ingested->stored, run);
    }
    ingested->run = run;
    return save(store, run, error);
}

bool ingest_files(Project *project, const char *const *paths, const RunOptions *options,
                  const Progress *progress, Ingested *ingested, GError **error)
{
    g_autoptr(TestNumbers) numbers = test_numbers_new();
    FileRequest request = {.paths = paths, .options = options, .progress = progress, .numbers = numbers};
    g_autoptr(GivenFiles) given_files = given_files_read(project, &request, error);
    if (!given_files || !given_files_stamp(given_files, error))
        return false;
    g_autoptr(Store) store = project_open_store(project, error);
    ingested->stored = store ? store_load_headers(store, error) : NULL;
    g_auto(Placement) placement = {0};
    if (!ingested->stored || !placement_find(given_files, ingested->stored, &placement, error))
        return false;
    if (placement.part && placement.target && !history_load_run(ingested->stored, placement.target, error))
        return false;
    if (placement.part)
        return adopt(project, store, numbers, placement.part, error) &&
               store_part(store, &placement, ingested, error);
    ingested->run = placement.target;
    ingested->effect = placement.corrected ? INGEST_CORRECTED : INGEST_UNCHANGED;
    return !placement.corrected || save(store, placement.target, error);
}
