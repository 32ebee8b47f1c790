#include "ops/edit/addition_check.h"

#include "model/edit/edit_check.h"
#include "model/judge/test_record.h"
#include "model/match/matcher.h"
#include "ops/query/check.h"

#define ADD_TO_YAML "add it to the registry with --into %s"

typedef struct {
    const AdditionGoal *goal;
    const ListAddition *addition;
    Matcher *old_entries, *new_entries;
    const GPtrArray *replaced; /* the old form of an entry that was widened */
    GHashTable *covered;
} AdditionChecker;

static Subject subject_in_run(const Point *point, const Run *run)
{
    Subject subject = point_subject(point);
    subject.layers[LAYER_TAGS] = run->tags;
    return subject;
}

/* The entries that apply at least as surely as `least`, which is true or unknown. */
static GPtrArray *find_applying(const Matcher *matcher, const Subject *subject, Truth least)
{
    GPtrArray *found = g_ptr_array_new();
    matcher_find(matcher, subject, found);
    for (guint i = found->len; i-- > 0;) {
        Truth truth = entry_applies(found->pdata[i], subject);
        if (truth != TRUTH_TRUE && truth != least)
            g_ptr_array_remove_index(found, i);
    }
    return found;
}

static bool is_skipped(const Matcher *matcher, const Subject *subject)
{
    g_autoptr(GPtrArray) found = find_applying(matcher, subject, TRUTH_TRUE);
    for (guint i = 0; i < found->len; i++) {
        const Entry *entry = found->pdata[i];
        if (entry->expect == EXPECT_SKIP && !entry->in_part && !entry->names_sample_key)
            return true;
    }
    return false;
}

GPtrArray *addition_goal_others(const AdditionGoal *goal)
{
    g_autoptr(Matcher) matcher = matcher_new(goal->project->registry->entries, NULL);
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < goal->tests->len; i++) {
        const FailedTest *test = goal->tests->pdata[i];
        if (!test->refusal)
            g_hash_table_add(wanted, (Point *)test->point);
    }
    GPtrArray *others = g_ptr_array_new();
    for (guint i = 0; i < goal->known->len; i++) {
        Point *point = goal->known->pdata[i];
        Subject subject = subject_in_run(point, goal->run);
        if (!g_hash_table_contains(wanted, point) && !is_skipped(matcher, &subject))
            g_ptr_array_add(others, point);
    }
    return others;
}

static void assign_tests(const AdditionChecker *checker)
{
    for (guint i = 0; i < checker->addition->tests->len; i++) {
        FailedTest *test = checker->addition->tests->pdata[i];
        Subject subject = subject_in_run(test->point, checker->goal->run);
        g_autoptr(GPtrArray) found = find_applying(checker->new_entries, &subject, TRUTH_TRUE);
        for (guint j = 0; j < found->len; j++) {
            if (!g_hash_table_contains(checker->covered, found->pdata[j]))
                g_hash_table_insert(checker->covered, found->pdata[j], g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(checker->covered, found->pdata[j]), test);
        }
    }
}

/* The config that the list is for, if that is not the run's; else NULL. */
static const char *find_foreign_config(const GPtrArray *added, const char *config)
{
    const Clause *clause = NULL;
    for (guint i = 0; i < added->len; i++) {
        const Entry *entry = added->pdata[i];
        if (entry_may_apply_in(entry, config))
            return NULL;
        clause = selector_clause(entry->match, "config");
    }
    return clause ? ((Pattern *)clause->patterns->pdata[0])->text : NULL;
}

