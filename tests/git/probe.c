/* Usage: vcs-probe QUESTION [ARGUMENT...]. Prints as JSON what src/vcs says of the working directory. */
#include "vcs/blame.h"
#include "vcs/objects.h"
#include "vcs/snapshot.h"
#include "vcs/work_tree.h"

#include <json.h>
#include <stdio.h>

static json_object *text_json(const char *text)
{
    return text ? json_object_new_string(text) : NULL;
}

static json_object *ids_json(const GArray *ids)
{
    json_object *list = json_object_new_array();
    for (guint i = 0; i < ids->len; i++)
        json_object_array_add(list, text_json(g_array_index(ids, ObjectId, i).hex));
    return list;
}

static json_object *changes_json(const GArray *changes)
{
    json_object *list = json_object_new_array();
    for (guint i = 0; i < changes->len; i++) {
        const FileChange *change = &g_array_index(changes, FileChange, i);
        json_object *pair = json_object_new_array();
        json_object_array_add(pair, text_json(change->path));
        json_object_array_add(pair, text_json(change->blob.hex));
        json_object_array_add(list, pair);
    }
    return list;
}

static json_object *ask_repository(Vcs *vcs, char **branches)
{
    if (!vcs)
        return NULL;
    json_object *own = json_object_new_array();
    for (char **branch = branches; *branch; branch++)
        if (vcs_is_current_or_default(vcs, *branch))
            json_object_array_add(own, text_json(*branch));
    json_object *answer = json_object_new_object();
    json_object_object_add(answer, "fault", text_json(vcs_fault(vcs)));
    json_object_object_add(answer, "top", text_json(vcs_top_folder(vcs)));
    json_object_object_add(answer, "shallow", json_object_new_boolean(vcs_is_shallow(vcs)));
    json_object_object_add(answer, "own", own);
    return answer;
}

static json_object *ask_revisions(Vcs *vcs, char **revisions)
{
    json_object *answer = json_object_new_object();
    for (char **revision = revisions; *revision; revision++) {
        g_autofree char *commit = vcs_resolve(vcs, *revision);
        g_autofree char *branch = vcs_branch_of(vcs, *revision);
        json_object *pair = json_object_new_array();
        json_object_array_add(pair, text_json(commit));
        json_object_array_add(pair, text_json(branch));
        json_object_object_add(answer, *revision, pair);
    }
    return answer;
}

static json_object *commit_json(Vcs *vcs, const char *hex)
{
    ObjectId id = object_id_from(hex);
    g_auto(CommitFacts) facts = {0};
    if (!vcs_read_commit(vcs, &id, &facts))
        return NULL;
    json_object *answer = json_object_new_object();
    json_object_object_add(answer, "tree", text_json(facts.tree.hex));
    json_object_object_add(answer, "at", json_object_new_int64(facts.at));
    json_object_object_add(answer, "parents", ids_json(facts.parents));
    json_object_object_add(answer, "reverted", ids_json(facts.reverted));
    json_object_object_add(answer, "subject", text_json(facts.subject));
    return answer;
}

static json_object *ask_commits(Vcs *vcs, char **commits)
{
    json_object *answer = json_object_new_array();
    for (char **commit = commits; *commit; commit++)
        json_object_array_add(answer, commit_json(vcs, *commit));
    return answer;
}

/* TREE PATH... */
static json_object *ask_files(Vcs *vcs, char **arguments)
{
    ObjectId tree = object_id_from(arguments[0]);
    json_object *answer = json_object_new_array();
    for (char **path = arguments + 1; *path; path++) {
        ObjectId blob;
        Truth found = vcs_find_file(vcs, &tree, *path, &blob);
        const char *words[] = {
            [TRUTH_FALSE] = "absent", [TRUTH_UNKNOWN] = "unknown", [TRUTH_TRUE] = blob.hex};
        json_object_array_add(answer, text_json(words[found]));
    }
    return answer;
}

/* TREE TREE */
static json_object *ask_diff(Vcs *vcs, char **arguments)
{
    ObjectId before = object_id_from(arguments[0]);
    ObjectId after = object_id_from(arguments[1]);
    g_autoptr(GArray) changes = vcs_diff_trees(vcs, &before, &after);
    return changes ? changes_json(changes) : NULL;
}

static json_object *ask_work_tree(Vcs *vcs, char **arguments G_GNUC_UNUSED)
{
    g_auto(WorkTree) work_tree = {0};
    if (!vcs_read_work_tree(vcs, &work_tree))
        return NULL;
    json_object *answer = json_object_new_object();
    json_object_object_add(answer, "tree", text_json(work_tree.tree.hex));
    json_object_object_add(answer, "changes", changes_json(work_tree.changes));
    return answer;
}

/* TREE PATTERN: the text of each file that fits, or why it cannot be read. */
static json_object *ask_texts(Vcs *vcs, char **arguments)
{
    ObjectId tree = object_id_from(arguments[0]);
    g_autoptr(GError) error = NULL;
    g_autoptr(Snapshot) snapshot = snapshot_of_tree(vcs, &tree, &error);
    if (!snapshot)
        return text_json(error->message);
    g_autoptr(Sources) sources = sources_new_from(snapshot_origin(snapshot));
    g_autoptr(GPtrArray) paths = sources_find(sources, arguments[1]);
    json_object *answer = json_object_new_object();
    for (guint i = 0; i < paths->len; i++) {
        const char *text = sources_read(sources, paths->pdata[i], &error);
        json_object_object_add(answer, paths->pdata[i], text_json(text ? text : error->message));
        g_clear_error(&error);
    }
    return answer;
}

/* PATH LINE: the commit, or why it is unknown. */
static json_object *ask_blame(Vcs *vcs, char **arguments)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(arguments[0], &text, NULL, NULL))
        return NULL;
    Blame blame = vcs_blame(vcs, arguments[0], text, (unsigned)g_ascii_strtoull(arguments[1], NULL, 10));
    g_autofree char *commit = blame.commit;
    return text_json(commit ? commit : blame.why_unknown);
}

static const struct {
    const char *name;
    json_object *(*ask)(Vcs *vcs, char **arguments);
} QUESTIONS[] = {
    {"repository", ask_repository}, {"revisions", ask_revisions}, {"commits", ask_commits},
    {"files", ask_files},           {"diff", ask_diff},           {"work-tree", ask_work_tree},
    {"texts", ask_texts},           {"blame", ask_blame},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < G_N_ELEMENTS(QUESTIONS); i++) {
        if (!g_str_equal(argv[1], QUESTIONS[i].name))
            continue;
        g_autoptr(Vcs) vcs = vcs_open(".");
        json_object *answer = QUESTIONS[i].ask(vcs, argv + 2);
        puts(json_object_to_json_string(answer));
        json_object_put(answer);
        return 0;
    }
    fputs("vcs-probe: unknown question\n", stderr);
    return 2;
}
