/* Everything that is known about one entry, or about the tests of one name. */
#pragma once

#include "model/history/cause.h"
#include "ops/query/status.h"
#include "vcs/blame.h"

typedef struct {
    const Run *run;
    Row result;
} PastResult;

typedef struct {
    const Test *test;
    Facets *facets;       /* of its newest result */
    GArray *results;      /* of PastResult, oldest first */
    GPtrArray *covering;  /* the assessments that have a cell of it */
    Failure last_failure; /* NULL texts if it never failed */
} TestStory;

/* The commits between the last failure of some cells and their first pass. */
typedef struct {
    const Run *failure, *first_pass;
    guint cells;
    GArray *commits; /* of CommitTitle: the newest few */
    guint total;
} FixRange;

typedef struct {
    Judgement *judgement;
    const Assessment *assessment; /* NULL if tests were asked for */
    Blame age;
    Causes *causes;  /* its failing cells */
    GArray *stories; /* of TestStory */
    GArray *fixes;   /* of FixRange, for the entry or the tests */
} Explanation;

/* From `added`, which gives no commit, else by blame. The caller frees the commit. */
Blame explain_age(Project *project, const Entry *entry);

/* `what` is an entry's id or "file:line", or a test's identity, node id or name. */
Explanation *explain(Project *project, const char *what, GError **error);
void explanation_free(Explanation *explanation);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)
