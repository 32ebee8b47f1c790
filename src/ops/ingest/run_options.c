#include "ops/ingest/run_options.h"

#include "base/clock.h"
#include "base/journaled_files.h"
#include "base/text.h"
#include "model/history/entry_set.h"
#include "model/history/mask_list.h"
#include "vcs/objects.h"
#include "vcs/work_tree.h"

bool run_options_apply_tags(const RunOptions *options, Run *run, GError **error)
{
    /* Sorted, so that the order of flags does not make another run. */
    g_auto(GStrv) tags = options->tags ? g_strdupv(options->tags) : g_new0(char *, 1);
    qsort(tags, g_strv_length(tags), sizeof *tags, text_compare_indirect);
    const char *config = NULL;
    for (char **tag = tags; *tag; tag++) {
        char *key = *tag, *value = strchr(key, '=');
        if (!value || !value[1])
            return fail(error, "bad --tag '%s': write it as KEY=VALUE", key);
        *value++ = '\0';
        if (!facet_key_is_valid(key))
            return fail(error, "bad --tag '%s': a key is a letter, then letters, digits, '_', '.' and '-'",
                        key);
        if (!g_str_equal(key, "config") && facet_key_is_built_in(key))
            return fail(error, "bad --tag '%s': that facet is built in", key);
        if (!g_str_equal(key, "config"))
            facets_add(run->tags, key, value);
        else if (config && config != g_intern_string(value))
            return fail(error, "a run has one config, not both '%s' and '%s'", config, value);
        else
            run->config = config = g_intern_string(value);
    }
    return true;
}

bool run_options_has_tag(const RunOptions *options, const char *key)
{
    for (char **tag = options->tags; tag && *tag; tag++)
        if (g_str_has_prefix(*tag, key) && (*tag)[strlen(key)] == '=')
            return true;
    return false;
}

bool shard_parse(const char *text, guint *index, guint *count, GError **error)
{
    g_auto(GStrv) parts = text ? g_strsplit(text, "/", -1) : NULL;
    guint64 parsed_index = 0, parsed_count = 0;
    if (text && !(g_strv_length(parts) == 2 &&
                  g_ascii_string_to_unsigned(parts[1], 10, 1, MOST_SHARDS, &parsed_count, NULL) &&
                  g_ascii_string_to_unsigned(parts[0], 10, 1, parsed_count, &parsed_index, NULL)))
        return fail(error, "bad --shard '%s': write it as I/N, with I from 1 to N", text);
    *index = (guint)parsed_index;
    *count = (guint)parsed_count;
    return true;
}

static bool apply_flags(const RunOptions *options, Run *run, guint *shard, GError **error)
{
    if (options->at && !clock_parse(options->at, &run->times.first))
        return fail(error, "bad --at '%s': write a time as 2026-03-07T14:30:00Z, or a day as 2026-03-07",
                    options->at);
    if (options->name && !*options->name)
        return fail(error, "bad --run: the name is empty");
    return shard_parse(options->shard, shard, &run->extent.shard_count, error) &&
           run_options_apply_tags(options, run, error);
}

Run *run_options_header(const RunOptions *options, guint *shard, GError **error)
{
    g_autoptr(Run) run = run_new();
    run->name = g_strdup(options->name);
    run->kind = options->list ? RUN_LIST : RUN_RESULTS;
    run->extent.claimed_complete = options->complete;
    run->lifted = options->lifted;
    run->times.stored = g_get_real_time();
    return apply_flags(options, run, shard, error) ? g_steal_pointer(&run) : NULL;
}

static void describe_commit(Vcs *vcs, RunCode *code)
{
    g_auto(CommitFacts) facts = {0};
    ObjectId id = object_id_from(code->commit);
    if (!vcs_read_commit(vcs, &id, &facts))
        return;
    code->tree = facts.tree;
    code->committed_at = facts.at * G_USEC_PER_SEC;
}

static void describe_work_tree(Project *project, RunCode *code)
{
    g_auto(WorkTree) work_tree = {0};
    bool is_read = vcs_read_work_tree(project_vcs(project), &work_tree);
    if (is_read && !work_tree.changes->len)
        return;
    code->dirty = true;
    code->tree = work_tree.tree;
    if (is_read)
        code->changes = g_array_ref(work_tree.changes);
    else
        project_note(project, "git cannot tell which files are changed, so this run's passes prove nothing; "
                              "if it ran on HEAD as it is committed, give it with --commit HEAD");
}

static void note_unknown_commit(Project *project, const RunCode *code)
{
    const char *counts = "its passes count only because it names this branch or the default one";
    if (!code->branch || !vcs_is_current_or_default(project_vcs(project), code->branch))
        counts = "its passes do not count until it is fetched and HEAD contains it";
    project_note(project, "git lacks commit %s, so %s", code->commit, counts);
}

static bool describe_checkout(const RunOptions *options, Project *project, Run *run, GError **error)
{
    Vcs *vcs = project_vcs(project);
    RunCode *code = &run->code;
    const char *revision = options->commit ? options->commit : "HEAD";
    g_autofree char *resolved = vcs_resolve(vcs, revision);
    code->commit = g_strdup(resolved ? resolved : options->commit);
    code->branch = options->branch ? g_strdup(options->branch) : vcs_branch_of(vcs, revision);
    if (!vcs)
        return true;
    if (vcs_fault(vcs)) {
        /* Its code is unknown, unless the user has named it. */
        code->dirty = !options->commit;
        project_note(project, "the repository cannot be read, so this run proves nothing: %s",
                     vcs_fault(vcs));
        return true;
    }
    /* The results may come from a commit that this clone has not fetched. */
    if (!resolved && options->commit && !text_is_commit_id(revision))
        return fail(error, "bad --commit '%s': it is neither a revision of this repository nor a commit id",
                    revision);
    if (resolved)
        describe_commit(vcs, code);
    else if (options->commit)
        note_unknown_commit(project, code);
    if (resolved && !options->commit && vcs_top_folder(vcs))
        describe_work_tree(project, code);
    /* Today's registry says nothing about another commit, whose own registry git can show. */
    g_autofree char *head = vcs_resolve(vcs, "HEAD");
    if (!resolved || g_strcmp0(resolved, head) == 0)
        code->entries = entry_set_of(project->registry);
    return true;
}

/* The tests may have seen the real lists or the lifted ones, and git does not show every list. */
static void doubt_lifted_code(Project *project, RunCode *code)
{
    code->dirty = true;
    code->tree = object_id_from(NULL);
    g_clear_pointer(&code->changes, g_array_unref);
    project_note(project, "another unskip has entries lifted here, so this run's passes prove nothing; if it "
                          "ran on committed code, name that with --commit");
}

/* Without a checkout, nothing could tell otherwise. */
static bool has_todays_registry(Project *project, const RunCode *code)
{
    Vcs *vcs = project_vcs(project);
    return code->entries || !vcs || vcs_fault(vcs);
}

bool run_options_apply_checkout(const RunOptions *options, Project *project, Run *run, GError **error)
{
    if (!describe_checkout(options, project, run, error))
        return false;
    if (run->kind == RUN_RESULTS && has_todays_registry(project, &run->code))
        run->code.masks = mask_list_of(project->registry);
    if (!options->commit && journaled_is_lifted_by_other())
        doubt_lifted_code(project, &run->code);
    return true;
}
