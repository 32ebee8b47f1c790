#include "model/judge/verdict.h"

#include "model/judge/survey.h"

const char *const verdict_names[] = {"removable", "dead",   "obsolete",  "passing",  "partial", "flaky",
                                     "untested",  "needed", "by-design", "inactive", NULL};

static void add_config(GPtrArray *configs, const Entry *entry, const char *name)
{
    const char *config = g_intern_string(name);
    if (!g_ptr_array_find(configs, config, NULL) && entry_may_apply_in(entry, config))
        g_ptr_array_add(configs, (char *)config);
}

static void collect_config_name(const Condition *leaf, void *names)
{
    if (leaf->kind == CONDITION_COMPARE && leaf->relation == RELATION_EQUAL &&
        g_str_equal(leaf->key, "config"))
        g_ptr_array_add(names, leaf->value);
}

/* The configs whose proof an entry needs. Unless the registry says who must agree, that includes one which
 * the entry names and which has never run. */
static GPtrArray *configs_of(const Survey *survey, const Entry *entry)
{
    GPtrArray *configs = g_ptr_array_new();
    for (guint i = 0; i < survey->configs->len; i++)
        add_config(configs, entry, survey->configs->pdata[i]);
    if ((!configs->len && survey->common_list < 0) || survey->registry->configs->len)
        return configs;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const Clause *named = selector_clause(entry->match, "config");
    for (guint i = 0; named && i < named->patterns->len; i++) {
        const Pattern *pattern = named->patterns->pdata[i];
        if (pattern->kind == PATTERN_EXACT)
            g_ptr_array_add(names, pattern->text);
    }
    if (entry->when)
        condition_visit_leaves(entry->when, collect_config_name, names);
    for (guint i = 0; i < names->len; i++)
        add_config(configs, entry, names->pdata[i]);
    return configs;
}

static bool covers_presumed(const Survey *survey, const TestRecord *record, const Entry *entry,
                            const char *config)
{
    Subject subject;
    for (guint choice = 0; survey_presume(survey, record, config, choice, &subject); choice++)
        if (entry_applies(entry, &subject) != TRUTH_FALSE)
            return true;
    return false;
}

/* Leaves out `when` and whatever can differ between runs or samples; `open_keys` count as unknown if missing.
 */
static bool selects_loosely(const Survey *survey, const TestRecord *record, const Entry *entry,
                            const char *config, GHashTable *open_keys)
{
    Subject subject;
    survey_presume(survey, record, config, 0, &subject);
    subject.hidden_keys = record->sample_keys ? survey->unsure_keys : survey->run_keys;
    subject.open_keys = open_keys;
    return entry_selects(entry, &subject) != TRUTH_FALSE;
}

/* Returns whether the test passes somewhere under the entry. */
static bool weigh_test(const Survey *survey, const TestRecord *record, const GPtrArray *configs,
                       Assessment *assessment)
{
    const Entry *entry = assessment->entry;
    bool passes = false;
    for (guint i = 0; i < configs->len; i++) {
        const char *config = configs->pdata[i];
        bool selected = selects_loosely(survey, record, entry, config, NULL);
        /* Properties can differ from result to result, so a test that has any is always weighed. */
        if ((!selected && !record->has_properties) || !survey_has_cell(survey, record, entry, config))
            continue;
        Cell cell;
        Coverage coverage = evidence_weigh(record, entry, config, &cell);
        if (coverage == COVERAGE_SOME ||
            (coverage == COVERAGE_NO_RESULTS && covers_presumed(survey, record, entry, config))) {
            g_array_append_val(assessment->cells, cell);
            passes |= cell.state == CELL_PASSING;
        } else {
            assessment->misses_narrowly |= selected;
        }
    }
    return passes;
}

static const char *absent_key(const Survey *survey, const Entry *entry)
{
    for (guint i = 0; i < entry->keys->len; i++)
        if (!facet_key_is_built_in(entry->keys->pdata[i]) &&
            !g_hash_table_contains(survey->known_keys, entry->keys->pdata[i]))
            return entry->keys->pdata[i];
    return NULL;
}

/* NULL if the test has no result in `config`. */
static const Sighting *newest_result(const TestRecord *record, const char *config)
{
    for (guint i = record->count; i-- > 0;) {
        const Run *run = sighting_run(record->history, &record->sightings[i]);
        if (run->config == config && run->kind != RUN_LIST)
            return &record->sightings[i];
    }
    return NULL;
}

