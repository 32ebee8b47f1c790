#include "model/judge/verdict.h"

#include "model/judge/absence.h"
#include "model/judge/evidence.h"
#include "model/judge/near_miss.h"
#include "model/judge/open_doubt.h"
#include "model/match/mark_knowledge.h"

const char *const verdict_names[] = {"removable", "dead",   "obsolete",  "passing",  "partial", "flaky",
                                     "untested",  "needed", "by-design", "inactive", NULL};

typedef struct {
    Judgement *judgement;
    const HistoryIndex *index;
    GPtrArray *environments; /* by entry index: those whose proof it needs */
    Scales *scales;
    AbsenceCheck *absence_check;
} Judging;

static bool is_cell_of_entry(const TestRecord *record, const Entry *entry, const Cell *cell,
                             Coverage coverage)
{
    if (cell->environment->state == ENVIRONMENT_DORMANT)
        return cell->state == CELL_FAILING;
    if (coverage != COVERAGE_NO_RESULTS)
        return coverage == COVERAGE_SOME;
    Subject subject = test_record_presume(record, cell->environment);
    return !cell->environment->is_minor && entry_applies(entry, &subject) != TRUTH_FALSE;
}

/* Adds the test's cells to the assessment. Returns whether it passes in one. */
static bool weigh_test(const Judging *judging, const TestRecord *record, Assessment *assessment)
{
    const Entry *entry = assessment->entry;
    const GPtrArray *environments = judging->environments->pdata[entry->index];
    guint first = assessment->cells->len;
    bool passes = false;
    const char *config = NULL;
    bool is_selected = false;
    scales_start(judging->scales, record, entry);
    for (guint i = 0; i < environments->len; i++) {
        const Environment *environment = environments->pdata[i];
        /* Tags are hidden from this question, so the environments of a config share the answer. */
        if (environment->config != config)
            is_selected = test_record_is_selected(record, entry, environment, NULL);
        config = environment->config;
        assessment->matches_a_test |= is_selected;
        /* Properties can differ from result to result, so a test that has any is always weighed. */
        if (!(is_selected || record->has_properties) ||
            !history_index_has_cell(judging->index, record, entry, environment))
            continue;
        Cell cell;
        Coverage coverage = scales_weigh(judging->scales, environment, &cell);
        if (!is_cell_of_entry(record, entry, &cell, coverage)) {
            assessment->misses_narrowly |= is_selected;
        } else if (cell.is_inapplicable) {
            g_array_append_val(assessment->inapplicable_cells, cell);
        } else {
            g_array_append_val(assessment->cells, cell);
            passes |= cell.state == CELL_PASSING;
        }
    }
    if (assessment->cells->len > first)
        scales_finish(judging->scales, &g_array_index(assessment->cells, Cell, first),
                      assessment->cells->len - first);
    return passes;
}

static void weigh_all_tests(const Judging *judging)
{
    for (guint32 test = 1; test < history_test_end(judging->index->history); test++) {
        const GPtrArray *candidates = history_index_candidates(judging->index, test);
        if (!candidates)
            continue;
        g_auto(TestRecord) record = history_index_record(judging->index, test);
        bool is_hidden = false;
        for (guint i = 0; i < candidates->len; i++) {
            const Entry *entry = candidates->pdata[i];
            bool passes = weigh_test(judging, &record, judgement_at(judging->judgement, entry->index));
            is_hidden |= passes && (entry->expect == EXPECT_SKIP || entry->expect == EXPECT_XFAIL);
        }
        judging->judgement->hidden_tests += is_hidden;
    }
}

static const char *find_absent_key(const HistoryIndex *index, const Entry *entry)
{
    for (guint i = 0; i < entry->keys->len; i++) {
        const char *key = entry->keys->pdata[i];
        if (!facet_key_is_built_in(key) && !g_hash_table_contains(index->keys.known, key))
            return key;
    }
    return NULL;
}

/* For an entry that matches no test. */
static char *why_not_dead(const Judging *judging, Assessment *assessment)
{
    if (!history_run_count(judging->index->history))
        return g_strdup("the history has no runs");
    if (assessment->entry->is_beside_tests)
        return g_strdup("no run has its test; its file may be built or run only elsewhere");
    if (assessment->entry->why_never_dead)
        return g_strconcat("it matches no known test, but ", assessment->entry->why_never_dead, NULL);
    if (assessment->absent_key)
        return g_strdup_printf("no test has the facet '%s'", assessment->absent_key);
    const GPtrArray *environments = judging->environments->pdata[assessment->entry->index];
    bool on_dirty_tree = false;
    for (guint i = 0; i < environments->len; i++) {
        const Environment *environment = environments->pdata[i];
        if (environment->is_minor)
            continue;
        Absence absence = absence_check_entry(judging->absence_check, assessment->entry, environment);
        if (absence.needs_census)
            assessment->lacks_census = environment;
        assessment->lacks_property = absence.lacks_property;
        if (absence.why_not_dead)
            return absence.why_not_dead;
        on_dirty_tree |= absence.on_dirty_tree;
    }
    assessment->on_dirty_tree = on_dirty_tree;
    return NULL;
}

