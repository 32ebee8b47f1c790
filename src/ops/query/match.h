/* Tells a harness which entries apply to a test, or to one of its samples. */
#pragma once

#include "ops/ingest/run_options.h"

typedef struct Lookup Lookup;

typedef struct {
    const Entry *entry;
    const char *missing_key; /* may be NULL */
} Doubt;

/* What a harness needs to know to tag its run. */
typedef struct {
    Facets *tags; /* those in force, and the config */
    const GPtrArray *configs;
    GPtrArray *named_keys;     /* the facets that entries or `policy.supported` name and a tag could give */
    GPtrArray *condition_keys; /* those of them that a `when` or `policy.supported` names */
    const Facets *history_tags;
} Setting;

typedef struct {
    Json *number;    /* the question's own, to be echoed; may be NULL */
    Setting setting; /* for a question about tags, which has no test */
    char *test;
    GPtrArray *entries; /* those that apply */
    GArray *doubts;     /* those for which it is unknown */
} Answer;

void answer_clear(Answer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Answer, answer_clear)

Lookup *lookup_new(const Project *project, const RunOptions *options, GError **error);
void lookup_free(Lookup *lookup);
/* `question` is a test's identity or node id, or JSON: {"test": ..., "facets": {...}, "sample": {...}}.
 * With a "failure" in it, the entries whose `fails_with` does not accept that are left out.
 * {"tags": {...}} adds tags for the questions that follow. So does "detected" beside it, for the keys that
 * have no tag yet, and in the history's spelling. */
bool lookup_answer(Lookup *lookup, const char *question, Answer *answer, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lookup, lookup_free)
