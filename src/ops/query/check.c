#include "ops/query/check.h"

#include "base/clock.h"
#include "ops/ingest/placement.h"

static bool has_tags(const Run *run, const Run *wanted, bool config_given)
{
    FACETS_EACH (tag, wanted->tags)
        if (!facets_have(run->tags, tag.key, tag.value))
            return false;
    return !config_given || run->config == wanted->config;
}

const Run *check_newest_run(Project *project, const RunOptions *options, GError **error)
{
    g_autoptr(Run) wanted = run_new();
    wanted->config = NULL;
    if (!run_options_apply_tags(options, wanted, error))
        return NULL;
    for (guint i = history_run_count(project->history); i-- > 0;) {
        const Run *run = history_run(project->history, i);
        if (run->kind != RUN_RESULTS || !has_tags(run, wanted, wanted->config))
            continue;
        g_autofree char *label = run_label(run);
        if (run->standing.credit == CREDIT_OTHER_BRANCH)
            project_note(project, "%s ran on a commit that HEAD does not contain", label);
        if (run_missing_shard(run))
            project_note(project, "%s lacks shard %u/%u, whose tests are not judged", label,
                         run_missing_shard(run), run->extent.shard_count);
        return history_load_run(project->history, run, error) ? run : NULL;
    }
    error_set(error, "%s has no run%s; give result files, or store them with `unskip ingest FILE`",
              project->paths.db, options->tags ? " with those tags" : " of results");
    return NULL;
}

const Run *check_choose_run(Project *project, const char *const *paths, const RunOptions *options,
                            const Progress *progress, GError **error)
{
    if (!*paths && options->exit_status) {
        error_set(error, "--exit-status describes result files, but none were given");
        return NULL;
    }
    if (!*paths)
        return project_load_history(project, error) ? check_newest_run(project, options, error) : NULL;
    FileRequest request = {.paths = paths, .options = options, .progress = progress};
    g_autoptr(GivenFiles) given_files = given_files_read(project, &request, error);
    /* Beside stored runs, it matters which code they tested. */
    if (!given_files || (history_run_count(project->history) && !given_files_stamp(given_files, error)))
        return NULL;
    given_files->welcomes_repeats = true;
    return given_files_join_history(given_files, error);
}

Check *check_start(Project *project, const Run *run, GError **error)
{
    if (run->unpulled) {
        g_autofree char *label = run_label(run);
        error_set(error,
                  "%s is only partly pulled, and may have failures that are not here; run `%s pull --all`",
                  label, project->program);
        return NULL;
    }
    Check *check = g_new(Check, 1);
    *check = (Check){
        .run = run,
        .causes = causes_new(),
        .gate = gate_new(project->registry, project->history, run, &project->failures),
    };
    return check;
}

bool check_is_done(const Check *check)
{
    return check->findings && check->next_finding == check->findings->len;
}

static bool end_gate(const Project *project, Check *check, GError **error)
{
    g_autofree char *today = clock_format_day(g_get_real_time());
    check->findings = gate_take_findings(check->gate, today);
    g_clear_pointer(&check->gate, gate_free);
    return facet_rules_check(project->registry->rules, error);
}

bool check_step(Project *project, Check *check, GError **error)
{
    if (!check->findings && !gate_is_done(check->gate))
        return gate_judge_next_test(check->gate, error);
    if (!check->findings)
        return end_gate(project, check, error);
    const Finding *finding = check_finding(check, check->next_finding);
    check->next_finding++;
    check->counts[finding->kind]++;
    if (finding->kind == FINDING_UNEXPECTED_FAILURE &&
        !causes_add(check->causes, &project->failures, finding->row->failure, finding, error))
        return false;
    if (check_is_done(check))
        causes_sort(check->causes);
    return true;
}

Check *check_run(Project *project, const Run *run, GError **error)
{
    g_autoptr(Check) check = check_start(project, run, error);
    while (check && !check_is_done(check))
        if (!check_step(project, check, error))
            return NULL;
    return g_steal_pointer(&check);
}

bool check_config_is_listed(const Project *project, const Check *check, GError **error)
{
    GPtrArray *configs = project->registry->configs;
    return !configs->len || g_ptr_array_find(configs, check->run->config, NULL) ||
           fail(error, "the registry's configs do not list '%s'; say which one ran with --tag config=NAME",
                check->run->config);
}

GPtrArray *check_group_by_entry(const Check *check, FindingKind kind)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_entry = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < check->findings->len; i++) {
        const Finding *finding = check_finding(check, i);
        if (finding->kind != kind)
            continue;
        GPtrArray *group = g_hash_table_lookup(by_entry, finding->entry);
        if (!group) {
            g_ptr_array_add(groups, group = g_ptr_array_new());
            g_hash_table_insert(by_entry, (void *)finding->entry, group);
        }
        g_ptr_array_add(group, (void *)finding);
    }
    return groups;
}

Causes *check_failures_by_cause(Project *project, const Check *check,
                                bool (*is_wanted)(const void *data, const Finding *finding), const void *data,
                                GError **error)
{
    g_autoptr(Causes) causes = causes_new();
    for (guint i = 0; i < check->findings->len; i++) {
        const Finding *finding = check_finding(check, i);
        bool is_failure =
            finding->kind == FINDING_UNEXPECTED_FAILURE || finding->kind == FINDING_CHANGED_FAILURE;
        if (is_failure && (!is_wanted || is_wanted(data, finding)) &&
            !causes_add(causes, &project->failures, finding->row->failure, finding, error))
            return NULL;
    }
    causes_sort(causes);
    return g_steal_pointer(&causes);
}

void check_free(Check *check)
{
    g_clear_pointer(&check->gate, gate_free);
    g_clear_pointer(&check->findings, g_array_unref);
    causes_free(check->causes);
    g_free(check);
}