static Verdict verdict_from_cells(const Assessment *assessment)
{
    bool is_unstable = false;
    bool is_proven = true;
    for (guint i = 0; i < assessment->cells->len; i++) {
        is_unstable |= assessment_cell(assessment, i)->stability != STABLE;
        is_proven &= cell_is_proven(assessment_cell(assessment, i));
    }
    if (assessment->entry->by_design)
        return VERDICT_BY_DESIGN;
    if (!assessment->passing && !assessment->failing)
        return VERDICT_UNTESTED;
    if (is_unstable)
        return VERDICT_FLAKY;
    if (assessment->failing)
        return assessment->passing ? VERDICT_PARTIAL : VERDICT_NEEDED;
    return is_proven && !assessment_is_held_by_doubt(assessment) ? VERDICT_REMOVABLE : VERDICT_PASSING;
}

static Verdict because(Assessment *assessment, Verdict verdict, const char *why)
{
    g_free(assessment->why);
    assessment->why = g_strdup(why);
    return verdict;
}

static void count_cells(Assessment *assessment)
{
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        assessment->passing += cell->state == CELL_PASSING;
        assessment->failing += cell->state == CELL_FAILING;
        assessment->untested += cell->state == CELL_UNTESTED;
        assessment->on_dirty_tree |= cell->on_dirty_tree;
    }
}

static bool is_obsolete(const Assessment *assessment, const Policy *policy)
{
    for (guint i = 0; i < assessment->cells->len; i++)
        if (assessment_cell(assessment, i)->newest_fails)
            return false;
    return assessment->entry->when && condition_is_ruled_out(assessment->entry->when, policy->supported);
}

/* The text alone does not show which tests a mark covers. */
static Verdict verdict_of_uncollected(Assessment *assessment)
{
    const Entry *entry = assessment->entry;
    const SourceMark *mark = entry->mark;
    bool is_guess_sound = mark->form == MARK_ON_DEFINITION || mark->form == MARK_ON_MODULE;
    Verdict verdict =
        is_guess_sound || mark->is_collected ? verdict_from_cells(assessment) : VERDICT_UNTESTED;
    if (entry->by_design)
        return VERDICT_BY_DESIGN;
    if (verdict != VERDICT_REMOVABLE && verdict != VERDICT_UNTESTED)
        return verdict;
    verdict = verdict == VERDICT_REMOVABLE ? VERDICT_PASSING : VERDICT_UNTESTED;
    if (entry->when && condition_find_unknown(entry->when))
        return because(assessment, verdict, "its condition is unknown, so no run can prove it");
    if (mark->is_called)
        return because(assessment, verdict,
                       "other code calls its test, so nothing shows which tests it masks; delete it by hand, "
                       "and run them all");
    if (!mark->is_traceable)
        return because(assessment, verdict, "it is not in a test, so nothing shows which tests reach it");
    if (!mark->unlisted)
        return because(assessment, verdict,
                       "pytest has not shown all the tests that it covers; `unskip verify` asks");
    g_autofree char *why =
        g_strdup_printf("%s is new, and may have it too; `unskip verify` asks pytest", mark->unlisted);
    return because(assessment, verdict, why);
}

static Verdict decide(const Judging *judging, Assessment *assessment)
{
    const Entry *entry = assessment->entry;
    const GPtrArray *environments = judging->environments->pdata[entry->index];
    count_cells(assessment);
    assessment->matches_a_test |= assessment->cells->len > 0;
    if (environments->len && history_run_count(judging->index->history))
        assessment->absent_key = find_absent_key(judging->index, entry);
    const Policy *policy = &judging->index->registry->policy;
    /* Deleting an obsolete entry frees no test, so there is nothing to doubt. */
    if (!entry->is_kept && is_obsolete(assessment, policy))
        return because(assessment, VERDICT_OBSOLETE, "its condition is false for every supported version");
    assessment->doubt = open_doubt_find(entry, assessment->cells, policy->doubts);
    if (entry->is_kept)
        return VERDICT_BY_DESIGN;
    if (!environments->len)
        return because(assessment, VERDICT_INACTIVE, "it applies to no known config");
    if (!entry_knows_its_tests(entry) && (assessment->cells->len || !assessment->misses_narrowly))
        return verdict_of_uncollected(assessment);
    if (assessment->cells->len)
        return verdict_from_cells(assessment);
    if (assessment->inapplicable_cells->len)
        return because(assessment, verdict_from_cells(assessment),
                       "its tests skip themselves, with or without it, so none can prove it");
    if (assessment->misses_narrowly)
        return because(assessment, VERDICT_INACTIVE, "its tests exist, but no run met its condition or tags");
    if (entry->mark)
        return because(assessment, verdict_from_cells(assessment), "no test that ran here has reached it");
    assessment->why = why_not_dead(judging, assessment);
    if (assessment->why)
        return verdict_from_cells(assessment);
    Verdict verdict = assessment_is_held_by_doubt(assessment) ? verdict_from_cells(assessment) : VERDICT_DEAD;
    return because(assessment, verdict, "it matches no test of a complete run");
}

