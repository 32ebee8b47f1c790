/* All that it takes to run a project's tests on this machine, with or without a patch, and to store the runs.
 */
#pragma once

#include "model/judge/verdict.h"
#include "ops/edit/proposal.h"
#include "ops/ingest/run_options.h"
#include "ops/verify/baseline.h"
#include "rerun/patch/patcher.h"

typedef struct {
    const RunOptions *run; /* its tags and shard */
    guint jobs;
    double timeout; /* 0 for the registry's */
    guint64 memory; /* likewise */
    bool lift_skipif;
    bool minds_cost_in_lists;     /* as it always does in marks */
    const char *folder;           /* where the command runs; NULL for the registry's */
    JournalAccess access;         /* JOURNAL_SHARE unless it is set */
    ProgressShower show_progress; /* may be NULL */
} TestBedOptions;

typedef struct {
    Project *project;
    TestBedOptions options;
    Judgement *judgement; /* of the history as it is stored now */
    Run *header;          /* the config and tags that it gives its runs */
    Facets *tags;         /* those, and what the runner has added */
    guint shard;
    guint rounds;
    GHashTable *named; /* lent: the Entries that were asked for one by one; may be NULL */

    RunnerSetup setup;
    Patcher *patcher; /* NULL until a test is run or listed */
    Survey *survey;
    bool has_surveyed;
    Baseline baseline;
    Job *waiting_job; /* it has listed its tests under `waiting_patch`, and can still run them */
    const RunPatch *waiting_patch;
} TestBed;

/* Loads and judges the history. It starts nothing. */
TestBed *test_bed_open(Project *project, const TestBedOptions *options, GError **error);
/* Leaves the files and the build as they were. */
void test_bed_free(TestBed *bed);
/* Makes sure of its turn in the checkout. Whatever starts the runner does that first. */
bool test_bed_claim(TestBed *bed, GError **error);

/* `rewrites` may be NULL. */
RunPatch *test_bed_make_patch(const TestBed *bed, const GArray *rewrites, MaskMode mode);
/* Call test_bed_restore() after it, even if it fails. */
bool test_bed_apply(TestBed *bed, RunPatch *patch, GError **error);
/* `ok` tells whether all went well since the patch was applied. */
bool test_bed_restore(TestBed *bed, bool ok, GError **error);

/* An empty run, of the code that is in the checkout now. */
Run *test_bed_start_run(const TestBed *bed, RunKind kind, GError **error);
/* Runs each target once, and adds the results to `run`. */
bool test_bed_run(TestBed *bed, RunPatch *patch, TestStage stage, const GPtrArray *targets, Run *run,
                  GError **error);
/* Stores the run, and loads and judges the history again. Gives the judgement from before. */
Judgement *test_bed_store(TestBed *bed, Run *run, GError **error);

/* A runner may fill in more tags, so a run may land in any environment that its own do not rule out. */
bool test_bed_may_be(const TestBed *bed, const Environment *environment);
/* The same, going by the tags that the runner has filled in so far. */
bool test_bed_is(const TestBed *bed, const Environment *environment);

static inline bool test_bed_is_asked_for(const TestBed *bed, const Entry *entry)
{
    return bed->named && g_hash_table_contains(bed->named, entry);
}

static inline bool test_bed_must_stop(const TestBed *bed)
{
    return runner_setup_must_stop(&bed->setup);
}

static inline const Runner *test_bed_runner(const TestBed *bed)
{
    return runner_of(bed->setup.settings);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestBed, test_bed_free)
