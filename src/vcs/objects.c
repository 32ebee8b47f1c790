#include "vcs/objects.h"

#include "vcs/object_format.h"
#include "vcs/repository.h"
#include "vcs/tree.h"

static bool read_id_after(const char *line, const char *key, ObjectId *id)
{
    if (!g_str_has_prefix(line, key))
        return false;
    const char *value = line + strlen(key);
    return object_id_parse(value, strlen(value), id);
}

static void read_header(const char *line, CommitFacts *facts)
{
    ObjectId id;
    if (read_id_after(line, "tree ", &id)) {
        facts->tree = id;
    } else if (read_id_after(line, "parent ", &id)) {
        g_array_append_val(facts->parents, id);
    } else if (g_str_has_prefix(line, "committer ")) {
        const char *end_of_address = strrchr(line, '>');
        if (end_of_address)
            facts->at = g_ascii_strtoll(end_of_address + 1, NULL, 10);
    }
}

static void read_message(const char *message, CommitFacts *facts)
{
    static const char phrase[] = "This reverts commit";
    message += strspn(message, "\n");
    facts->subject = g_utf8_make_valid(message, (gssize)strcspn(message, "\r\n"));
    for (const char *at = strstr(message, phrase); at; at = strstr(at, phrase)) {
        at += strlen(phrase);
        /* An editor may have wrapped the line before the id. */
        at += strspn(at, " \t\r\n");
        ObjectId id;
        if (object_id_parse(at, strnlen(at, sizeof id.hex), &id))
            g_array_append_val(facts->reverted, id);
    }
}

bool vcs_read_commit(Vcs *vcs, const ObjectId *commit, CommitFacts *facts)
{
    *facts = (CommitFacts){0};
    g_autoptr(GBytes) object = vcs_read_object(vcs, commit, OBJECT_COMMIT);
    if (!object || g_bytes_get_size(object) == 0)
        return false;
    facts->parents = g_array_new(FALSE, FALSE, sizeof(ObjectId));
    facts->reverted = g_array_new(FALSE, FALSE, sizeof(ObjectId));
    g_autofree char *text = g_strndup(g_bytes_get_data(object, NULL), g_bytes_get_size(object));
    char *rest = text;
    while (rest && *rest != '\n')
        read_header(strsep(&rest, "\n"), facts);
    read_message(rest ? rest : "", facts);
    if (g_hash_table_contains(vcs->edges, commit->hex))
        g_array_set_size(facts->parents, 0);
    if (object_id_is_set(&facts->tree))
        return true;
    commit_facts_clear(facts);
    return false;
}

void commit_facts_clear(CommitFacts *facts)
{
    g_clear_pointer(&facts->parents, g_array_unref);
    g_clear_pointer(&facts->reverted, g_array_unref);
    g_clear_pointer(&facts->subject, g_free);
}

GBytes *vcs_read_blob(Vcs *vcs, const ObjectId *blob)
{
    return vcs_read_object(vcs, blob, OBJECT_BLOB);
}

ObjectId vcs_head_tree(Vcs *vcs)
{
    g_autofree char *head = vcs_resolve(vcs, "HEAD");
    ObjectId commit = object_id_from(head);
    g_auto(CommitFacts) facts = {0};
    vcs_read_commit(vcs, &commit, &facts);
    return facts.tree;
}

Truth vcs_find_file(Vcs *vcs, const ObjectId *tree, const char *path, ObjectId *blob)
{
    FileState file = {0};
    Truth found = object_id_is_set(tree) ? tree_find(vcs, tree, path, &file) : TRUTH_UNKNOWN;
    *blob = file.id;
    return found;
}

Truth vcs_find_folder(Vcs *vcs, const ObjectId *tree, const char *path, ObjectId *folder)
{
    *folder = (ObjectId){0};
    return object_id_is_set(tree) ? tree_find_folder(vcs, tree, path, folder) : TRUTH_UNKNOWN;
}

GArray *vcs_diff_trees(Vcs *vcs, const ObjectId *before, const ObjectId *after)
{
    if (!vcs_is_readable(vcs) || !object_id_is_set(before) || !object_id_is_set(after))
        return NULL;
    g_autoptr(GArray) changed = file_states_new();
    if (!tree_diff(vcs, before, after, changed))
        return NULL;
    file_states_sort(changed);
    return file_states_to_changes(changed);
}