/* Takes `why`. */
static void hold_for_pull(Assessment *assessment, PullNeed need, char *why)
{
    if (verdict_is_stale(assessment->verdict))
        assessment->verdict = verdict_from_cells(assessment);
    if (assessment->verdict == VERDICT_REMOVABLE)
        assessment->verdict = VERDICT_PASSING;
    assessment->pull_need = need;
    assessment->lacks_census = NULL;
    g_free(assessment->why);
    assessment->why = why;
}

static void hold_for_test(const Judging *judging, Assessment *assessment, const char *verb, guint32 test)
{
    hold_for_pull(assessment, NEEDS_PULL,
                  g_strdup_printf("it may %s %s, whose results are not all here; `unskip pull` fetches them",
                                  verb, history_test(judging->index->history, test)->id));
}

static void hold_those_that_cover_unpulled(const Judging *judging)
{
    Judgement *judgement = judging->judgement;
    g_autofree guint32 *tests = pull_needs_find_covered(judging->index, judgement->wanted);
    for (guint i = 0; i < judgement->assessments->len; i++)
        if (tests[i])
            hold_for_test(judging, judgement_at(judgement, i), "cover", tests[i]);
}

/* Only unpulled results may have the entry's facet, and they may have its value in another spelling. */
static void hold_those_that_name_unpulled(const Judging *judging)
{
    for (guint i = 0; i < judging->judgement->assessments->len; i++) {
        Assessment *assessment = judgement_at(judging->judgement, i);
        if (assessment->pull_need || (assessment->verdict != VERDICT_DEAD && !assessment->lacks_property))
            continue;
        const char *key = pull_needs_find_key(judging->index, assessment->entry);
        if (key)
            hold_for_pull(assessment, NEEDS_PULL_OF_ALL,
                          g_strdup_printf("it matches no known test, but not all values of '%s' are here; "
                                          "`unskip pull --all` fetches them",
                                          key));
    }
}

/* One pass over the tests serves all the entries that seem dead. */
static void spare_near_misses(const Judging *judging)
{
    Judgement *judgement = judging->judgement;
    g_autoptr(GArray) misses = g_array_new(FALSE, FALSE, sizeof(NearMiss));
    for (guint i = 0; i < judgement->assessments->len; i++) {
        const Assessment *assessment = judgement_at(judgement, i);
        NearMiss miss = {.entry = assessment->entry, .environments = judging->environments->pdata[i]};
        if (assessment->verdict == VERDICT_DEAD)
            g_array_append_val(misses, miss);
    }
    near_misses_find(judging->index, misses, judgement->wanted);
    for (guint i = 0; i < misses->len; i++) {
        NearMiss *miss = &g_array_index(misses, NearMiss, i);
        Assessment *assessment = judgement_at(judgement, miss->entry->index);
        if (!miss->why && miss->unpulled_test)
            hold_for_test(judging, assessment, "mean", miss->unpulled_test);
        if (!miss->why)
            continue;
        g_autofree char *why = g_strdup_printf(
            "it matches no known test, but %s; correct it, or delete it with `prune --force`", miss->why);
        assessment->verdict = because(assessment, verdict_from_cells(assessment), why);
        assessment->is_near_miss = true;
        assessment->nearest_test = miss->test;
        assessment->on_dirty_tree = false;
        g_free(miss->why);
    }
}

static GHashTable *measure_list_fits(const Judgement *judgement)
{
    GHashTable *fits = list_fits_new();
    for (guint i = 0; i < judgement->assessments->len; i++) {
        const Assessment *assessment = judgement_at(judgement, i);
        if (assessment_tells_fit(assessment))
            list_fits_count(fits, assessment->entry, assessment->matches_a_test);
    }
    return fits;
}

