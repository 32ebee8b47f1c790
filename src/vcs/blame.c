#include "vcs/blame.h"

#include "vcs/line_diff.h"
#include "vcs/objects.h"
#include "vcs/repository.h"

/* A question about some lines of one file. */
typedef struct {
    unsigned *lines; /* in the work tree's file, and then in HEAD's, where 0 is none */
    guint count;
    Blame *answers;
} BlameInquiry;

static void answer_all(const BlameInquiry *inquiry, const char *why_unknown)
{
    for (guint i = 0; i < inquiry->count; i++)
        inquiry->answers[i] = (Blame){.why_unknown = why_unknown};
}

/* False if a partial clone lacks the text of HEAD's file. */
static bool find_committed_lines(Vcs *vcs, const char *path, const char *text, const BlameInquiry *inquiry)
{
    ObjectId tree = vcs_head_tree(vcs);
    ObjectId blob;
    if (vcs_find_file(vcs, &tree, path, &blob) != TRUTH_TRUE) {
        memset(inquiry->lines, 0, inquiry->count * sizeof *inquiry->lines);
        return true;
    }
    g_autoptr(GBytes) committed = vcs_read_object(vcs, &blob, OBJECT_BLOB);
    if (!committed)
        return false;
    g_autoptr(GBytes) current = g_bytes_new_static(text, strlen(text));
    line_diff_trace(committed, current, inquiry->lines, inquiry->count);
    return true;
}

/* `backend` is NULL if there is none to ask. */
static void ask(const Backend *backend, const char *path, const BlameInquiry *inquiry,
                const char *why_unknown)
{
    unsigned first = G_MAXUINT;
    unsigned last = 0;
    answer_all(inquiry, "it is not committed");
    for (guint i = 0; i < inquiry->count; i++) {
        if (inquiry->lines[i])
            first = MIN(first, inquiry->lines[i]);
        last = MAX(last, inquiry->lines[i]);
    }
    if (!last)
        return;
    g_autofree LineOrigin *origins = g_new0(LineOrigin, last - first + 1);
    if (backend)
        backend->ops->blame(backend->self, path, first, last, origins);
    for (guint i = 0; i < inquiry->count; i++) {
        if (!inquiry->lines[i])
            continue;
        const LineOrigin *origin = &origins[inquiry->lines[i] - first];
        if (object_id_is_set(&origin->commit))
            inquiry->answers[i] =
                (Blame){.commit = g_strdup(origin->commit.hex), .at = origin->at * G_USEC_PER_SEC};
        else
            inquiry->answers[i].why_unknown = why_unknown;
    }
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

/* `inside` is what vcs_path_of() gave. */
static const char *why_no_blame(Vcs *vcs, const char *inside)
{
    if (vcs_fault(vcs))
        return "the repository cannot be read";
    if (!inside)
        return "the file is in no git checkout";
    /* There git gives a date, and a wrong one. */
    if (vcs_is_shallow(vcs))
        return "this is a shallow clone";
    return NULL;
}

void vcs_blame_lines(Vcs *vcs, const char *path, const char *text, const GArray *lines, Blame *answers)
{
    g_autofree unsigned *numbers = g_memdup2(lines->data, lines->len * sizeof *numbers);
    BlameInquiry inquiry = {.lines = numbers, .count = lines->len, .answers = answers};
    g_autofree char *inside = vcs_path_of(vcs, path);
    const char *why_unknown = why_no_blame(vcs, inside);
    if (why_unknown) {
        answer_all(&inquiry, why_unknown);
    } else if (!text) {
        for (guint i = 0; i < lines->len; i++)
            answers[i] = find_addition(vcs, inside);
    } else if (!find_committed_lines(vcs, inside, text, &inquiry)) {
        answer_all(&inquiry, "this clone lacks the file's committed text");
    } else if (!vcs->backend.ops->is_partial(vcs->backend.self)) {
        ask(&vcs->backend, inside, &inquiry, "git cannot follow the file's history");
    } else {
        /* Where an old text is missing, libgit2 gives a wrong date, and the git program fails. */
        g_auto(Backend) program = {0};
        bool is_open = backend_open_program(vcs_top_folder(vcs), &program, NULL);
        ask(is_open ? &program : NULL, inside, &inquiry, "this is a partial clone");
    }
}

Blame vcs_blame(Vcs *vcs, const char *path, const char *text, unsigned line)
{
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(unsigned));
    g_array_append_val(lines, line);
    Blame answer = {0};
    vcs_blame_lines(vcs, path, text, lines, &answer);
    return answer;
}
