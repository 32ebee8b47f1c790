#include "ops/sweep/breakage.h"

/* With fewer edits, or fewer tests to spare, two more runs cost more than they save. */
enum { LEAST_EDITS_TO_FOCUS = 4, LEAST_GAIN_OF_FOCUS = 3 };

void company_clear(Company *company)
{
    g_clear_pointer(&company->baseline, ordinary_run_free);
}

void breakage_clear(Breakage *breakage)
{
    g_clear_pointer(&breakage->what, g_free);
    g_clear_pointer(&breakage->tests, g_array_unref);
}

static bool run_baseline(Company *company, GError **error)
{
    if (company->baseline)
        return true;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    company->baseline =
        ordinary_run_new(company->bed, company->masks, none, company->tests, STAGE_BASELINE, error);
    if (!company->baseline || !company->baseline->fault)
        return company->baseline != NULL;
    ordinary_run_tell_notes(company->baseline, company->bed->project);
    return fail(error, "even without the patch, %s", company->baseline->fault);
}

/* The gate excuses such a failure, although a harness that does not know the entry reports it. */
static bool is_known_as_flaky(const Company *company, guint32 test)
{
    const GPtrArray *masks = standing_masks_of(company->masks, test);
    for (guint i = 0; i < masks->len; i++)
        if (((Entry *)masks->pdata[i])->expect == EXPECT_FLAKY)
            return true;
    return false;
}

static bool looks_broken(const Company *company, const OrdinaryRun *run, guint32 test)
{
    Fate fate = ordinary_run_fate(run, test);
    if (fate == FATE_RED)
        return !is_known_as_flaky(company, test);
    return fate == FATE_ABSENT || fate == FATE_UNEXPECTED_PASS;
}

static bool is_worse(const Company *company, const OrdinaryRun *run, guint32 test)
{
    Fate before = ordinary_run_fate(company->baseline, test);
    return looks_broken(company, run, test) && before != FATE_RED && before != ordinary_run_fate(run, test);
}

/* NULL if the run is whole, or was no better without the patch. */
static char *describe_broken_run(const Company *company, const OrdinaryRun *run)
{
    const char *broken = run->run->extent.broken;
    if (run->fault)
        return g_strdup_printf("breaks the run: %s", run->fault);
    if (broken && !company->baseline->run->extent.broken)
        return g_strdup_printf("breaks the run: %s", broken);
    return NULL;
}

static char *describe_broken_test(const Company *company, const OrdinaryRun *run, guint32 test)
{
    Project *project = company->bed->project;
    const char *id = history_test(project->history, test)->id;
    g_autofree char *message = ordinary_run_message(run, project, test);
    Fate fate = ordinary_run_fate(run, test);
    if (fate == FATE_ABSENT)
        return g_strdup_printf("keeps %s from running", id);
    if (g_hash_table_contains(run->kept, GUINT_TO_POINTER(test)))
        return g_strdup_printf("unmasks %s too, as the harness does not understand the new lines", id);
    if (ordinary_run_fate(company->baseline, test) < FATE_GREEN)
        return g_strdup_printf("unmasks %s too, which fails%s", id, message);
    if (fate == FATE_UNEXPECTED_PASS)
        return g_strdup_printf("makes %s pass unexpectedly", id);
    return g_strdup_printf("breaks %s%s", id, message);
}

/* `suspects` are numbers of tests. */
static void compare_with_baseline(const Company *company, const OrdinaryRun *run, const GArray *suspects,
                                  Breakage *breakage)
{
    breakage->tests = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < suspects->len && !run->fault; i++)
        if (is_worse(company, run, g_array_index(suspects, guint32, i)))
            g_array_append_val(breakage->tests, g_array_index(suspects, guint32, i));
    guint32 first = breakage->tests->len ? g_array_index(breakage->tests, guint32, 0) : 0;
    if (!first || ordinary_run_fate(run, first) == FATE_ABSENT)
        breakage->what = describe_broken_run(company, run);
    breakage->is_of_run = breakage->what != NULL;
    if (!breakage->what && first)
        breakage->what = describe_broken_test(company, run, first);
}

