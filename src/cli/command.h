/* What a command is, and what it is given. */
#pragma once

#include "ops/edit/proposal.h"
#include "ops/ingest/given_files.h"
#include "ops/query/check.h"
#include "ops/query/compare.h"
#include "ops/sweep/confirm.h"

typedef enum { EXIT_FINE, EXIT_FINDINGS, EXIT_BAD_INPUT } ExitCode;

/* Those that every command takes. */
typedef struct {
    char **folders;
    char *registry;
    char *db;
    gboolean help;
    gboolean version;
} GlobalFlags;

/* What is shown, and what makes the exit code 1. */
typedef struct {
    char *format;
    char *fail_on;
    char *verdict;
    gboolean all;
    gboolean samples;
    gboolean strict;
} OutputFlags;

/* Which results are looked at. */
typedef struct {
    char **where;
    char *rows;
    char *columns;
    char *only_run;
} QueryFlags;

/* How tests are run again. */
typedef struct {
    char *jobs;
    char *timeout;
    char *memory;
    char *tests;
    char *budget;
    char *build;
    gboolean lift_skipif;
    gboolean progress;
} RerunFlags;

/* How entries are edited, and what new ones say. */
typedef struct {
    gboolean write;
    gboolean commit;
    gboolean confirm;
    gboolean narrow;
    gboolean demote;
    gboolean force;
    gboolean accept;
    char *reason;
    char *issue;
    char *owner;
    char *cause;
    char *into;
    char *config;
    char *expect;
} EditFlags;

/* Whether runs go to the team's remote, and which that is. */
typedef struct {
    gboolean push;
    gboolean pulls_all;
    char *remote;
} ShareFlags;

/* Every flag of every command, as it was typed; flags.c describes them. */
typedef struct {
    GlobalFlags global;
    OutputFlags output;
    QueryFlags query;
    RerunFlags rerun;
    EditFlags edit;
    ShareFlags share;
    RunOptions run;
    CompareOptions compare;
    char *keep;
    gboolean dry_run;
} Flags;

typedef struct {
    Flags flags;
    const char *const *arguments; /* ends with NULL */
    char **test_command;          /* the words after "--", if the command takes them; else NULL */
    GPtrArray *notes;             /* printed on standard error at the end */
    GString *program;             /* "unskip", and the flags that say where the project is */
} Invocation;

typedef struct {
    const char *name;
    const char *usage; /* its arguments */
    const char *summary;
    const char *details;
    const char *flags;   /* their names, with spaces between */
    const char *formats; /* the values of --format, with spaces between; the first is the default */
    int least_arguments;
    int most_arguments; /* -1 for any number */
    bool takes_command; /* after "--" */
    /* Setting `error` makes the exit code EXIT_BAD_INPUT. */
    ExitCode (*run)(const Invocation *invocation, GError **error);
} Command;

#define CHOICE_HELP "An ID may also be a unique prefix of one, FILE:LINE, or a glob such as 'softmax-*'."
#define RUN_FLAGS "tag run shard at commit branch exit-status complete lifted list"

extern const Command command_init, command_sweep, command_read, command_ingest, command_check, command_status,
    command_explain, command_match, command_runs, command_diff, command_matrix, command_report, command_merge,
    command_gc, command_export, command_verify, command_compare, command_catalog, command_reference,
    command_prune, command_add, command_lint, command_hook, command_tui, command_import, command_push,
    command_pull;

ProjectOptions invocation_project_options(const Invocation *invocation);
Project *invocation_project(const Invocation *invocation, GError **error);
Project *invocation_project_with_history(const Invocation *invocation, GError **error);
/* Loads the history, and reads the files as one more run, which the flags describe. */
bool invocation_load_runs(const Invocation *invocation, Project *project, const char *const *files,
                          GError **error);
/* The gate's findings on the given files, which join the stored runs, or else on the newest run. */
Check *invocation_check_in_history(const Invocation *invocation, Project *project, GError **error);
/* Writes the proposal if asked, and reports it. NULL is a failure. */
ExitCode invocation_carry_out(const Invocation *invocation, const Proposal *proposal, const char *if_none,
                              GError **error);
/* The same for one that was tried. */
ExitCode invocation_carry_out_tried(const Invocation *invocation, const Proposal *proposal,
                                    const Confirmation *confirmation, const char *if_none, GError **error);
/* Leaves `count` alone if the flag was not given. */
bool invocation_parse_count(const char *text, const char *flag, guint *count, GError **error);
/* Leaves `seconds` alone if the flag was not given. */
bool invocation_parse_seconds(const char *text, const char *flag, double *seconds, GError **error);
/* What the flags say about running tests. */
bool invocation_test_bed(const Invocation *invocation, TestBedOptions *options, GError **error);
bool invocation_wants(const Invocation *invocation, const char *format);
/* Shows on a terminal how many results have been read. */
const Progress *invocation_progress(void);
/* A bit for each of the comma-separated words in `list`, by its index in `words`. */
bool invocation_parse_set(const char *list, const char *what, const char *const *words, unsigned *set,
                          GError **error);
/* The tags and files of this command line, quoted for a shell, each after a space. */
char *invocation_run_words(const Invocation *invocation);
