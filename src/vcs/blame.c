#include "vcs/blame.h"

#include "vcs/line_diff.h"
#include "vcs/objects.h"
#include "vcs/repository.h"

/* Leaves `number` alone if HEAD has no such file. False if a partial clone lacks its text. */
static bool find_committed_line(Vcs *vcs, const char *path, const char *text, unsigned line, unsigned *number)
{
    ObjectId tree = vcs_head_tree(vcs);
    ObjectId blob;
    if (vcs_find_file(vcs, &tree, path, &blob) != TRUTH_TRUE)
        return true;
    g_autoptr(GBytes) committed = vcs_read_object(vcs, &blob, OBJECT_BLOB);
    if (!committed)
        return false;
    g_autoptr(GBytes) current = g_bytes_new_static(text, strlen(text));
    *number = line_diff_trace(committed, current, line);
    return true;
}

static Blame ask(const Backend *backend, const char *path, unsigned line, const char *why_unknown)
{
    ObjectId commit;
    gint64 seconds;
    if (!backend->ops->blame(backend->self, path, line, &commit, &seconds))
        return (Blame){.why_unknown = why_unknown};
    return (Blame){.commit = g_strdup(commit.hex), .at = seconds * G_USEC_PER_SEC};
}

/* Unknown if git lacks the commit or one of its trees. */
static Truth commit_has_file(Vcs *vcs, const ObjectId *commit, const char *path, CommitFacts *facts)
{
    ObjectId blob;
    return vcs_read_commit(vcs, commit, facts) ? vcs_find_file(vcs, &facts->tree, path, &blob)
                                               : TRUTH_UNKNOWN;
}

/* Moves on to the first parent that has the file. */
static Truth step_to_parent(Vcs *vcs, const char *path, ObjectId *commit, CommitFacts *facts)
{
    for (guint i = 0; i < facts->parents->len; i++) {
        ObjectId parent = g_array_index(facts->parents, ObjectId, i);
        g_auto(CommitFacts) parent_facts = {0};
        Truth has_file = commit_has_file(vcs, &parent, path, &parent_facts);
        if (has_file == TRUTH_TRUE) {
            CommitFacts child_facts = *facts;
            *commit = parent;
            *facts = parent_facts;
            parent_facts = child_facts;
        }
        if (has_file != TRUTH_FALSE)
            return has_file;
    }
    return TRUTH_FALSE;
}

/* An empty file has no line to blame. */
static Blame find_addition(Vcs *vcs, const char *path)
{
    g_autofree char *head = vcs_resolve(vcs, "HEAD");
    ObjectId commit = object_id_from(head);
    g_auto(CommitFacts) facts = {0};
    Truth goes_on = head ? commit_has_file(vcs, &commit, path, &facts) : TRUTH_FALSE;
    if (goes_on == TRUTH_FALSE)
        return (Blame){.why_unknown = "it is not committed"};
    while (goes_on == TRUTH_TRUE)
        goes_on = step_to_parent(vcs, path, &commit, &facts);
    if (goes_on == TRUTH_UNKNOWN)
        return (Blame){.why_unknown = "git cannot follow the file's history"};
    return (Blame){.commit = g_strdup(commit.hex), .at = facts.at * G_USEC_PER_SEC};
}

Blame vcs_blame(Vcs *vcs, const char *path, const char *text, unsigned line)
{
    if (vcs_fault(vcs))
        return (Blame){.why_unknown = "the repository cannot be read"};
    g_autofree char *inside = vcs_path_of(vcs, path);
    if (!inside)
        return (Blame){.why_unknown = "the file is in no git checkout"};
    /* There git gives a date, and a wrong one. */
    if (vcs_is_shallow(vcs))
        return (Blame){.why_unknown = "this is a shallow clone"};
    if (!text)
        return find_addition(vcs, inside);
    unsigned committed = 0;
    if (!find_committed_line(vcs, inside, text, line, &committed))
        return (Blame){.why_unknown = "this clone lacks the file's committed text"};
    if (!committed)
        return (Blame){.why_unknown = "it is not committed"};
    if (!vcs->backend.ops->is_partial(vcs->backend.self))
        return ask(&vcs->backend, inside, committed, "git cannot follow the file's history");
    /* Where an old text is missing, libgit2 gives a wrong date, and the git program fails. */
    const char *why_unknown = "this is a partial clone";
    g_auto(Backend) program = {0};
    if (!backend_open_program(vcs_top_folder(vcs), &program, NULL))
        return (Blame){.why_unknown = why_unknown};
    return ask(&program, inside, committed, why_unknown);
}