static bool could_record_properties(const TestRecord *record, const char *config)
{
    const Sighting *newest = newest_result(record, config);
    if (!newest)
        return record->ever_ran;
    guint count;
    const Row *rows = sighting_rows(record->history, newest, &count);
    Outcome outcome = rows_worst(rows, count)->outcome;
    return outcome_ran(outcome) && outcome != OUTCOME_ERROR;
}

static bool has_facet_now(const Survey *survey, const TestRecord *record, const char *config, const char *key)
{
    const Sighting *newest = newest_result(record, config);
    Subject subject;
    if (!newest)
        return survey_presume(survey, record, config, 0, &subject) && subject_get(&subject, key);
    guint count;
    const Row *rows = sighting_rows(record->history, newest, &count);
    for (const Row *row = rows; row < rows + count; row++) {
        subject = test_record_subject(record, sighting_run(record->history, newest), row);
        if (subject_get(&subject, key))
            return true;
    }
    return false;
}

/* A property that the entry names, and that only other configs or earlier runs recorded. */
static const char *find_unrecorded_key(const Survey *survey, const Entry *entry, const char *config)
{
    for (guint i = 0; i < entry->keys->len; i++) {
        const char *key = entry->keys->pdata[i];
        bool found = !g_hash_table_contains(survey->property_keys, key) ||
                     g_hash_table_contains(survey->unsure_keys, key);
        for (guint32 test = 1; !found && test < survey->history->tests->len; test++) {
            g_auto(TestRecord) record = survey_record(survey, test);
            found = survey_has_cell(survey, &record, entry, config) &&
                    has_facet_now(survey, &record, config, key);
        }
        if (!found)
            return key;
    }
    return NULL;
}

/* A test that was skipped or died recorded no properties, so an entry on a property may well be about it. */
static const Test *find_undescribed_test(const Survey *survey, const Entry *entry, const char *config)
{
    bool names_property = false;
    for (guint i = 0; i < entry->keys->len; i++)
        names_property |= g_hash_table_contains(survey->property_keys, entry->keys->pdata[i]);
    for (guint32 test = 1; names_property && test < survey->history->tests->len; test++) {
        g_auto(TestRecord) record = survey_record(survey, test);
        if (!could_record_properties(&record, config) && survey_has_cell(survey, &record, entry, config) &&
            selects_loosely(survey, &record, entry, config, survey->property_keys))
            return history_test(survey->history, test);
    }
    return NULL;
}

static char *why_no_census(const Survey *survey, const Entry *entry, const char *config)
{
    int newest = survey_census(survey, NULL, config);
    if (newest < 0)
        return g_strdup_printf("config %s has no complete run", config);
    if (history_run(survey->history, (guint)newest)->at < entry->dates.added_at)
        return g_strdup_printf("config %s has no complete run since the entry was added", config);
    return g_strdup_printf(
        "the complete runs of config %s may leave skipped tests out; ingest a test list or a "
        "lifted run with --complete",
        config);
}

/* For an entry that matches no test. */
static char *why_not_dead(const Survey *survey, const Assessment *assessment, const GPtrArray *configs)
{
    const Entry *entry = assessment->entry;
    if (!survey->history->runs->len)
        return g_strdup("the history has no runs");
    if (assessment->absent_key)
        return g_strdup_printf("no test has the facet '%s'", assessment->absent_key);
    for (guint i = 0; i < configs->len; i++) {
        if (survey_census(survey, entry, configs->pdata[i]) < 0) {
            g_autofree char *why = why_no_census(survey, entry, configs->pdata[i]);
            return g_strdup_printf("it matches no known test, but %s", why);
        }
        const Test *undescribed = find_undescribed_test(survey, entry, configs->pdata[i]);
        if (undescribed)
            return g_strdup_printf(
                "it matches no known test, but %s did not run to its end, so its properties are unknown",
                undescribed->id);
        const char *unrecorded = find_unrecorded_key(survey, entry, configs->pdata[i]);
        if (unrecorded)
            return g_strdup_printf("no test of config %s has the facet '%s' now", (char *)configs->pdata[i],
                                   unrecorded);
    }
    return NULL;
}

static Verdict verdict_from_cells(const Assessment *assessment)
{
    bool unstable = false, proven = true;
    for (guint i = 0; i < assessment->cells->len; i++) {
        unstable |= assessment_cell(assessment, i)->unstable;
        proven &= assessment_proves(assessment, assessment_cell(assessment, i));
    }
    if (assessment->entry->by_design)
        return VERDICT_BY_DESIGN;
    if (!assessment->passing && !assessment->failing)
        return VERDICT_UNTESTED;
    if (unstable)
        return VERDICT_FLAKY;
    if (assessment->failing)
        return assessment->passing ? VERDICT_PARTIAL : VERDICT_NEEDED;
    return proven ? VERDICT_REMOVABLE : VERDICT_PASSING;
}

