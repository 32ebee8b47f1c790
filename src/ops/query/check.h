/* The gate, on given files or on the newest stored run. */
#pragma once

#include "model/history/cause.h"
#include "model/judge/gate.h"
#include "ops/ingest/given_files.h"

typedef struct {
    const Run *run;
    GArray *findings; /* NULL until the gate has judged every test */
    guint counts[FINDING_COUNT];
    Causes *causes; /* the findings of unexpected failures */

    /* While it is being made. */
    Gate *gate;
    guint next_finding;
} Check;

/* The run of the files; with none, the newest one that is not a list or a `verify` and has the given tags. */
const Run *check_choose_run(Project *project, const char *const *paths, const RunOptions *options,
                            const Progress *progress, GError **error);
/* The same, in the history that is loaded. */
const Run *check_newest_run(Project *project, const RunOptions *options, GError **error);

Check *check_run(Project *project, const Run *run, GError **error);
/* The same in short steps: call check_step() until it is done. */
Check *check_start(Project *project, const Run *run, GError **error);
bool check_is_done(const Check *check);
bool check_step(Project *project, Check *check, GError **error);
/* The unexpected and the changed failures for which `is_wanted`, if given, holds; largest cause first. */
Causes *check_failures_by_cause(Project *project, const Check *check,
                                bool (*is_wanted)(const void *data, const Finding *finding), const void *data,
                                GError **error);
/* An edit for a config that the registry does not list would mean nothing. */
bool check_config_is_listed(const Project *project, const Check *check, GError **error);
void check_free(Check *check);
/* The findings of one kind, in a GPtrArray for each entry; those under no entry share one. */
GPtrArray *check_group_by_entry(const Check *check, FindingKind kind);

static inline const Finding *check_finding(const Check *check, guint index)
{
    return &g_array_index(check->findings, Finding, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Check, check_free)
