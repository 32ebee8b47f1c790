/* An entry that matches no test is dead only if nothing else can explain that. */
#pragma once

#include "model/judge/history_index.h"

typedef struct AbsenceCheck AbsenceCheck;

AbsenceCheck *absence_check_new(const HistoryIndex *index);
void absence_check_free(AbsenceCheck *check);

typedef struct {
    char *why_not_dead;  /* NULL if it is dead in that environment */
    bool needs_census;   /* a new complete run would settle it */
    bool lacks_property; /* no test has one of its facets now */
    bool on_dirty_tree;
} Absence;

Absence absence_check_entry(AbsenceCheck *check, const Entry *entry, const Environment *environment);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AbsenceCheck, absence_check_free)
