#include "report/evidence_phrases.h"

#include "base/text.h"
#include "ops/ingest/given_files.h"
#include "report/phrases.h"

#define IN_AMBIGUOUS_REPORTS "in reports that cannot tell a pass from an expected failure or a todo"
#define IN_CACHED_RESULTS "in cached results"

static char *phrase_gap(const Cell *cell)
{
    static const char *const gaps[] = {
        [GAP_NEVER_RAN] = "never ran",
        [GAP_SKIPPED] = "never ran: it was skipped",
        [GAP_UNKNOWN] = "is unknown: the condition cannot be decided",
        [GAP_NEEDS_LIFTED] = "needs a lifted run, in which no part of the test is skipped",
        [GAP_NOT_IN_FORCE] =
            "passed only where its list was not in force; run it in the mode that the list is for",
        [GAP_NEEDS_STRICT] = "needs a strict run, with no check relaxed",
        [GAP_STRICT_FAILURE] = "failed only under a strict check",
        [GAP_DOUBTFUL] = "passed only in runs that may hide a failed attempt",
        [GAP_BROKEN_RUN] = "passed only in a broken run, as when the runner exits badly",
        [GAP_AMBIGUOUS] = ("passed only " IN_AMBIGUOUS_REPORTS),
        [GAP_CACHED] = ("passed only " IN_CACHED_RESULTS),
        [GAP_SAMPLES_CUT_SHORT] = "failed outside its samples",
    };
    if (cell->gap == GAP_UNKNOWN && cell->missing_key)
        return g_strdup_printf("is unknown: the facet '%s' is missing", cell->missing_key);
    return g_strdup(gaps[cell->gap]);
}

/* It follows "passed only" or "passed, but only". */
static char *phrase_discount(const Cell *cell)
{
    static const char *const discounts[] = {
        [DISCOUNT_NOT_IN_HEAD] = "on code that is not known to be here",
        [DISCOUNT_CLOCK_AHEAD] = "in runs that were dated in the future",
        [DISCOUNT_OLDER_CODE] = "on older code, or on code that was reverted",
        [DISCOUNT_OTHER_SIDE] = "on a branch, before that was merged with the code that failed",
        [DISCOUNT_BEFORE_FAILURE] = "in runs that are not surely newer than its failure",
        [DISCOUNT_UNDONE] = "before a change was reverted",
        [DISCOUNT_MASKED_SINCE] = "before it was skipped",
        [DISCOUNT_BEFORE_ENTRY] = "before the entry was added",
        [DISCOUNT_REPEATED] = "in results that came again",
        [DISCOUNT_OLD] = "more than policy.max_age days before the newest run",
        [DISCOUNT_BEFORE_UPGRADE] = "before the upgrade",
    };
    if (cell->discount == DISCOUNT_NONE && cell->gap == GAP_AMBIGUOUS)
        return g_strdup(IN_AMBIGUOUS_REPORTS);
    if (cell->discount == DISCOUNT_NONE && cell->gap == GAP_CACHED)
        return g_strdup(IN_CACHED_RESULTS);
    if (cell->discount == DISCOUNT_LACKS_TAG)
        return g_strdup_printf("in runs that lack --tag %s=%s", cell->missing_key,
                               facets_get(cell->environment->tags, cell->missing_key));
    return g_strdup(discounts[cell->discount]);
}

static char *phrase_streak(const Cell *cell, const char *discount)
{
    if (cell_is_outdated(cell))
        return g_strdup_printf("passed only %s", discount);
    if (cell->streak >= cell->needed_streak)
        return g_strdup_printf("passed %u %s", cell->streak,
                               text_plural(cell->streak, "run", "runs in a row"));
    return g_strdup_printf("passed %u of the %u runs in a row that prove it%s%s", cell->streak,
                           cell->needed_streak, discount ? ", not counting passes " : "",
                           text_or(discount, ""));
}

char *phrase_cell(const Cell *cell)
{
    static const char *const instabilities[] = {
        [UNSTABLE_IN_ONE_RUN] = "both passed and failed in one run",
        [UNSTABLE_ON_ONE_TREE] = "failed and then passed on the same code",
        [UNSTABLE_BY_TURNS] = "failed, passed and failed again",
    };
    g_autofree char *discount = phrase_discount(cell);
    bool gap_says_more = cell->gap != GAP_NEVER_RAN && cell->gap != GAP_SKIPPED;
    if (cell->state == CELL_UNTESTED)
        return discount && !gap_says_more ? g_strdup_printf("passed only %s", discount) : phrase_gap(cell);
    if (cell->stability != STABLE)
        return g_strdup(instabilities[cell->stability]);
    if (cell->state == CELL_PASSING)
        return phrase_streak(cell, discount);
    if (!discount && cell->failure.run->standing.failure_weight == WEIGHT_UNSURE)
        return g_strdup("failed on code that may not be here, and has not passed since");
    return discount ? g_strdup_printf("fails, and passed only %s", discount) : g_strdup("fails");
}

static bool has_siblings(const Judgement *judgement, const Environment *environment)
{
    return environments_in(judgement->index->environments, environment->config)->len > 1;
}