static bool check_gate(const AdditionChecker *checker, Registry *after, GError **error)
{
    Project trial = *checker->goal->project;
    trial.registry = after;
    /* The gate leaves marks to the runner, which did not yet have these. */
    g_autoptr(GPtrArray) marks = g_ptr_array_new();
    for (guint i = 0; i < after->entries->len; i++) {
        Entry *entry = after->entries->pdata[i];
        if (entry->is_mark && g_str_equal(entry->source.file, checker->addition->path)) {
            entry->is_mark = false;
            g_ptr_array_add(marks, entry);
        }
    }
    g_autoptr(Check) check = check_run(&trial, checker->goal->run, error);
    for (guint i = 0; i < marks->len; i++)
        ((Entry *)marks->pdata[i])->is_mark = true;
    if (!check)
        return false;
    g_autoptr(GHashTable) red = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < check->findings->len; i++) {
        const Finding *finding = check_finding(check, i);
        if (finding->kind == FINDING_UNEXPECTED_FAILURE || finding->kind == FINDING_CHANGED_FAILURE)
            g_hash_table_add(red, (Row *)finding->result);
    }
    for (guint i = 0; i < checker->addition->tests->len; i++) {
        FailedTest *test = checker->addition->tests->pdata[i];
        if (g_hash_table_contains(red, test->result))
            failed_test_refuse(test, "its entry in this list would not excuse the failure; " ADD_TO_YAML,
                               checker->addition->registry_path);
    }
    return true;
}

static bool was_covered(const AdditionChecker *checker, const Subject *subject)
{
    for (guint i = 0; i < checker->replaced->len; i++)
        if (entry_applies(checker->replaced->pdata[i], subject) != TRUTH_FALSE)
            return true;
    return false;
}

static void check_other_tests(const AdditionChecker *checker)
{
    for (guint i = 0; i < checker->addition->others->len; i++) {
        const Point *other = checker->addition->others->pdata[i];
        Subject subject = subject_in_run(other, checker->goal->run);
        g_autoptr(GPtrArray) found = find_applying(checker->new_entries, &subject, TRUTH_UNKNOWN);
        if (!found->len || was_covered(checker, &subject))
            continue;
        for (guint j = 0; j < found->len; j++) {
            const GPtrArray *tests = g_hash_table_lookup(checker->covered, found->pdata[j]);
            failed_tests_refuse(tests ? tests : checker->addition->tests,
                                "its entry in this list would also mask %s; " ADD_TO_YAML, other->test->id,
                                checker->addition->registry_path);
        }
    }
}

static bool is_home_of(const Environment *environment, const Run *run, const Environments *environments)
{
    const GPtrArray *legs = environments_membership(environments, run)->legs;
    for (guint i = 0; i < legs->len; i++)
        if (((Environment *)legs->pdata[i])->current == environment)
            return true;
    return environment->config == run->config && !facets_clash(environment->tags, run->tags);
}

static bool is_newly_covered_in(const AdditionChecker *checker, const Point *point, const Run *run)
{
    Subject subject = subject_in_run(point, run);
    subject.config = run->config;
    g_autoptr(GPtrArray) found = find_applying(checker->new_entries, &subject, TRUTH_UNKNOWN);
    return found->len > 0 && !is_skipped(checker->old_entries, &subject);
}

/* Only the newest result in each environment tells whether the test passes there. */
static void check_other_environments(const AdditionChecker *checker, FailedTest *test,
                                     const Environments *environments)
{
    g_autoptr(TestResults) results = results_in_turn(checker->goal->project->history, test->point->number);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = results->count; i-- > 0;) {
        const Sighting *sighting = &results->sightings[i];
        Outcome outcome = sighting_result(sighting)->outcome;
        const GPtrArray *legs = environments_membership(environments, sighting->run)->legs;
        for (guint j = 0; outcome_ran(outcome) && j < legs->len; j++) {
            Environment *environment = ((Environment *)legs->pdata[j])->current;
            if (!g_hash_table_add(seen, environment) || !outcome_is_passing(outcome))
                continue;
            if (!is_home_of(environment, checker->goal->run, environments) &&
                is_newly_covered_in(checker, test->point, sighting->run))
                failed_test_refuse(test,
                                   "it last passed in %s, where this list would mask it too; if it fails "
                                   "there now, ingest that run, or else write an entry with a condition",
                                   environment->name);
        }
    }
}

