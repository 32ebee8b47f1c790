#include "ops/query/entry_lookup.h"

#include "base/file.h"
#include "base/text.h"

enum { MOST_CANDIDATES_LISTED = 10 };

static void add_by_place(const Registry *registry, const char *word, GPtrArray *found)
{
    const char *colon = strrchr(word, ':');
    guint64 line;
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 1, G_MAXUINT, &line, NULL))
        return;
    g_autofree char *file = g_strndup(word, (size_t)(colon - word));
    g_autofree char *tidy = path_tidy(file);
    for (guint i = 0; i < registry->entries->len; i++) {
        Entry *entry = registry->entries->pdata[i];
        if (entry->source.line != line)
            continue;
        if (g_str_equal(entry->source.file, file) || g_str_equal(entry->source.file, tidy))
            g_ptr_array_add(found, entry);
    }
}

static GPtrArray *find_exact(const Registry *registry, const char *word)
{
    GPtrArray *found = g_ptr_array_new();
    Entry *entry = g_hash_table_lookup(registry->by_id, word);
    if (entry)
        g_ptr_array_add(found, entry);
    else
        add_by_place(registry, word, found);
    return found;
}

bool entry_lookup_is_glob(const Registry *registry, const char *word)
{
    if (!strchr(word, '*'))
        return false;
    g_autoptr(GPtrArray) exact = find_exact(registry, word);
    return !exact->len;
}

GPtrArray *entry_lookup_candidates(const Registry *registry, const char *word)
{
    GPtrArray *found = find_exact(registry, word);
    /* An empty word is more likely an unset variable than a prefix. */
    if (found->len || !*word)
        return found;
    g_autofree char *text = strchr(word, '*') ? g_strdup(word) : g_strconcat(word, "*", NULL);
    g_autoptr(Pattern) glob = pattern_new(PATTERN_GLOB, text, NULL);
    for (guint i = 0; i < registry->entries->len; i++) {
        Entry *entry = registry->entries->pdata[i];
        if (pattern_matches(glob, "", entry->id) == TRUTH_TRUE)
            g_ptr_array_add(found, entry);
    }
    return found;
}

bool entry_lookup_fail_ambiguous(const char *word, const GPtrArray *candidates, GError **error)
{
    g_autoptr(GString) ids = g_string_new(NULL);
    for (guint i = 0; i < MIN(candidates->len, MOST_CANDIDATES_LISTED); i++) {
        if (i > 0)
            g_string_append(ids, ", ");
        g_string_append(ids, ((Entry *)candidates->pdata[i])->id);
    }
    if (candidates->len > MOST_CANDIDATES_LISTED)
        g_string_append_printf(ids, " and %u more", candidates->len - MOST_CANDIDATES_LISTED);
    return fail(error, "'%s' could mean %u entries: %s", word, candidates->len, ids->str);
}

static const char **list_ids(const Registry *registry)
{
    return (const char **)g_hash_table_get_keys_as_array(registry->by_id, NULL);
}

const char *entry_lookup_nearest(const Registry *registry, const char *word)
{
    g_autofree const char **ids = list_ids(registry);
    return text_nearest(word, ids);
}

static bool check_candidates(const Registry *registry, const char *word, const GPtrArray *found,
                             GError **error)
{
    if (entry_lookup_is_glob(registry, word))
        return found->len || fail(error, "no entry's id matches '%s'", word);
    if (found->len > 1)
        return entry_lookup_fail_ambiguous(word, found, error);
    if (found->len)
        return true;
    g_autofree const char **ids = list_ids(registry);
    return fail_unknown(error, "entry", word, ids);
}

GPtrArray *entry_lookup(const Registry *registry, const char *word, GError **error)
{
    g_autoptr(GPtrArray) found = entry_lookup_candidates(registry, word);
    if (!check_candidates(registry, word, found, error))
        return NULL;
    return g_steal_pointer(&found);
}