static Verdict because(Assessment *assessment, Verdict verdict, const char *why)
{
    assessment->why = g_strdup(why);
    return verdict;
}

static Verdict decide(const Survey *survey, Assessment *assessment, const GPtrArray *configs)
{
    const Entry *entry = assessment->entry;
    bool fails_now = false;
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        assessment->passing += cell->state == CELL_PASSING;
        assessment->failing += cell->state == CELL_FAILING;
        assessment->untested += cell->state == CELL_UNTESTED;
        assessment->on_dirty_tree |= cell->on_dirty_tree;
        fails_now |= cell->newest_fails;
    }
    if (configs->len && survey->history->runs->len)
        assessment->absent_key = absent_key(survey, entry);
    if (entry->when && !fails_now && condition_is_ruled_out(entry->when, survey->registry->policy.supported))
        return because(assessment, VERDICT_OBSOLETE, "its condition is false for every supported version");
    if (!configs->len)
        return because(assessment, VERDICT_INACTIVE, "it applies to no known config");
    if (assessment->cells->len)
        return verdict_from_cells(assessment);
    if (assessment->misses_narrowly)
        return because(assessment, VERDICT_INACTIVE, "its tests exist, but no run met its condition or tags");
    assessment->why = why_not_dead(survey, assessment, configs);
    if (assessment->why)
        return verdict_from_cells(assessment);
    for (guint i = 0; i < configs->len; i++)
        assessment->on_dirty_tree |=
            history_run(survey->history, (guint)survey_census(survey, entry, configs->pdata[i]))->dirty;
    return because(assessment, VERDICT_DEAD, "it matches no test of a complete run");
}

static void assessment_clear(void *data)
{
    Assessment *assessment = data;
    g_array_unref(assessment->cells);
    g_free(assessment->why);
}

Judgement *judgement_new(const Registry *registry, const History *history)
{
    g_autoptr(Survey) survey = survey_new(registry, history);
    g_autoptr(GPtrArray) configs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Judgement *judgement = g_new0(Judgement, 1);
    judgement->configs = g_ptr_array_ref(survey->configs);
    judgement->assessments = g_array_sized_new(FALSE, FALSE, sizeof(Assessment), registry->entries->len);
    g_array_set_clear_func(judgement->assessments, assessment_clear);
    for (guint i = 0; i < registry->entries->len; i++) {
        const Entry *entry = registry->entries->pdata[i];
        Assessment assessment = {.entry = entry, .cells = g_array_new(FALSE, FALSE, sizeof(Cell))};
        assessment.needed_streak =
            MAX(registry->policy.min_passes, entry->expect == EXPECT_FLAKY ? STABILITY_WINDOW : 1);
        g_array_append_val(judgement->assessments, assessment);
        g_ptr_array_add(configs, configs_of(survey, entry));
    }
    for (guint32 test = 1; test < history->tests->len; test++) {
        const GPtrArray *candidates = survey->candidates->pdata[test];
        if (!candidates)
            continue;
        g_auto(TestRecord) record = survey_record(survey, test);
        bool hidden = false;
        for (guint i = 0; i < candidates->len; i++) {
            const Entry *entry = candidates->pdata[i];
            bool passes = weigh_test(survey, &record, configs->pdata[entry->index],
                                     judgement_at(judgement, entry->index));
            hidden |= passes && (entry->expect == EXPECT_SKIP || entry->expect == EXPECT_XFAIL);
        }
        judgement->hidden_tests += hidden;
    }
    for (guint i = 0; i < registry->entries->len; i++) {
        Assessment *assessment = judgement_at(judgement, i);
        assessment->verdict = decide(survey, assessment, configs->pdata[i]);
        if (verdict_is_stale(assessment->verdict) && !facet_rules_check(registry->rules, NULL)) {
            g_free(assessment->why);
            assessment->verdict = because(assessment, VERDICT_UNTESTED, "a facet rule gave up");
        }
        judgement->counts[assessment->verdict]++;
    }
    return judgement;
}

Judgement *judgement_of_exemptions(const Registry *registry, const History *history)
{
    Registry exemptions = *registry;
    exemptions.entries = registry->exemptions;
    g_autoptr(History) none = registry->exemptions->len ? NULL : history_new();
    return judgement_new(&exemptions, none ? none : history);
}

void judgement_free(Judgement *judgement)
{
    g_array_unref(judgement->assessments);
    g_ptr_array_unref(judgement->configs);
    g_free(judgement);
}
