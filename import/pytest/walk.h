/* Where a scan of a file stands, and how it notes what it finds there. */
#pragma once

#include "import/pytest/names.h"
#include "model/match/condition.h"

/* A condition that holds wherever the scan is now. */
typedef struct {
    Condition *condition;
    char *source;
    Span span; /* of what states it, for its comments */
} WalkGuard;

typedef struct {
    Names names;
    GPtrArray *classes;      /* the PY_CLASS nodes around it */
    const PyNode *function;  /* the outermost one around it, or NULL */
    const PyNode *decorated; /* the definition whose decorators it is in, or NULL */
    GArray *guards;
    guint first_guard;      /* those before it say where a test exists, and not where it is masked */
    bool is_followed;       /* a later statement of the function may run */
    bool is_in_decorator;   /* in the body of a function whose uses are the entries */
    GHashTable *used_names; /* the aliases that the file has used */
} Walk;

/* Takes the condition. */
void walk_push_guard(Walk *walk, Condition *condition, char *source, Span span);
void walk_push_test(Walk *walk, const PyNode *test, bool wanted);
void walk_pop_guards(Walk *walk, guint count_before);
Condition *walk_condition(const Walk *walk);

typedef struct {
    MarkForm form;
    const PyNode *node;    /* its span is the mark's */
    const PyNode *context; /* what it is written in, for comments and its identity; may be NULL */
    const char *detail;    /* more for its identity; may be NULL */
} MarkPlace;

/* Takes the meaning and `call_when`. */
void walk_add_use(Walk *walk, const MarkPlace *place, MaskMeaning meaning, char *call_when);
void walk_report(Walk *walk, const PyNode *node, const char *what);

void walk_init(Walk *walk, PyTree *tree, MarkScan *scan);
void walk_clear(Walk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)
