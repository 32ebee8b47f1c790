/* What every use case works on: a registry, the history beside it, and the checkout around them. */
#pragma once

#include "base/sources.h"
#include "base/spool.h"
#include "model/history/history.h"
#include "model/match/registry.h"
#include "ops/proof/placing.h"
#include "store/sharing.h"
#include "vcs/vcs.h"

#define REGISTRY_NAME "unskip.yaml"

typedef struct {
    const char *registry_path; /* NULL for the nearest one upward */
    const char *db_path;       /* NULL for the one beside the registry */
    GPtrArray *notes;          /* gets what the user should be told beside the result; may be NULL */
    Origin origin;
    const char *program; /* see Project; NULL for plain "unskip" */
    bool tells_each_warning;
    bool tells_no_warning; /* as the caller shows them */
} ProjectOptions;

typedef struct {
    char *registry, *folder, *db;
    bool db_is_default;
} ProjectPaths;

typedef struct {
    ProjectPaths paths;
    char *program; /* how a suggested command starts, so that it finds this project: "unskip -C ../app" */
    ScanCache *scans;
    Sources *sources;
    Registry *registry;
    bool keeps_registry; /* the program ends with this project, so freeing each entry would be wasted */
    GPtrArray *notes;

    History *history;       /* empty until project_load_history() */
    FailureSource failures; /* for the stored runs, and for files read into the history */
    LastPull last_pull;
    Store *store;
    Spool *spool;

    Vcs *vcs; /* see project_vcs() */
    bool looked_for_vcs;
    const Snapshot *staged; /* lent by the hook, which judges it in place of the work tree */
    Placing *placing;       /* NULL until the runs are placed */
} Project;

/* `given` may be NULL. */
char *project_find_registry(const char *given, GError **error);

Project *project_open(const ProjectOptions *options, GError **error);
void project_free(Project *project);
void project_note(Project *project, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* NULL outside a checkout. */
Vcs *project_vcs(Project *project);
/* As `git apply` and CI systems want it: from the top of the checkout, and behind any symlink. */
char *project_path_from_top(Project *project, const char *path);
/* Replaces `history` with what is stored, and places its runs in the checkout. Writers of the history wait
 * from now until project_end_reading(). */
bool project_load_history(Project *project, GError **error);
/* The same from a store that is open already, which the project takes. A NULL store fails. */
bool project_load_history_from(Project *project, Store *store, GError **error);
/* Call it after runs were added to the history. */
void project_place_runs(Project *project);
/* Fails if results could not be read. Call it before anything is printed or written, or waited for. */
bool project_end_reading(Project *project, GError **error);
/* For commands that show results: says so if a pull has left some out. */
void project_note_unpulled(Project *project);
/* The store, for writing. Makes the default folder, which ignores itself in git. */
Store *project_open_store(Project *project, GError **error);
/* Keeps a failure that is not stored yet, under a number that `failures` can load. */
bool project_keep_failure(Project *project, const char *message, const char *text, guint32 *number,
                          GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)
