/* The runs of a project, with the tests and facet sets that their rows refer to by number. The results of
 * stored runs stay in the store, and are handed out one test at a time. */
#pragma once

#include "model/history/failure.h"
#include "model/history/lineage.h"
#include "model/history/row_window.h"
#include "model/history/test_results.h"
#include "model/match/subject.h"

typedef struct History History;

History *history_new(void);
void history_free(History *history);

/* Runs, oldest first. */

guint history_run_count(const History *history);
Run *history_run(const History *history, guint index);
/* Takes the run. Call history_order_runs() after the last. */
void history_add_run(History *history, Run *run);
/* Call it whenever runs were added, or their rows, times or standings have changed. */
void history_order_runs(History *history);
/* Runs that `gc` emptied are kept apart, since only their files still matter. This moves each run to where it
 * now belongs, and orders them. */
void history_sort_out_emptied(History *history);
const GPtrArray *history_emptied_runs(const History *history);
/* Hands over all the runs, the emptied ones first. history_load_run() can still read their rows. */
GPtrArray *history_take_runs(History *history);

/* Maps the fingerprint of each file to its run, emptied or not. */
GHashTable *history_file_owners(const History *history);
/* The run that `part` continues: it has the same name and config. If there are only such runs that it cannot
 * belong to, gives NULL and says why in `conflict`. `labels` are as for run_conflict(). */
Run *history_find_continued(const History *history, const Run *part, GHashTable *labels, char **conflict);

typedef enum { RUNS_ALL, RUNS_NOT_FOREIGN } RunChoice;

/* All that those runs lack. It has no tests if they are whole. */
Unpulled *history_unpulled(const History *history, RunChoice runs);
/* A gap is a run of the team's that could not be read. Any test may have failed in it. */
void history_set_gap(History *history, bool has_gap);
bool history_has_gap(const History *history);

void history_set_lineage(History *history, const Lineage *lineage);
const Lineage *history_lineage(const History *history);

/* Tests and facet sets. */

/* Numbers start at 1, and are below this. */
guint32 history_test_end(const History *history);
/* Its id is NULL if no test has the number. */
const Test *history_test(const History *history, guint32 number);
/* 0 if there is none. */
guint32 history_find_test(const History *history, const char *id);
/* Gives the test, which is new if no test has its id, the next free number. */
guint32 history_intern_test(History *history, const Test *test);
/* The numbers of the test and its twins, or NULL if it has none; see twins.h. */
const GArray *history_twins(const History *history, guint32 number);

guint32 history_facets_end(const History *history);
/* Whether any result has facets of its own. */
bool history_has_facets(const History *history);
/* NULL for number 0. */
const Facets *history_facets(const History *history, guint32 number);
guint32 history_intern_facets(History *history, const Facets *facets);
/* The number of those facets with `strict=true` added. */
guint32 history_intern_strict(History *history, guint32 number);

/* For loading a stored history, whose numbers are given. The second takes the facets. */
void history_put_test(History *history, guint32 number, const Test *test);
void history_put_facets(History *history, guint32 number, Facets *facets);
void history_set_row_source(History *history, RowSource source);

/* Results. */

/* Quickest if the tests are asked for in the order of their numbers. After a fault it gives no results, so
 * call history_check() before anything is concluded from them. */
TestResults *history_results(const History *history, guint32 test);
bool history_check(const History *history, GError **error);
/* All the rows of one run, as a new reference. A fault also stays for history_check(). */
GArray *history_read_run(const History *history, const Run *run, GError **error);
/* The same, but they stay in `run->rows`. */
bool history_load_run(const History *history, const Run *run, GError **error);

/* The subject of a result, without derived facets. */
Subject history_subject(const History *history, const Run *run, const Row *row);
/* The subject of one of that result's samples. */
Subject history_sample_subject(const History *history, const Subject *result, const Row *sample);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)
