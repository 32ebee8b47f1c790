#include "ops/query/choice.h"

#include "base/text.h"
#include "ops/query/choice_paths.h"
#include "ops/query/choice_where.h"
#include "ops/query/entry_lookup.h"

bool choice_has_ids(const EntryChoice *choice)
{
    return choice->ids && *choice->ids;
}

static bool has_where(const EntryChoice *choice)
{
    return choice->where && *choice->where;
}

static bool has_paths(const EntryChoice *choice)
{
    return choice->paths && *choice->paths;
}

bool choice_is_all(const EntryChoice *choice)
{
    return !choice_has_ids(choice) && !has_where(choice) && !has_paths(choice);
}

bool choice_is_by_name(const Project *project, const EntryChoice *choice)
{
    if (!choice_has_ids(choice) || has_where(choice) || has_paths(choice))
        return false;
    for (const char *const *id = choice->ids; *id; id++)
        if (entry_lookup_is_glob(project->registry, *id))
            return false;
    return true;
}

GHashTable *choice_find_named(const Project *project, const EntryChoice *choice)
{
    GHashTable *named = g_hash_table_new(NULL, NULL);
    for (const char *const *id = choice->ids; id && *id; id++) {
        g_autoptr(GPtrArray) found = entry_lookup_candidates(project->registry, *id);
        if (found->len == 1 && !entry_lookup_is_glob(project->registry, *id))
            g_hash_table_add(named, found->pdata[0]);
    }
    return named;
}

char *choice_shell_words(const EntryChoice *choice)
{
    GString *words = g_string_new(NULL);
    for (const char *const *id = choice->ids; id && *id; id++)
        text_append_argument(words, NULL, *id);
    for (char **term = choice->where; term && *term; term++)
        text_append_argument(words, "--where", *term);
    return g_string_free(words, FALSE);
}

static GPtrArray *find_by_ids(const Project *project, const Judgement *judgement, const EntryChoice *choice,
                              GError **error)
{
    g_autoptr(GHashTable) meant = g_hash_table_new(NULL, NULL);
    for (const char *const *id = choice->ids; id && *id; id++) {
        g_autoptr(GPtrArray) found = entry_lookup(project->registry, *id, error);
        if (!found)
            return NULL;
        for (guint i = 0; i < found->len; i++)
            g_hash_table_add(meant, found->pdata[i]);
    }
    GPtrArray *entries = g_ptr_array_new();
    for (guint i = 0; i < judgement->assessments->len; i++) {
        const Entry *entry = judgement_at(judgement, i)->entry;
        if (!choice_has_ids(choice) || g_hash_table_contains(meant, entry))
            g_ptr_array_add(entries, (Entry *)entry);
    }
    return entries;
}

GPtrArray *choice_find_entries_so_far(Project *project, const Judgement *judgement, const EntryChoice *choice,
                                      GError **error)
{
    g_autoptr(Filter) filter = filter_parse(choice->where, error);
    g_autoptr(GPtrArray) entries = filter ? find_by_ids(project, judgement, choice, error) : NULL;
    if (entries && has_paths(choice)) {
        g_autoptr(GPtrArray) before = entries;
        entries = choice_keep_under(project, judgement, before, choice->paths, error);
    }
    if (entries && has_where(choice))
        return choice_keep_where(project->registry, judgement, entries, filter);
    return g_steal_pointer(&entries);
}

static void fail_none_fits(const Project *project, const EntryChoice *choice, GError **error)
{
    g_autoptr(GString) asked = g_string_new(NULL);
    for (const char *const *path = choice->paths; path && *path; path++)
        text_append_argument(asked, NULL, *path);
    g_autofree char *words = choice_shell_words(choice);
    g_string_append(asked, words);
    if (history_run_count(project->history))
        error_set(error, "no entry fits%s, by itself or by a test that it covers", asked->str);
    else
        error_set(error, "no entry fits%s, and no run tells yet which tests they cover", asked->str);
}

static void note_named_but_left_out(Project *project, const EntryChoice *choice, const GPtrArray *entries)
{
    g_autoptr(GHashTable) left_out = choice_find_named(project, choice);
    for (guint i = 0; i < entries->len; i++)
        g_hash_table_remove(left_out, entries->pdata[i]);
    for (guint i = 0; i < project->registry->entries->len; i++) {
        const Entry *entry = project->registry->entries->pdata[i];
        if (g_hash_table_contains(left_out, entry))
            project_note(project, "%s is left out, as it does not fit the rest of the choice", entry->id);
    }
}

GPtrArray *choice_find_entries(Project *project, const Judgement *judgement, const EntryChoice *choice,
                               GError **error)
{
    g_autoptr(GPtrArray) entries = choice_find_entries_so_far(project, judgement, choice, error);
    if (!entries)
        return NULL;
    if (!entries->len && !choice_is_all(choice)) {
        fail_none_fits(project, choice, error);
        return NULL;
    }
    note_named_but_left_out(project, choice, entries);
    return g_steal_pointer(&entries);
}
