#include "ops/edit/add.h"

#include "base/clock.h"
#include "base/text.h"
#include "model/edit/shortest_match.h"
#include "ops/edit/add_to_list.h"
#include "registry/load.h"

typedef struct {
    Project *project;
    const Run *run;
    const AddOptions *options;
    const char *file;     /* that gets the entries */
    GPtrArray *points;    /* of the run's results, and of the other tests that are known */
    GHashTable *point_of; /* by row */
    GHashTable *handled;  /* the rows that an earlier round saw */
    GHashTable *unusable; /* facets that say nothing lasting about a test */
    PointIndex *index;    /* of `points`, while entries in YAML are planned */
} Adder;

static void add_keys(GHashTable *keys, const Facets *facets)
{
    FACETS_EACH (facet, facets)
        g_hash_table_add(keys, (char *)facet.key);
}

static Point *add_point(Adder *adder, Deriver *deriver, const Row *row)
{
    Subject subject = history_subject(adder->project->history, adder->run, row);
    deriver_fill(deriver, &subject);
    points_add(adder->points, row->test, &subject);
    return adder->points->pdata[adder->points->len - 1];
}

static void collect_points(Adder *adder, Deriver *deriver)
{
    const History *history = adder->project->history;
    g_autofree bool *is_in_run = g_new0(bool, history_test_end(history));
    g_hash_table_add(adder->unusable, "strict");
    g_hash_table_add(adder->unusable, "config");
    add_keys(adder->unusable, adder->run->shared_keys);
    for (guint i = 0; i < adder->run->rows->len; i++) {
        const Row *row = run_row(adder->run, i);
        is_in_run[row->test] = true;
        if (!row_is_sample(row))
            g_hash_table_insert(adder->point_of, (Row *)row, add_point(adder, deriver, row));
    }
    for (guint32 test = 1; test < history_test_end(history); test++)
        if (!is_in_run[test] && history_test(history, test)->id)
            add_point(adder, deriver, &(Row){.test = test});
}

static bool is_wanted(const void *data, const Finding *finding)
{
    const Adder *adder = data;
    if (!g_hash_table_add(adder->handled, (Row *)finding->row))
        return false;
    Subject subject = point_subject(g_hash_table_lookup(adder->point_of, finding->result));
    subject.layers[LAYER_TAGS] = adder->run->tags;
    if (finding->row != finding->result)
        subject = history_sample_subject(adder->project->history, &subject, finding->row);
    return !adder->options->filter || filter_accepts(adder->options->filter, &subject);
}

/* The longest literal part of the cause that every one of its failures holds. */
static bool set_fails_with(const Adder *adder, const Cause *cause, Entry *entry, GError **error)
{
    g_autoptr(GPtrArray) parts = cause_literal_parts(cause->text);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < cause->members->len; i++) {
        guint32 number = ((Finding *)cause->members->pdata[i])->row->failure;
        g_auto(Failure) failure = {0};
        if (!g_hash_table_add(seen, GUINT_TO_POINTER(number)))
            continue;
        if (!failure_load(&adder->project->failures, number, &failure, error))
            return false;
        for (guint j = parts->len; j-- > 0;)
            if (!strstr(failure.message, parts->pdata[j]) && !strstr(failure.text, parts->pdata[j]))
                g_ptr_array_remove_index(parts, j);
    }
    if (parts->len)
        g_ptr_array_add(entry->fails_with, pattern_new(PATTERN_SUBSTRING, parts->pdata[0], NULL));
    return true;
}

static bool has_other_configs(const Adder *adder)
{
    const History *history = adder->project->history;
    bool found =
        !g_str_equal(adder->run->config, DEFAULT_CONFIG) || adder->project->registry->configs->len > 1;
    for (guint i = 0; i < history_run_count(history); i++)
        found |= history_run(history, i)->config != adder->run->config;
    return found;
}

static void set_match(const Adder *adder, const Cause *cause, Entry *entry)
{
    g_autoptr(GPtrArray) inside = g_ptr_array_new();
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < cause->members->len; i++) {
        const Finding *finding = cause->members->pdata[i];
        g_ptr_array_add(inside, g_hash_table_lookup(adder->point_of, finding->result));
        g_hash_table_add(tests, GUINT_TO_POINTER(finding->result->test));
    }
    /* One test is no pattern. */
    g_autoptr(GPtrArray) keys =
        g_hash_table_size(tests) > 1 ? shortest_match_keys(inside, adder->unusable) : g_ptr_array_new();
    g_autoptr(Selector) none = g_steal_pointer(&entry->match);
    MatchGoal goal = {
        .inside = inside,
        .outside = point_index_find_outside(adder->index, inside, keys),
        .index = adder->index,
        .base = none,
        .keys = keys,
        .may_restrict = true,
        .needs_clause = true,
    };
    entry->match = shortest_match_find(&goal, entry->excepts);
    if (has_other_configs(adder))
        selector_add(entry->match, "config", PATTERN_EXACT, adder->run->config, NULL);
}

