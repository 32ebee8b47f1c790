#include "vcs/blame.h"

#include "vcs/repository.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blame, git_blame_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)

static int marks_partial_clone(const git_config_entry *entry, void *data G_GNUC_UNUSED)
{
    return g_str_equal(entry->name, "extensions.partialclone") ||
           g_pattern_match_simple("remote.*.promisor", entry->name);
}

/* Not git_config_foreach_match(): in libgit2 1.5 it leaks for each key that does not match. */
static bool is_partial_clone(Vcs *vcs)
{
    g_autoptr(git_config) config = NULL;
    return git_repository_config(&config, vcs->repository) != 0 ||
           git_config_foreach(config, marks_partial_clone, NULL) != 0;
}

typedef struct {
    int now, committed; /* 0 if the line is new */
} Line;

static int follow_hunk(const git_diff_delta *delta G_GNUC_UNUSED, const git_diff_hunk *hunk, void *data)
{
    Line *line = data;
    if (line->committed && line->now >= hunk->new_start + !hunk->new_lines)
        line->committed = line->now < hunk->new_start + hunk->new_lines
                              ? 0
                              : line->committed + hunk->old_lines - hunk->new_lines;
    return 0;
}

static int committed_line(Vcs *vcs, const char *path, const char *text, unsigned number)
{
    g_autofree char *revision = g_strconcat("HEAD:", path, NULL);
    g_autoptr(git_object) blob = NULL;
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.context_lines = 0;
    options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_IGNORE_WHITESPACE_EOL;
    Line line = {(int)number, (int)number};
    bool found = git_revparse_single(&blob, vcs->repository, revision) == 0 &&
                 git_object_type(blob) == GIT_OBJECT_BLOB &&
                 git_diff_blob_to_buffer((git_blob *)blob, path, text, strlen(text), path, &options, NULL,
                                         NULL, follow_hunk, NULL, &line) == 0;
    return found ? line.committed : 0;
}

Blame vcs_blame(Vcs *vcs, const char *path, const char *text, unsigned line)
{
    g_autofree char *inside = vcs_path_of(vcs, path);
    if (!inside)
        return (Blame){.why_unknown = "the file is in no git checkout"};
    /* In both, libgit2 gives a date, and a wrong one. */
    if (git_repository_is_shallow(vcs->repository))
        return (Blame){.why_unknown = "this is a shallow clone"};
    if (is_partial_clone(vcs))
        return (Blame){.why_unknown = "this is a partial clone"};
    git_blame_options options;
    git_blame_options_init(&options, GIT_BLAME_OPTIONS_VERSION);
    options.min_line = options.max_line = (size_t)committed_line(vcs, inside, text, line);
    if (!options.min_line)
        return (Blame){.why_unknown = "it is not committed"};
    g_autoptr(git_blame) blame = NULL;
    const git_blame_hunk *hunk = git_blame_file(&blame, vcs->repository, inside, &options) == 0
                                     ? git_blame_get_hunk_byline(blame, options.min_line)
                                     : NULL;
    if (!hunk || !hunk->final_signature)
        return (Blame){.why_unknown = "libgit2 cannot follow the file's history"};
    return (Blame){g_strdup(git_oid_tostr_s(&hunk->final_commit_id)),
                   hunk->final_signature->when.time * G_USEC_PER_SEC};
}
