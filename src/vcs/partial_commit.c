#include "vcs/partial_commit.h"

#include "base/platform.h"
#include "base/text.h"
#include "vcs/carried_folder.h"

enum { MOST_COMPLAINT_BYTES = 2000 };

static const struct {
    const char *file, *operation;
} UNFINISHED[] = {
    {"rebase-merge", "a rebase"}, {"rebase-apply", "a rebase or `git am`"},
    {"MERGE_HEAD", "a merge"},    {"CHERRY_PICK_HEAD", "a cherry-pick"},
    {"REVERT_HEAD", "a revert"},  {"BISECT_LOG", "a bisection"},
};

typedef struct {
    GitCommand *git;
    char *head;
    GPtrArray *edits; /* of CarriedEdit */
    Scratch *scratch;
    char *index; /* a file of its own, with HEAD and the edits */
    char *tree;  /* of that index */
} CommitPlan;

static void commit_plan_clear(CommitPlan *plan)
{
    g_clear_pointer(&plan->git, git_command_free);
    g_clear_pointer(&plan->edits, g_ptr_array_unref);
    g_clear_pointer(&plan->scratch, scratch_free);
    g_free(plan->head);
    g_free(plan->index);
    g_free(plan->tree);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommitPlan, commit_plan_clear)

static bool run(const GitCommand *git, const char *const *arguments, const GString *input, GError **error)
{
    g_autoptr(GString) output = git_command_run(git, arguments, input, error);
    return output;
}

static char *find_git_file(const GitCommand *git, const char *name, GError **error)
{
    g_autofree char *path =
        git_command_run_line(git, GIT_ARGUMENTS("rev-parse", "--git-path", name), NULL, error);
    return path ? g_canonicalize_filename(path, git->folder) : NULL;
}

static bool check_nothing_unfinished(const GitCommand *git, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(UNFINISHED); i++) {
        g_autofree char *path = find_git_file(git, UNFINISHED[i].file, error);
        if (!path)
            return false;
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return fail(error, "%s is under way; finish it first", UNFINISHED[i].operation);
    }
    return true;
}

static bool start_plan(CommitPlan *plan, const char *top, GError **error)
{
    plan->git = git_command_new(top, NULL);
    if (!plan->git)
        return fail(error, "git is not installed");
    git_command_set_variable(plan->git, "GIT_LITERAL_PATHSPECS", "1");
    git_command_configure(plan->git, "core.safecrlf=false");
    if (!check_nothing_unfinished(plan->git, error))
        return false;
    plan->head = git_command_run_line(plan->git, GIT_ARGUMENTS("rev-parse", "--verify", "HEAD"), NULL, NULL);
    if (!plan->head)
        return fail(error, "this branch has no commit yet");
    if (!run(plan->git, GIT_ARGUMENTS("var", "GIT_AUTHOR_IDENT"), NULL, NULL) ||
        !run(plan->git, GIT_ARGUMENTS("var", "GIT_COMMITTER_IDENT"), NULL, NULL))
        return fail(error, "git does not know who you are; tell it with `git config user.name NAME` and "
                           "`git config user.email ADDRESS`");
    return true;
}

bool partial_commit_check(const char *top, const char *const *paths, GError **error)
{
    g_auto(CommitPlan) plan = {0};
    if (!start_plan(&plan, top, error))
        return false;
    for (const char *const *path = paths; *path; path++)
        if (!carried_edit_check(plan.git, plan.head, *path, error))
            return false;
    return true;
}

static bool carry_edits(CommitPlan *plan, const Replacement *edits, guint count, GError **error)
{
    plan->edits = g_ptr_array_new_with_free_func((GDestroyNotify)carried_edit_free);
    for (guint i = 0; i < count; i++) {
        if (!replacement_keeps_file(&edits[i]))
            continue;
        CarriedEdit *edit = carried_edit_new(plan->git, plan->head, &edits[i], error);
        if (!edit)
            return false;
        g_ptr_array_add(plan->edits, edit);
    }
    if (!carried_folder_add(plan->git, plan->head, edits, count, plan->edits, error))
        return false;
    for (guint i = 0; i < plan->edits->len; i++) {
        const CarriedEdit *edit = plan->edits->pdata[i];
        if (g_strcmp0(edit->committed.old_id, edit->committed.new_id) != 0)
            return true;
    }
    return fail(error, "they only take back changes that were never committed");
}

typedef enum { BLOBS_TO_COMMIT, BLOBS_TO_STAGE, BLOBS_STAGED_BEFORE } BlobChoice;