static Edit *plan_entry(const Adder *adder, const Cause *cause, GError **error)
{
    bool crashes = false;
    for (guint i = 0; i < cause->members->len; i++)
        crashes |= (((Finding *)cause->members->pdata[i])->row->marks & MARK_CRASH) != 0;
    /* An xfail still runs, and would take the runner down again. */
    Entry *entry = entry_new(crashes ? EXPECT_SKIP : EXPECT_XFAIL, adder->file, 0);
    g_autoptr(Edit) edit = edit_new(EDIT_ADD, entry, NULL);
    edit->addition.entry = entry;
    edit->addition.failure_count = cause->members->len;
    entry->notes.reason = g_strdup(adder->options->reason);
    entry->notes.issue = g_strdup(text_or(adder->options->issue, NULL));
    entry->notes.owner = g_strdup(text_or(adder->options->owner, NULL));
    entry->dates.added = clock_format_day(g_get_real_time());
    set_match(adder, cause, entry);
    entry->id = entry_derive_id(entry);
    return set_fails_with(adder, cause, entry, error) ? g_steal_pointer(&edit) : NULL;
}

static bool is_chosen(const Cause *cause, const AddOptions *options)
{
    if (options->whole_causes)
        return g_strv_contains(options->whole_causes, cause->text);
    return !options->cause || strstr(cause->text, options->cause) || strstr(cause->example, options->cause);
}

static bool plan_entries(const Adder *adder, const Check *check, GPtrArray *edits, GError **error)
{
    g_autoptr(Causes) causes = check_failures_by_cause(adder->project, check, is_wanted, adder, error);
    for (guint i = 0; causes && i < causes->groups->len; i++) {
        if (!is_chosen(causes->groups->pdata[i], adder->options))
            continue;
        Edit *edit = plan_entry(adder, causes->groups->pdata[i], error);
        if (!edit)
            return false;
        g_ptr_array_add(edits, edit);
    }
    return causes;
}

/* The gate shows one failed sample of a test, and the next may fail in another way. So it is asked again,
 * with the new entries in force, until it finds nothing new. */
static bool plan_all(const Adder *adder, const Check *check, GPtrArray *edits, GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    Registry extended = *adder->project->registry;
    g_ptr_array_extend(entries, extended.entries, NULL, NULL);
    extended.entries = entries;
    Project trial = *adder->project;
    trial.registry = &extended;
    if (!plan_entries(adder, check, edits, error))
        return false;
    for (guint in_force = 0; in_force < edits->len;) {
        for (; in_force < edits->len; in_force++) {
            Entry *added = ((Edit *)edits->pdata[in_force])->addition.entry;
            added->index = entries->len;
            entry_collect_keys(added);
            g_ptr_array_add(entries, added);
        }
        g_autoptr(Check) again = check_run(&trial, check->run, error);
        if (!again || !plan_entries(adder, again, edits, error))
            return false;
    }
    return true;
}

/* As the next load will number entries that match alike, so that the ids shown can be used. */
static void number_ids(const Registry *registry, const GPtrArray *edits)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < edits->len; i++) {
        Entry *entry = ((Edit *)edits->pdata[i])->addition.entry;
        g_autofree char *derived = g_strdup(entry->id);
        for (guint use = 2;
             g_hash_table_contains(registry->by_id, entry->id) || g_hash_table_contains(taken, entry->id);
             use++) {
            g_free(entry->id);
            entry->id = g_strdup_printf("%s-%u", derived, use);
        }
        g_hash_table_add(taken, entry->id);
    }
}

static Proposal *propose_in_yaml(Adder *adder, const Check *check, GError **error)
{
    g_autoptr(PointIndex) index = point_index_new(adder->points);
    adder->index = index;
    g_autoptr(GPtrArray) edits = edits_new();
    if (!plan_all(adder, check, edits, error))
        return NULL;
    number_ids(adder->project->registry, edits);
    return proposal_new(adder->project, g_steal_pointer(&edits), error);
}