static void spare_guessed(Assessment *assessment)
{
    if (!entry_is_guessed(assessment->entry))
        return;
    assessment->verdict =
        because(assessment, verdict_from_cells(assessment),
                "it matches no known test, but the description of its list is a guess; check "
                "that, and delete its line `guessed: true`");
    assessment->on_dirty_tree = false;
}

static void spare_misdescribed(Judgement *judgement)
{
    GHashTable *fits = judgement->list_fits;
    for (guint i = 0; i < judgement->assessments->len; i++) {
        Assessment *assessment = judgement_at(judgement, i);
        const ListFit *fit =
            assessment->verdict == VERDICT_DEAD ? list_fits_find(fits, assessment->entry) : NULL;
        if (!fit)
            continue;
        if (!list_fit_is_poor(fit)) {
            spare_guessed(assessment);
            continue;
        }
        assessment->verdict =
            because(assessment, verdict_from_cells(assessment),
                    "it matches no known test, but hardly any entry of its list does, so the "
                    "description may be wrong; correct that, or delete it with `prune --force`");
        assessment->is_misdescribed = true;
        assessment->on_dirty_tree = false;
    }
}

/* Why the results may have been misread, or NULL. */
static const char *find_fault(const HistoryIndex *index)
{
    if (!facet_rules_check(index->registry->rules, NULL))
        return "a facet rule gave up";
    if (history_has_gap(index->history))
        return "its tests may have failed in a run that the last pull could not read";
    return history_check(index->history, NULL) ? NULL : "the history could not be read";
}

static void assessment_clear(void *data)
{
    Assessment *assessment = data;
    g_array_unref(assessment->cells);
    g_array_unref(assessment->inapplicable_cells);
    g_free(assessment->why);
}

Judgement *judgement_new(const Registry *registry, const History *history)
{
    Judgement *judgement = g_new0(Judgement, 1);
    judgement->index = history_index_new(registry, history);
    judgement->wanted = test_set_new();
    judgement->configs = environments_configs(judgement->index->environments);
    judgement->assessments = g_array_sized_new(FALSE, FALSE, sizeof(Assessment), registry->entries->len);
    g_array_set_clear_func(judgement->assessments, assessment_clear);
    g_autoptr(GPtrArray) environments = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < registry->entries->len; i++) {
        const Entry *entry = registry->entries->pdata[i];
        Assessment assessment = {
            .entry = entry,
            .is_held_by_gap = history_has_gap(history),
            .cells = g_array_new(FALSE, FALSE, sizeof(Cell)),
            .inapplicable_cells = g_array_new(FALSE, FALSE, sizeof(Cell)),
        };
        g_array_append_val(judgement->assessments, assessment);
        g_ptr_array_add(environments, history_index_environments_of(judgement->index, entry));
    }
    g_autoptr(Scales) scales = scales_new(history, &registry->policy);
    g_autoptr(AbsenceCheck) absence_check = absence_check_new(judgement->index);
    Judging judging = {
        .judgement = judgement,
        .index = judgement->index,
        .environments = environments,
        .scales = scales,
        .absence_check = absence_check,
    };
    weigh_all_tests(&judging);
    for (guint i = 0; i < registry->entries->len; i++)
        judgement_at(judgement, i)->verdict = decide(&judging, judgement_at(judgement, i));
    hold_those_that_cover_unpulled(&judging);
    judgement->list_fits = measure_list_fits(judgement);
    spare_misdescribed(judgement);
    spare_near_misses(&judging);
    hold_those_that_name_unpulled(&judging);
    for (guint i = 0; i < registry->entries->len; i++) {
        Assessment *assessment = judgement_at(judgement, i);
        const char *fault = verdict_is_stale(assessment->verdict) ? find_fault(judging.index) : NULL;
        if (fault)
            assessment->verdict = because(assessment, VERDICT_UNTESTED, fault);
        judgement->counts[assessment->verdict]++;
    }
    return judgement;
}

Judgement *judgement_of_exemptions(const Registry *registry, const History *history)
{
    Registry exemptions = *registry;
    exemptions.entries = registry->exemptions;
    g_autoptr(History) none = registry->exemptions->len ? NULL : history_new();
    Judgement *judgement = judgement_new(&exemptions, none ? none : history);
    /* It lends what ends here. */
    g_clear_pointer(&judgement->index, history_index_free);
    judgement->configs = NULL;
    return judgement;
}

void judgement_free(Judgement *judgement)
{
    g_array_unref(judgement->assessments);
    g_hash_table_unref(judgement->list_fits);
    test_set_free(judgement->wanted);
    g_clear_pointer(&judgement->index, history_index_free);
    g_free(judgement);
}
