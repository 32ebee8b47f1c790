#include "ops/verify/test_listing.h"

#include "ops/starter/command_kind.h"
#include "ops/verify/round.h"

static const char *explain_no_list(const TestBed *bed, const RunnerListing *listing)
{
    const VerifySettings *settings = bed->setup.settings;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < settings->command->len; i++)
        g_strv_builder_add(builder, settings->command->pdata[i]);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    if (settings->runner == RUNNER_PYTEST && !listing->packages &&
        !command_kind_of((const char *const *)words))
        return "it listed none either; unskip adds options for pytest to the command, so give pytest itself, "
               "or "
               "a script that passes its arguments on";
    return "it listed none either";
}

static RunnerListing *ask_runner(TestBed *bed, const ListingRequest *request, GError **error)
{
    bed->setup.list_scope = request->scope;
    bed->setup.waits_after_listing = request->runs_next;
    g_autoptr(Job) job = job_await_list(job_start(&bed->setup, NULL, error));
    if (!job)
        return NULL;
    g_autoptr(RunnerListing) listing = runner_listing_read(job, bed->project->notes);
    /* pytest gives a digest of its packages with every list, and does not exit well on an empty one. */
    bool has_answered = job_exited_well(job) || (listing->packages && !listing->unloaded_files->len);
    bool has_tests = listing->selected->len || listing->others->len;
    if (has_tests || (request->may_be_empty && has_answered) || test_bed_must_stop(bed)) {
        if (job->state == JOB_RUNNING) {
            bed->waiting_job = g_steal_pointer(&job);
            bed->waiting_patch = request->patch;
        }
        return g_steal_pointer(&listing);
    }
    /* pytest prints why its modules did not load only when it ends. */
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    if (job->state == JOB_RUNNING && !job_resume(job, none, error))
        return NULL;
    job_await(job);
    round_fail_to_start(bed->project, job, explain_no_list(bed, listing), error);
    return NULL;
}

RunnerListing *test_listing_get(TestBed *bed, const ListingRequest *request, GError **error)
{
    g_autoptr(RunnerListing) listing = NULL;
    if (test_bed_apply(bed, request->patch, error))
        listing = ask_runner(bed, request, error);
    return test_bed_restore(bed, listing != NULL, error) ? g_steal_pointer(&listing) : NULL;
}

/* Tells whether one of them is new to the history. */
static bool add_rows(History *history, const GPtrArray *targets, Run *run)
{
    bool has_news = false;
    for (guint i = 0; i < targets->len; i++) {
        const Test *test = &((Target *)targets->pdata[i])->test;
        has_news |= !history_find_test(history, test->id);
        Row row = {.test = history_intern_test(history, test), .duration = -1};
        g_array_append_val(run->rows, row);
    }
    return has_news;
}

bool test_listing_store(TestBed *bed, const RunnerListing *listing, bool is_complete, GError **error)
{
    if (test_bed_must_stop(bed))
        return true;
    g_autoptr(Run) run = test_bed_start_run(bed, RUN_LIST, error);
    if (!run)
        return false;
    bool has_news = add_rows(bed->project->history, listing->selected, run);
    has_news |= add_rows(bed->project->history, listing->others, run);
    if (!has_news && !is_complete)
        return true;
    rows_fold(run->rows);
    run->extent.claimed_complete = is_complete;
    g_autoptr(Judgement) before = test_bed_store(bed, run, error);
    return before != NULL;
}

GHashTable *test_listing_selected_ids(const RunnerListing *listing)
{
    GHashTable *ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < listing->selected->len; i++)
        g_hash_table_add(ids, (char *)((Target *)listing->selected->pdata[i])->test.id);
    return ids;
}