/* `by_result` holds each result once, however many of its samples failed. */
static bool add_failed_test(const Adder *adder, const Finding *finding, GHashTable *by_result,
                            GPtrArray *tests, GError **error)
{
    FailedTest *test = g_hash_table_lookup(by_result, finding->result);
    if (!test) {
        g_auto(Failure) failure = {0};
        if (!failure_load(&adder->project->failures, finding->row->failure, &failure, error))
            return false;
        test = g_new0(FailedTest, 1);
        test->point = g_hash_table_lookup(adder->point_of, finding->result);
        test->result = finding->result;
        test->failure = g_strconcat(failure.message, "\n", failure.text, NULL);
        g_hash_table_insert(by_result, (Row *)finding->result, test);
        g_ptr_array_add(tests, test);
    }
    test->crashes |= (finding->row->marks & MARK_CRASH) != 0;
    return true;
}

static int compare_test_ids(const void *a, const void *b)
{
    return strcmp((*(FailedTest *const *)a)->point->test->id, (*(FailedTest *const *)b)->point->test->id);
}

static GPtrArray *collect_failed_tests(const Adder *adder, const Check *check, GError **error)
{
    g_autoptr(Causes) causes = check_failures_by_cause(adder->project, check, is_wanted, adder, error);
    if (!causes)
        return NULL;
    g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func((GDestroyNotify)failed_test_free);
    g_autoptr(GHashTable) by_result = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < causes->groups->len; i++) {
        const Cause *cause = causes->groups->pdata[i];
        if (!is_chosen(cause, adder->options))
            continue;
        for (guint j = 0; j < cause->members->len; j++)
            if (!add_failed_test(adder, cause->members->pdata[j], by_result, tests, error))
                return NULL;
    }
    g_ptr_array_sort(tests, compare_test_ids);
    return g_steal_pointer(&tests);
}

/* A foreign list has no other place for the issue and the owner. */
static char *whole_reason(const AddOptions *options)
{
    GString *reason = g_string_new(options->reason);
    if (!text_is_empty(options->issue))
        g_string_append_printf(reason, " (%s)", options->issue);
    if (!text_is_empty(options->owner))
        g_string_append_printf(reason, " (owner: %s)", options->owner);
    return g_string_free(reason, FALSE);
}

static Proposal *propose_in_list(const Adder *adder, const Check *check, const Account *list, GError **error)
{
    g_autoptr(GPtrArray) tests = collect_failed_tests(adder, check, error);
    if (!tests)
        return NULL;
    g_autofree char *reason = whole_reason(adder->options);
    AdditionGoal goal = {
        .project = adder->project, .run = adder->run, .known = adder->points, .tests = tests};
    return add_to_list(&goal, list, reason, error);
}

static const char *choose_file(const Project *project, const char *into, GError **error)
{
    if (!into)
        return text_or(project->registry->add_into, project->paths.registry);
    const char *file = registry_find_file(project->registry, into, error);
    if (!file) {
        g_prefix_error(error, "bad --into: ");
        error_locate(error, project->paths.registry, project->registry->include_line);
    }
    return file;
}

/* NULL for a YAML file. A list may be included once for each of several configs. */
static const Account *find_list(const Registry *registry, const char *file, const char *config)
{
    const Account *found = NULL;
    for (guint i = 0; i < registry->accounts->len; i++) {
        const Account *account = &g_array_index(registry->accounts, Account, i);
        if (g_str_equal(account->file, file) && (!found || account->config == config))
            found = account;
    }
    return found;
}

Proposal *add_propose(Project *project, const Check *check, const AddOptions *options, GError **error)
{
    if (!options->reason || !options->reason[strspn(options->reason, " \t\r\n")]) {
        error_set(error, "an entry needs a reason: give it with --reason TEXT");
        return NULL;
    }
    if (project->registry->configs->len > 1 && !check_config_is_listed(project, check, error))
        return NULL;
    const char *file = choose_file(project, options->into, error);
    if (!file)
        return NULL;
    g_autoptr(GPtrArray) points = points_new();
    g_autoptr(GHashTable) point_of = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) handled = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) unusable = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Deriver) deriver = deriver_new(project->registry->rules);
    Adder adder = {project, check->run, options, file, points, point_of, handled, unusable};
    collect_points(&adder, deriver);
    if (check->counts[FINDING_BROKEN_RUN])
        project_note(project, "no entry can excuse a broken run: %s", check_finding(check, 0)->note);
    const Account *list = find_list(project->registry, file, check->run->config);
    Proposal *proposal =
        list ? propose_in_list(&adder, check, list, error) : propose_in_yaml(&adder, check, error);
    guint failures = check->counts[FINDING_UNEXPECTED_FAILURE] + check->counts[FINDING_CHANGED_FAILURE];
    if (proposal && !proposal->edits->len && failures)
        project_note(project, "the run has unexpected failures, but --where or --cause leaves none of them");
    return proposal;
}