char *phrase_test_in(const Judgement *judgement, guint32 test, const char *config,
                     const Environment *environment)
{
    const char *name = history_test(judgement->index->history, test)->name;
    if (environment && has_siblings(judgement, environment))
        return g_strdup_printf("%s on %s", name, environment->name);
    bool is_only_config = judgement->configs->len == 1 && judgement->configs->pdata[0] == config;
    return is_only_config ? g_strdup(name) : g_strdup_printf("%s on %s", name, config);
}

char *phrase_cell_name(const Judgement *judgement, const Cell *cell)
{
    return phrase_test_in(judgement, cell->test, cell->environment->config, cell->environment);
}

/* ", in os=windows" where that tells something. */
static void append_failing_places(GString *text, const Judgement *judgement, const Assessment *assessment)
{
    g_autoptr(GArray) holdups = holdups_of(assessment);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool tells = false;
    for (guint i = 0; i < holdups->len; i++) {
        const Holdup *holdup = &g_array_index(holdups, Holdup, i);
        if (holdup->failing) {
            g_ptr_array_add(names, holdup->environment->name);
            tells |= has_siblings(judgement, holdup->environment);
        }
    }
    g_autofree char *some = list_some_names(names);
    if (tells)
        g_string_append_printf(text, ", in %s", some);
}

static void append_counts(GString *text, const Judgement *judgement, const Assessment *assessment)
{
    g_autofree char *cells = phrase_count(assessment->cells->len, "cell", "cells");
    guint shortest = G_MAXUINT;
    for (guint i = 0; i < assessment->cells->len; i++)
        if (assessment_cell(assessment, i)->state == CELL_PASSING)
            shortest = MIN(shortest, assessment_cell(assessment, i)->streak);
    if (assessment->passing)
        g_string_append_printf(text, "passes on %u of %s, %u %s", assessment->passing, cells, shortest,
                               text_plural(shortest, "run", "runs in a row"));
    if (assessment->failing) {
        g_string_append_printf(text, "%sfails on %u of %s", assessment->passing ? "; " : "",
                               assessment->failing, cells);
        append_failing_places(text, judgement, assessment);
    }
    if (!assessment->passing && !assessment->failing)
        g_string_append_printf(text, "no evidence on its %s", cells);
}

/* An environment in which a test failed, and whose upgrade the test passes in; or NULL. */
static const Environment *find_upgraded(const Judgement *judgement, const Assessment *assessment)
{
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        if (cell->state != CELL_PASSING || !cell->failure.run)
            continue;
        const Environment *own =
            environments_membership(judgement->index->environments, cell->failure.run)->own;
        if (own->state == ENVIRONMENT_UPGRADED)
            return own;
    }
    return NULL;
}

char *phrase_argument(const Judgement *judgement, const Assessment *assessment)
{
    if (assessment->why)
        return g_strdup(assessment->why);
    GString *text = g_string_new(assessment->verdict == VERDICT_BY_DESIGN ? "it is meant to stay; " : "");
    append_counts(text, judgement, assessment);
    const Cell *cell = assessment_obstacle(assessment);
    if (cell && (assessment->verdict != VERDICT_NEEDED || cell->discount != DISCOUNT_NONE)) {
        g_autofree char *name = phrase_cell_name(judgement, cell);
        g_autofree char *state = phrase_cell(cell);
        g_string_append_printf(text, "; %s %s", name, state);
        if (cell->state == CELL_UNTESTED && assessment->untested > 1)
            g_string_append_printf(text, ", and %u more %s no evidence", assessment->untested - 1,
                                   text_plural(assessment->untested - 1, "has", "have"));
    }
    if (assessment_is_held_by_doubt(assessment) && assessment->passing)
        g_string_append(text, "; a pass does not answer its reason");
    const Environment *upgraded = find_upgraded(judgement, assessment);
    if (upgraded)
        g_string_append_printf(text, "; it failed before the upgrade from %s", upgraded->name);
    if (assessment->on_dirty_tree)
        g_string_append(text, "; some of these runs were on uncommitted changes");
    return g_string_free(text, FALSE);
}

char *phrase_holdup(const Holdup *holdup)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    if (holdup->failing)
        g_ptr_array_add(parts, phrase_count(holdup->failing, "test fails", "tests fail"));
    if (holdup->unstable)
        g_ptr_array_add(parts, phrase_count(holdup->unstable, "test is flaky", "tests are flaky"));
    if (holdup->unproven)
        g_ptr_array_add(parts, phrase_count(holdup->unproven, "test lacks proof", "tests lack proof"));
    if (holdup->lacks_census)
        g_ptr_array_add(parts, g_strdup("it needs a complete run"));
    g_ptr_array_add(parts, NULL);
    return g_strjoinv(", ", (char **)parts->pdata);
}

char *phrase_held_entries(const HeldEntries *entries)
{
    g_autofree char *count = phrase_count(entries->failing + entries->unproven, "entry", "entries");
    if (entries->failing && entries->unproven)
        return g_strdup_printf("holds back %s: %u by failures, %u for want of proof", count, entries->failing,
                               entries->unproven);
    return g_strdup_printf("holds back %s: tests %s there", count, entries->failing ? "fail" : "lack proof");
}