bool breakage_find(Company *company, const OrdinaryRun *run, GHashTable *excused, Breakage *breakage,
                   GError **error)
{
    g_autoptr(GArray) suspects = g_array_new(FALSE, FALSE, sizeof(guint32));
    bool has_crashed = false;
    for (guint i = 0; i < run->asked->len; i++) {
        guint32 test = g_array_index(run->asked, guint32, i);
        if (g_hash_table_contains(excused, GUINT_TO_POINTER(test)))
            has_crashed |= ordinary_run_fate(run, test) == FATE_RED;
        else if (looks_broken(company, run, test))
            g_array_append_val(suspects, test);
    }
    /* A freed test that fails may be why the run is broken, and its edit is refused for that first. */
    bool is_whole = !run->fault && (!run->run->extent.broken || has_crashed);
    if (!suspects->len && is_whole)
        return true;
    if (!run_baseline(company, error))
        return false;
    if (!test_bed_must_stop(company->bed))
        compare_with_baseline(company, run, suspects, breakage);
    return true;
}

/* Sets `what` if the first `count` edits bring the breakage. */
static bool try_first(Company *company, const GPtrArray *edits, guint count, const Breakage *breakage,
                      char **what, GError **error)
{
    g_autoptr(GPtrArray) some = g_ptr_array_copy((GPtrArray *)edits, NULL, NULL);
    g_ptr_array_set_size(some, (int)count);
    g_autoptr(OrdinaryRun) run =
        ordinary_run_new(company->bed, company->masks, some, company->tests, STAGE_HALVING, error);
    if (!run)
        return false;
    g_auto(Breakage) again = {0};
    compare_with_baseline(company, run, breakage->tests, &again);
    *what = g_steal_pointer(&again.what);
    return true;
}

/* Entries that are written in one place go together. Gives `bad` if there is no place between. */
static guint find_middle(const GPtrArray *edits, guint good, guint bad)
{
    guint middle = bad;
    for (guint i = good + 1; i < bad && (middle == bad || i <= (good + bad) / 2); i++)
        if (!edits_share_place(((FreeingEdit *)edits->pdata[i - 1])->edit,
                               ((FreeingEdit *)edits->pdata[i])->edit))
            middle = i;
    return middle;
}

/* `what` is already set if all the edits are known to bring the breakage again. */
static bool halve(Company *company, const GPtrArray *edits, const Breakage *breakage,
                  const FreeingEdit **culprit, char **what, GError **error)
{
    guint good = 0;
    guint bad = edits->len;
    for (guint middle = find_middle(edits, good, bad); middle < bad; middle = find_middle(edits, good, bad)) {
        char *found = NULL;
        if (!try_first(company, edits, middle, breakage, &found, error))
            return false;
        if (found) {
            g_free(*what);
            *what = found;
            bad = middle;
        } else {
            good = middle;
        }
        if (test_bed_must_stop(company->bed))
            return true;
    }
    /* A neighbour that fails by chance would otherwise be laid to the last edit. */
    if (!*what && !try_first(company, edits, bad, breakage, what, error))
        return false;
    if (*what && !test_bed_must_stop(company->bed))
        *culprit = edits->pdata[bad - 1];
    return true;
}

/* The broken tests and the freed ones. They are lent. */
static GPtrArray *find_focus(const Company *company, const GPtrArray *edits, const Breakage *breakage)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < breakage->tests->len; i++)
        g_hash_table_add(wanted, GUINT_TO_POINTER(g_array_index(breakage->tests, guint32, i)));
    for (guint e = 0; e < edits->len; e++) {
        const GArray *tests = ((FreeingEdit *)edits->pdata[e])->tests;
        for (guint i = 0; i < tests->len; i++)
            g_hash_table_add(wanted, GUINT_TO_POINTER(g_array_index(tests, guint32, i)));
    }
    GPtrArray *focus = g_ptr_array_new();
    for (guint i = 0; i < company->tests->len; i++) {
        Target *target = company->tests->pdata[i];
        guint32 test = history_find_test(company->bed->project->history, target->test.id);
        if (g_hash_table_contains(wanted, GUINT_TO_POINTER(test)))
            g_ptr_array_add(focus, target);
    }
    return focus;
}

bool breakage_blame(Company *company, const GPtrArray *edits, const Breakage *breakage,
                    const FreeingEdit **culprit, char **what, GError **error)
{
    g_autoptr(GPtrArray) focus = find_focus(company, edits, breakage);
    if (edits->len < LEAST_EDITS_TO_FOCUS || focus->len * LEAST_GAIN_OF_FOCUS > company->tests->len)
        return halve(company, edits, breakage, culprit, what, error);
    /* Most often the other neighbours have no part in it, and then each step is much shorter without them. */
    g_auto(Company) focused = {.bed = company->bed, .masks = company->masks, .tests = focus};
    if (!run_baseline(&focused, error) || !try_first(&focused, edits, edits->len, breakage, what, error))
        return false;
    return halve(*what ? &focused : company, edits, breakage, culprit, what, error);
}