static bool update_index(const GitCommand *git, const CommitPlan *plan, BlobChoice choice, GError **error)
{
    const GPtrArray *edits = plan->edits;
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < edits->len; i++) {
        const CarriedEdit *edit = edits->pdata[i];
        const BlobChange *change = choice == BLOBS_TO_COMMIT ? &edit->committed : &edit->staged;
        const char *id = choice == BLOBS_STAGED_BEFORE ? change->old_id : change->new_id;
        /* Mode 0 removes the path, and needs any id of the right length. */
        if (id)
            g_string_append_printf(lines, "%s %s\t%s", change->mode, id, edit->path);
        else
            g_string_append_printf(lines, "0 %s\t%s", plan->head, edit->path);
        g_string_append_c(lines, '\0');
    }
    if (!run(git, GIT_ARGUMENTS("update-index", "-z", "--index-info"), lines, error))
        return false;
    /* A new entry has lost the marks of the old one. */
    for (guint i = 0; i < edits->len; i++) {
        const CarriedEdit *edit = edits->pdata[i];
        if (edit->is_assumed_unchanged)
            run(git, GIT_ARGUMENTS("update-index", "--assume-unchanged", "--", edit->path), NULL, NULL);
        if (edit->skips_work_tree)
            run(git, GIT_ARGUMENTS("update-index", "--skip-worktree", "--", edit->path), NULL, NULL);
    }
    return true;
}

/* A copy knows which files are unchanged, and which a sparse checkout leaves out. */
static bool copy_index(const CommitPlan *plan, GError **error)
{
    g_autofree char *path = find_git_file(plan->git, "index", error);
    g_autofree char *bytes = NULL;
    size_t size;
    return path && g_file_get_contents(path, &bytes, &size, error) &&
           g_file_set_contents_full(plan->index, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool make_own_index(CommitPlan *plan, GError **error)
{
    plan->scratch = scratch_new(error);
    if (!plan->scratch)
        return false;
    plan->index = scratch_path(plan->scratch, "index");
    g_autoptr(GitCommand) git = git_command_copy(plan->git);
    git_command_set_variable(git, "GIT_INDEX_FILE", plan->index);
    if (!copy_index(plan, error) ||
        !run(git, GIT_ARGUMENTS("read-tree", "-i", "--reset", plan->head), NULL, error) ||
        !update_index(git, plan, BLOBS_TO_COMMIT, error))
        return false;
    plan->tree = git_command_run_line(git, GIT_ARGUMENTS("write-tree"), NULL, error);
    return plan->tree;
}

/* On SIGTERM git takes its lock files with it. */
static void end_with_parent(void *data G_GNUC_UNUSED)
{
    platform_signal_at_parents_death(SIGTERM);
}

/* It runs as if the user had typed it: with the terminal, for a passphrase, and none of unskip's settings. */
static bool run_commit(const CommitPlan *plan, const char *message, GError **error)
{
    if (!scratch_write(plan->scratch, "message", message, error))
        return false;
    g_autofree char *message_path = scratch_path(plan->scratch, "message");
    g_auto(GStrv) environment = git_environment_without_repository();
    environment = g_environ_setenv(environment, "GIT_INDEX_FILE", plan->index, TRUE);
    const char *words[] = {"git", "commit", "--quiet", "--cleanup=verbatim", "--file", message_path, NULL};
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    int status;
    if (!g_spawn_sync(plan->git->folder, (char **)words, environment,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN, end_with_parent, NULL, &output,
                      &complaint, &status, error))
        return false;
    if (status == 0)
        return true;
    g_autoptr(GString) said = g_string_new(output);
    g_string_append(said, complaint);
    text_keep_end(said, MOST_COMPLAINT_BYTES);
    return fail(error, "`git commit` or one of its hooks refused: %s",
                text_or(g_strstrip(said->str), "it gave no reason"));
}

static bool check_commit(const CommitPlan *plan, char **short_id, GError **error)
{
    *short_id = git_command_run_line(plan->git, GIT_ARGUMENTS("rev-parse", "--short", "HEAD"), NULL, error);
    if (!*short_id)
        return false;
    g_autofree char *made =
        git_command_run_line(plan->git, GIT_ARGUMENTS("rev-parse", "HEAD^", "HEAD^{tree}"), NULL, NULL);
    g_autofree char *meant = g_strconcat(plan->head, "\n", plan->tree, NULL);
    if (g_strcmp0(made, meant) == 0)
        return true;
    return fail(error,
                "a hook or another git command changed what it holds; look at `git show %s` and `git status`",
                *short_id);
}

bool partial_commit(const char *top, const Replacement *edits, guint count, const char *message,
                    char **short_id, GError **error)
{
    g_auto(CommitPlan) plan = {0};
    *short_id = NULL;
    if (!start_plan(&plan, top, error) || !carry_edits(&plan, edits, count, error) ||
        !make_own_index(&plan, error))
        return false;
    /* Staged first, so that a kill leaves the edits staged, and not their undoing. */
    if (!update_index(plan.git, &plan, BLOBS_TO_STAGE, error))
        return false;
    bool ok = run_commit(&plan, message, error);
    /* Ctrl-C during a post-commit hook fails a command that has made its commit. */
    g_autofree char *head = git_command_run_line(plan.git, GIT_ARGUMENTS("rev-parse", "HEAD"), NULL, NULL);
    if (!ok && g_strcmp0(head, plan.head) != 0) {
        g_clear_error(error);
        ok = true;
    }
    if (!ok && !update_index(plan.git, &plan, BLOBS_STAGED_BEFORE, NULL))
        g_prefix_error(error, "they are staged, and ");
    run(plan.git, GIT_ARGUMENTS("update-index", "-q", "--refresh"), NULL, NULL);
    return ok && check_commit(&plan, short_id, error);
}
