/* The entries that a command is asked to work on: by id, by a glob of ids, by --where, and by path. */
#pragma once

#include "model/judge/verdict.h"
#include "ops/project.h"

/* Any part may be NULL or empty. An entry has to fit every part that is given. */
typedef struct {
    const char *const *ids;   /* each an id, a unique prefix of one, FILE:LINE, or a glob of ids */
    char **where;             /* as for filter_parse() */
    const char *const *paths; /* files and folders that hold the entry, or a test that it covers */
} EntryChoice;

/* Gives the chosen Entries in the registry's order; all if nothing is asked. Fails if something is asked and
 * none fits. It may read results, so call it before project_end_reading(). */
GPtrArray *choice_find_entries(Project *project, const Judgement *judgement, const EntryChoice *choice,
                               GError **error);
/* The same, but `where` and `paths` may leave none, as they do while the tests are not known. */
GPtrArray *choice_find_entries_so_far(Project *project, const Judgement *judgement, const EntryChoice *choice,
                                      GError **error);
/* The set of Entries that `ids` name one by one, and not by a glob. */
GHashTable *choice_find_named(const Project *project, const EntryChoice *choice);

bool choice_has_ids(const EntryChoice *choice);
/* Whether nothing is asked. */
bool choice_is_all(const EntryChoice *choice);
/* Whether something is asked, and with no glob, `where` or path. */
bool choice_is_by_name(const Project *project, const EntryChoice *choice);
/* Its ids and --where flags for a shell, each after a space. */
char *choice_shell_words(const EntryChoice *choice);
