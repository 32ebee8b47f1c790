/* How each kind of harness is told to run some tests, lifted or not, and how it shows progress. */
#pragma once

#include "base/child.h"
#include "base/scratch.h"
#include "model/match/registry.h"
#include "rerun/progress.h"
#include "rerun/survey.h"

/* Tells `unskip match` to leave out the lists that the harness obeys by itself. */
#define HARNESS_READS_LISTS_VARIABLE "UNSKIP_HARNESS_READS_LISTS"
#define HARNESS_READS_PLAIN_LISTS_VARIABLE "UNSKIP_HARNESS_READS_PLAIN_LISTS"
/* In a launch's folder. */
#define TESTS_FILE_NAME "tests"
#define STOP_FILE_NAME "stop"

typedef enum {
    LIST_RUNNABLE, /* the tests that the runner can be asked for */
    LIST_SELECTED, /* those that the command itself would run */
    LIST_WIDELY,   /* all that can be found, whatever the command selects */
} ListScope;

typedef struct {
    const VerifySettings *settings;
    const char *folder;       /* where the command runs */
    const char *build_folder; /* the registry's */
    char *registry;           /* absolute */
    char *program;            /* this one */
    char **tags;              /* K=V, config included */
    bool lift_skipif;
    bool lifts_marks_by_patch; /* so the plugin must leave the others on: some cost too much to run */
    double timeout;
    guint64 memory; /* the most bytes that one start of the runner may hold; 0 for no cap */
    char *db;       /* the history; NULL for the one beside the registry */
    const Survey *survey;
    ProgressShower show_progress; /* may be NULL */
    gint64 deadline;              /* by the monotonic clock; 0 for none */

    /* These change from run to run. */
    bool is_lifted;
    const char *stand_ins; /* their folder */
    bool has_python_in_place;
    bool reads_plain_lists; /* the tests or the build were seen to read one */
    ListScope list_scope;
    bool waits_after_listing; /* see job_await_list() */
} RunnerSetup;

/* A word of a command, with the run's config in place of {config}. */
char *runner_setup_fill_in(const RunnerSetup *setup, const char *word);
/* After a signal, or the deadline. */
bool runner_setup_must_stop(const RunnerSetup *setup);
void runner_setup_show(const RunnerSetup *setup, const TestProgress *progress);

typedef struct {
    Test test;
    bool under_xfail;
    bool alone;           /* it gets a batch of its own */
    bool was_doubted;     /* in the last round, which therefore does not count */
    bool was_in_bad_exit; /* in some round, and no single test was to blame */
    bool stays_masked;    /* by the new lines of a narrowed entry, if the harness understands them */
    guint neighbourhood;  /* if not 0, those that share it and follow each other stay in one batch */
} Target;

/* It owns its strings. */
Target *target_new(const Test *test);
/* An array that frees its Targets. */
GPtrArray *targets_new(void);

/* One start of the harness. */
typedef struct {
    const RunnerSetup *setup;
    const GPtrArray *targets; /* NULL when it is asked which tests exist */
    Scratch *scratch;
    ChildPlan plan;     /* starts as the registry's command */
    char *report;       /* where the results or the list go */
    char *list;         /* where the list goes instead, or NULL */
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
    /* NULL if it has the plugin, or cannot list its tests. */
    void (*parse_list)(const char *text, TestFound found, void *data);
    /* Whether the command may leave tests out of that list. NULL if it never does. */
    bool (*may_select_part)(const VerifySettings *settings);
    /* What a test shares with those that it may disturb. NULL if each runs apart from the others. */
    char *(*neighbourhood_of)(const Test *test);
    /* NULL, or why this test cannot be asked for. */
    const char *(*refusal)(const VerifySettings *settings, const Test *test);
    /* Whether a `step` line announces this test. May be NULL. */
    bool (*step_is)(const char *line, const Test *test);
    const char *banner; /* it has started once a line holds this; NULL if nothing is known of its output */
    const char *step;   /* a line with this comes for each test */
    bool steps_in_report;
    bool has_plugin;    /* it serves patched Python, lists and then waits, and can stop between tests */
    bool renames_tests; /* a patch that drops DISABLED_ gives a test another name */
    bool can_list_widely;
    bool can_run_no_test;    /* and still goes through its start and its end */
    bool keeps_time;         /* it ends a test that hangs */
    bool names_in_arguments; /* which limits the size of a batch */
} Runner;

extern const Runner runner_pytest, runner_gtest, runner_lit, runner_ctest, runner_reference, runner_command,
    runner_unittest;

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
char *runner_suite_of(const Test *test);
/* For an identity, a node id or a lit name. */
void runner_parse_name(const char *written, TestFound found, void *data);
/* The same, one a line. */
void runner_parse_names(const char *text, TestFound found, void *data);

static inline bool runner_can_list(const Runner *runner)
{
    return runner->has_plugin || runner->parse_list;
}

static inline const char *launch_list_path(const Launch *launch)
{
    return launch->list ? launch->list : launch->report;
}

static inline const Target *launch_target(const Launch *launch, guint index)
{
    return launch->targets->pdata[index];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launch, launch_free)