static void note_other_configs(const AdditionChecker *checker, const GPtrArray *added,
                               const Environments *environments)
{
    const char *config = checker->goal->run->config;
    bool has_others = !g_str_equal(config, DEFAULT_CONFIG);
    const GPtrArray *all = environments_all(environments);
    for (guint i = 0; i < all->len; i++)
        has_others |= ((Environment *)all->pdata[i])->config != config;
    if (has_others && added->len && !selector_clause(((Entry *)added->pdata[0])->match, "config"))
        g_ptr_array_add(checker->addition->notes,
                        g_strdup_printf("the new entries hold in every config, not only in %s", config));
}

static bool has_passing_sample(const FailedTest *test, const Run *run)
{
    const Row *end = row_skip_samples(test->result, run_row(run, 0) + run->rows->len);
    for (const Row *sample = test->result + 1; sample < end; sample++)
        if (outcome_is_passing(sample->outcome))
            return true;
    return false;
}

static void note_passing_samples(const AdditionChecker *checker)
{
    for (guint i = 0; i < checker->addition->tests->len; i++) {
        const FailedTest *test = checker->addition->tests->pdata[i];
        if (has_passing_sample(test, checker->goal->run))
            g_ptr_array_add(checker->addition->notes,
                            g_strdup_printf("the entry for %s masks the whole test, though some samples pass",
                                            test->point->test->id));
    }
}

/* Why the old entries are not as they were, or NULL. */
static char *find_damage(const Registry *before, const Registry *after, const GPtrArray *replaced,
                         const char *widened_group)
{
    for (guint i = 0; i < replaced->len; i++) {
        const Entry *entry = replaced->pdata[i];
        if (!widened_group || entry->source.group != widened_group)
            return g_strdup_printf("the edit would also change the entry at %s:%u", entry->source.file,
                                   entry->source.line);
    }
    if (edits_count_not_understood(after) > edits_count_not_understood(before))
        return g_strdup("the edited list would not be understood");
    return NULL;
}

GHashTable *addition_check(const AdditionGoal *goal, const ListAddition *addition, Registry *after,
                           GError **error)
{
    const Registry *before = goal->project->registry;
    g_autoptr(GPtrArray) added = edits_find_unpaired(after, before);
    g_autoptr(GPtrArray) replaced = edits_find_unpaired(before, after);
    g_autoptr(GHashTable) covered =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autofree char *damage = find_damage(before, after, replaced, addition->widened_group);
    if (damage) {
        failed_tests_refuse(addition->tests, "%s; " ADD_TO_YAML, damage, addition->registry_path);
        return g_steal_pointer(&covered);
    }
    const char *foreign_config = find_foreign_config(added, goal->run->config);
    if (foreign_config) {
        fail_at(error, addition->path, 0,
                "this list is for config %s, but the run is of config %s; choose another list with --into, "
                "or say which config ran with --tag config=NAME",
                foreign_config, goal->run->config);
        return NULL;
    }
    g_autoptr(Matcher) old_entries = matcher_new(before->entries, NULL);
    g_autoptr(Matcher) new_entries = matcher_new(added, NULL);
    g_autoptr(Environments) environments = environments_new(before, goal->project->history);
    AdditionChecker checker = {
        .goal = goal,
        .addition = addition,
        .old_entries = old_entries,
        .new_entries = new_entries,
        .replaced = replaced,
        .covered = covered,
    };
    assign_tests(&checker);
    if (!check_gate(&checker, after, error))
        return NULL;
    check_other_tests(&checker);
    for (guint i = 0; i < addition->tests->len; i++)
        check_other_environments(&checker, addition->tests->pdata[i], environments);
    note_other_configs(&checker, added, environments);
    note_passing_samples(&checker);
    return g_steal_pointer(&covered);
}
