/* What the checkout knows about the code behind a history's runs, and the order that this gives them.
 * Ancestry orders evidence, and time only breaks ties. */
#pragma once

#include "model/history/ancestry.h"
#include "model/history/run.h"
#include "model/match/entry.h"

/* All zeros stands for no checkout. */
typedef struct {
    const Ancestry *ancestry;
    /* Whether the entry was in place for the run, and has been ever since. With a subject it is enough that
     * some entry of its kind covered that. */
    bool (*had_entry)(void *data, const Run *run, const Entry *entry, const Subject *subject);
    /* Whether `pass` still had a change that may be the fix, and that has been undone since. Such a change
     * came after `failure`, which may be NULL, and `first_pass` had it. */
    bool (*fix_was_undone)(void *data, const Run *failure, const Run *first_pass, const Run *pass);
    bool (*differs_only_in_registry)(void *data, const Run *run, const Run *other);
    void *data;
} Lineage;

/* Sets the turns of the runs. The order in which they were stored plays no part. */
void lineage_order_runs(const GPtrArray *runs);

/* Whether `run` surely came after all of `earlier`, in code and else in time. */
bool lineage_follows(const Lineage *lineage, const Run *run, const Run *earlier);

/* Whether the two surely ran on one tree, edits to the registry apart. */
bool lineage_has_same_code(const Lineage *lineage, const Run *run, const Run *other);
/* Whether `run` surely had commits that `other` lacked. */
bool lineage_has_other_code(const Lineage *lineage, const Run *run, const Run *other);
/* As the fields of the same names, with or without a checkout. The first also minds the entry's `added`. */
bool lineage_had_entry(const Lineage *lineage, const Run *run, const Entry *entry, const Subject *subject);
bool lineage_fix_was_undone(const Lineage *lineage, const Run *failure, const Run *first_pass,
                            const Run *pass);

/* Runs that a later one must all follow, such as the failures that a pass must answer. It keeps only those
 * that no other stands for. All zeros is empty. */
typedef struct {
    GPtrArray *placed;
    const Run *latest, *latest_committed; /* of those that ancestry alone does not order */
} Barrier;

void barrier_add(Barrier *barrier, const Lineage *lineage, const Run *run);
bool barrier_is_passed_by(const Barrier *barrier, const Lineage *lineage, const Run *run);
void barrier_clear(Barrier *barrier);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Barrier, barrier_clear)
