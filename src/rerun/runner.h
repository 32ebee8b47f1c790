/* How each kind of harness is told to run some tests with their masks lifted, and how it shows progress. */
#pragma once

#include "base/child.h"
#include "base/scratch.h"
#include "model/match/registry.h"
#include "rerun/survey.h"

typedef struct {
    const VerifySettings *settings;
    const char *folder;   /* the registry's; commands run in it */
    const char *registry; /* absolute */
    const char *program;  /* this one */
    char **tags;          /* K=V, config included */
    bool lift_skipif;
    double timeout;
    const char *db; /* the history; NULL for the one beside the registry */
    const Survey *survey;
} RunnerSetup;

/* A word of the registry's command, with the run's config in place of {config}. */
char *runner_setup_word(const RunnerSetup *setup, guint index);

typedef struct {
    Test test;
    bool under_xfail;
    bool alone;           /* it gets a batch of its own */
    bool was_doubted;     /* in the last round, which therefore does not count */
    bool was_in_bad_exit; /* in some round, and no single test was to blame */
} Target;

/* One start of the harness. */
typedef struct {
    const RunnerSetup *setup;
    const GPtrArray *targets; /* NULL when it is asked which tests exist */
    Scratch *scratch;
    ChildPlan plan;     /* starts as the registry's command */
    char *report;       /* where the results or the list go */
    gint64 prepared_at; /* by the wall clock */
} Launch;

/* In unskip's JSON Lines, the start of the line that announces a test. */
#define OWN_LINES_START "{\"start\""

typedef void (*TestFound)(void *data, const Test *test);

typedef struct {
    bool (*prepare)(Launch *launch, GError **error);
    /* One start before all others, and whether its report told what is needed. Both may be NULL. */
    bool (*prepare_survey)(Launch *launch, GError **error);
    bool (*read_survey)(const char *text, Survey *survey);
    /* Only tests of one group share a batch. May be NULL. */
    const void *(*group_of)(const Survey *survey, const Test *test);
    /* Adds new strings to a set: the ids of tests whose pass in the report would mislead. May be NULL. */
    void (*find_failed_attempts)(const Launch *launch, GHashTable *ids);
    /* Takes out of the report what our own flags put in. May be NULL. */
    bool (*tidy_report)(const Launch *launch, GError **error);
    const char *exit_advice; /* for when it exits badly whatever it runs; may be NULL */
    /* NULL if it cannot list its tests. */
    void (*parse_list)(const char *text, TestFound found, void *data);
    /* NULL, or why this test cannot be asked for. */
    const char *(*refusal)(const VerifySettings *settings, const Test *test);
    /* Whether a `step` line announces this test. May be NULL. */
    bool (*step_is)(const char *line, const Test *test);
    const char *banner; /* it has started once a line holds this; NULL if nothing is known of its output */
    const char *step;   /* a line with this comes for each test */
    bool steps_in_report;
    bool can_run_no_test;    /* and still goes through its start and its end */
    bool keeps_time;         /* it ends a test that hangs */
    bool names_in_arguments; /* which limits the size of a batch */
} Runner;

extern const Runner runner_pytest, runner_gtest, runner_lit, runner_ctest, runner_reference, runner_command;

/* The registry's command, before a runner has prepared it. */
Launch *launch_new(const RunnerSetup *setup, const GPtrArray *targets, GError **error);
void launch_free(Launch *launch);

void launch_add(Launch *launch, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds "FLAG=PATH" if the setup names a history. */
void launch_add_db(Launch *launch, const char *flag);
/* NULL unsets it. */
void launch_set_variable(Launch *launch, const char *name, const char *value);
/* Writes the targets one a line, and gives the file's path. */
char *launch_write_tests(const Launch *launch, const char *(*name_of)(const Test *test), GError **error);

const char *runner_test_id(const Test *test);
const char *runner_refuse_line_breaks(const VerifySettings *settings, const Test *test);
/* For a list of identities, node ids or lit names, one a line. */
void runner_parse_names(const char *text, TestFound found, void *data);

static inline const Target *launch_target(const Launch *launch, guint index)
{
    return launch->targets->pdata[index];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launch, launch_free)
