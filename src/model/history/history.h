/* Runs in memory, with the tests and facet sets that their rows refer to by number. */
#pragma once

#include "base/error.h"
#include "model/history/run.h"
#include "model/match/subject.h"

typedef struct {
    char *message;
    char *text;
} Failure;

void failure_clear(Failure *failure);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Failure, failure_clear)

/* Failure texts outweigh everything else, so they stay on disk until they are asked for. */
typedef struct {
    bool (*load)(void *data, guint32 number, Failure *failure, GError **error);
    void *data;
} FailureSource;

/* Number 0 gives empty texts. */
bool failure_load(const FailureSource *source, guint32 number, Failure *failure, GError **error);

typedef struct {
    GArray *tests;         /* of Test, by number; one with a NULL id is unused */
    GPtrArray *facet_sets; /* by number */
    GPtrArray *runs;       /* oldest first, after history_sort() */
    GPtrArray *retired;    /* runs that `gc` emptied: only their files still matter */
    GStringChunk *strings;
    GHashTable *test_numbers; /* made on the first search */
    GHashTable *facet_numbers;
} History;

History *history_new(void);
void history_free(History *history);
void history_sort(History *history);

/* Maps the fingerprint of each file to its run, retired or not. */
GHashTable *history_file_owners(const History *history);

/* The run that `part` continues: it has the same name and config. If there are only such runs that it cannot
 * belong to, gives NULL and says why in `conflict`. */
Run *history_find_continued(const History *history, const Run *part, char **conflict);

/* Gives the test, which is new if no test has its id, the next free number. */
guint32 history_intern_test(History *history, const Test *test);
guint32 history_intern_facets(History *history, const Facets *facets);
/* For loading a stored history, whose numbers are given. */
void history_put_test(History *history, guint32 number, const Test *test);
void history_put_facets(History *history, guint32 number, Facets *facets);
/* 0 if there is none. */
guint32 history_find_test(const History *history, const char *id);

static inline const Test *history_test(const History *history, guint32 number)
{
    return &g_array_index(history->tests, Test, number);
}

static inline const Facets *history_facets(const History *history, guint32 number)
{
    return history->facet_sets->pdata[number];
}

static inline guint history_run_count(const History *history)
{
    return history->runs->len;
}

/* One past the highest test number. */
static inline guint32 history_test_end(const History *history)
{
    return history->tests->len;
}

static inline Run *history_run(const History *history, guint index)
{
    return history->runs->pdata[index];
}

/* The subject of a result, without derived facets. */
Subject history_subject(const History *history, const Run *run, const Row *row);
/* The subject of one of that result's samples. */
Subject history_sample_subject(const History *history, const Subject *result, const Row *sample);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)
