#include "ops/share/pull.h"

#include "base/text.h"
#include "ops/share/ledger.h"
#include "ops/share/run_batch.h"
#include "ops/share/test_choice.h"
#include "ops/share/top_up.h"

typedef struct {
    Project *project;
    Remote *remote;
    Pulled *pulled;
    GHashTable *asked;  /* the parcels that were asked for */
    TestChoice *choice; /* NULL if every test is wanted */
    bool met_newer;

    RunBatch batch;
    GPtrArray *names; /* of its runs' parcels */
} Pull;

static void pull_clear(Pull *pull)
{
    g_hash_table_unref(pull->asked);
    g_clear_pointer(&pull->choice, test_choice_free);
    run_batch_clear(&pull->batch);
    g_ptr_array_unref(pull->names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pull, pull_clear)

/* With each batch, so that a pull that is cut short leaves no passes without word of what they lack. */
static bool note_gaps(const Pull *pull, Store *store, GError **error)
{
    LastPull so_far = {.unread = pull->pulled->unread->len, .met_newer = pull->met_newer};
    return store_add_pull_gaps(store, so_far, error);
}

static bool store_batch(Pull *pull, GError **error)
{
    const GPtrArray *runs = pull->batch.runs;
    if (!runs->len && !pull->met_newer)
        return true;
    g_autoptr(Store) store = project_open_store(pull->project, error);
    if (!store || !note_gaps(pull, store, error))
        return false;
    for (guint i = 0; i < runs->len; i++)
        if (!store_note_shared(store, pull->remote->key, pull->names->pdata[i], runs->pdata[i], error))
            return false;
    Arrivals arrivals = run_batch_arrivals(&pull->batch);
    if (!join_runs(pull->project, store, &arrivals, &pull->pulled->merged, error) ||
        !store_commit(store, error))
        return false;
    run_batch_empty(&pull->batch);
    g_ptr_array_set_size(pull->names, 0);
    return true;
}

static void refuse_parcel(void *data, const char *name, const char *why)
{
    pulled_add_unread(((Pull *)data)->pulled, name, why);
}

static bool take_run(void *data, const char *name, Run *run, GError **error)
{
    Pull *pull = data;
    run_doubt_future_times(run, g_get_real_time());
    pull->pulled->results += run->rows->len;
    run_batch_add(&pull->batch, run);
    g_ptr_array_add(pull->names, g_strdup(name));
    return !run_batch_is_full(&pull->batch) || store_batch(pull, error);
}

static void preview_run(void *data, const Run *run, const Unpulled *contents)
{
    test_choice_meet_run(((Pull *)data)->choice, run, contents);
}

static bool wants_test(void *data, const Test *test)
{
    return test_choice_wants(((Pull *)data)->choice, test);
}

/* The names are lent from `holdings`. */
static GPtrArray *choose_parcels(Pull *pull, const Holdings *holdings, GError **error)
{
    g_autoptr(Store) store = store_open(pull->project->paths.db, STORE_READ, error);
    g_autoptr(Ledger) ledger = store ? ledger_load(store, pull->remote, holdings, error) : NULL;
    if (!ledger)
        return NULL;
    GArray *unread = pull->pulled->unread;
    for (guint i = unread->len; i-- > 0;)
        if (!ledger_remote_has(ledger, g_array_index(unread, UnreadRun, i).name))
            g_array_remove_index(unread, i);
    GPtrArray *wanted = g_ptr_array_new();
    for (guint i = 0; i < holdings->names->len; i++) {
        char *name = holdings->names->pdata[i];
        if (ledger_history_has(ledger, name) || !g_hash_table_add(pull->asked, g_strdup(name)))
            continue;
        if (parcel_name_is_valid(name))
            g_ptr_array_add(wanted, name);
        else
            refuse_parcel(pull, name, "unskip gives no run such a name");
    }
    return wanted;
}

/* A run that could not be had may just have been replaced by `gc`, so the remote is then listed again. */
static bool fetch_all(Pull *pull, Holdings *holdings, GError **error)
{
    Receiver receiver = {
        .glossary = pull->batch.glossary, .take = take_run, .refuse = refuse_parcel, .data = pull};
    if (pull->choice) {
        receiver.preview = preview_run;
        receiver.wants = wants_test;
    }
    while (true) {
        if (!remote_list(pull->remote, holdings, error))
            return false;
        pull->met_newer = holdings->has_newer;
        g_autoptr(GPtrArray) wanted = choose_parcels(pull, holdings, error);
        guint unread = pull->pulled->unread->len;
        if (!wanted || !remote_fetch(pull->remote, wanted, &receiver, error))
            return false;
        if (pull->pulled->unread->len == unread)
            return store_batch(pull, error);
    }
}

static bool note_pull(Project *project, LastPull last, GError **error)
{
    g_autoptr(Store) store = project_open_store(project, error);
    return store && store_save_last_pull(store, last, error) && store_commit(store, error);
}

static bool fetch_new_runs(const TopUp *top_up, PullExtent extent, Holdings *holdings, GError **error)
{
    g_auto(Pull) pull = {
        .project = top_up->project,
        .remote = top_up->remote,
        .pulled = top_up->pulled,
        .asked = word_set_new(),
        .choice = extent == PULL_ALL ? NULL : test_choice_new(top_up->project->registry),
        .batch = run_batch_new(),
        .names = g_ptr_array_new_with_free_func(g_free),
    };
    return fetch_all(&pull, holdings, error);
}

static bool count_unpulled(const Project *project, guint *count, GError **error)
{
    g_autoptr(Store) store = store_open(project->paths.db, STORE_READ, error);
    g_autoptr(History) stored = store ? store_load_headers(store, error) : NULL;
    if (!stored)
        return false;
    g_autoptr(Unpulled) unpulled = history_unpulled(stored, RUNS_ALL);
    *count = test_set_count(unpulled->tests);
    return true;
}

static bool top_up_stored_runs(const TopUp *top_up, PullExtent extent, GError **error)
{
    guint *unpulled_tests = &top_up->pulled->unpulled_tests;
    if (!count_unpulled(top_up->project, unpulled_tests, error))
        return false;
    if (!*unpulled_tests)
        return true;
    bool ok =
        extent == PULL_ALL ? top_up_whole_runs(top_up, NULL, error) : top_up_for_verdicts(top_up, error);
    return ok && count_unpulled(top_up->project, unpulled_tests, error);
}

bool pull_runs(Project *project, Remote *remote, PullExtent extent, Pulled *pulled, GError **error)
{
    *pulled = pulled_new();
    gint64 started_at = g_get_real_time();
    g_auto(Holdings) holdings = {0};
    TopUp top_up = {.project = project, .remote = remote, .holdings = &holdings, .pulled = pulled};
    if (!fetch_new_runs(&top_up, extent, &holdings, error))
        return false;
    if (!top_up_stored_runs(&top_up, extent, error))
        return false;
    /* That is no whole pull, so the last one stays as old as it is. */
    if (holdings.has_newer) {
        guint count = pulled->merged.added;
        return fail(error,
                    "%s has runs from a newer unskip; upgrade unskip to pull them (%u older %s pulled)",
                    remote->label, count, text_plural(count, "run was", "runs were"));
    }
    return note_pull(project, (LastPull){.at = started_at, .unread = pulled->unread->len}, error);
}
