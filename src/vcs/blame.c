#include "vcs/blame.h"

#include "vcs/line_diff.h"
#include "vcs/objects.h"
#include "vcs/repository.h"

/* 0 if HEAD lacks the line. */
static unsigned committed_line(Vcs *vcs, const char *path, const char *text, unsigned line)
{
    ObjectId tree = vcs_head_tree(vcs);
    ObjectId blob;
    vcs_find_file(vcs, &tree, path, &blob);
    g_autoptr(GBytes) committed = vcs_read_object(vcs, &blob, OBJECT_BLOB);
    g_autoptr(GBytes) current = g_bytes_new_static(text, strlen(text));
    return committed ? line_diff_trace(committed, current, line) : 0;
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
    if (vcs->backend.is_partial)
        return (Blame){.why_unknown = "this is a partial clone"};
    unsigned committed = committed_line(vcs, inside, text, line);
    if (!committed)
        return (Blame){.why_unknown = "it is not committed"};
    ObjectId commit;
    gint64 seconds;
    if (!vcs->backend.ops->blame(vcs->backend.self, inside, committed, &commit, &seconds))
        return (Blame){.why_unknown = "git cannot follow the file's history"};
    return (Blame){.commit = g_strdup(commit.hex), .at = seconds * G_USEC_PER_SEC};
}
