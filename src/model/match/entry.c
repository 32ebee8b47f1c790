#include "model/match/entry.h"

#include "model/match/except_index.h"

const char *const expect_names[] = {"xfail", "skip", "flaky", "relax", NULL};
const char *const doubt_names[] = {
    [DOUBT_PLATFORM] = "platform",
    [DOUBT_FLAKY] = "flaky",
    [DOUBT_EMPTY] = "empty",
    [DOUBT_COST] = "cost",
};

/* Entries come file by file, and comparing a path is far cheaper than interning it. */
static const char *intern_file(const char *file)
{
    static const char *last;
    if (g_strcmp0(file, last) != 0)
        last = g_intern_string(file);
    return last;
}

Entry *entry_new(Expect expect, const char *file, unsigned line)
{
    Entry *entry = g_new0(Entry, 1);
    entry->expect = expect;
    entry->match = selector_new();
    entry->excepts = g_ptr_array_new_with_free_func((GDestroyNotify)selector_free);
    entry->fails_with = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free);
    entry->keys = g_ptr_array_new();
    entry->relax = RELAXATION_NONE;
    entry->source.file = intern_file(file);
    entry->source.line = entry->source.telling_line = line;
    return entry;
}

void entry_free(Entry *entry)
{
    selector_free(entry->match);
    condition_free(entry->when);
    g_clear_pointer(&entry->source.description, description_unref);
    g_clear_pointer(&entry->mark, source_mark_free);
    g_clear_pointer(&entry->doubt.signs, g_ptr_array_unref);
    g_clear_pointer(&entry->except_index, except_index_free);
    g_ptr_array_unref(entry->excepts);
    g_ptr_array_unref(entry->fails_with);
    g_ptr_array_unref(entry->keys);
    char *texts[] = {entry->id,          entry->when_text,   entry->notes.reason,  entry->notes.issue,
                     entry->notes.owner, entry->dates.added, entry->dates.expires, entry->notes.comments,
                     entry->doubt.sign,  entry->near_names};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_free(entry);
}

bool entry_set_when(Entry *entry, const char *text, GError **error)
{
    entry->when_text = g_strstrip(g_strdup(text));
    entry->when = condition_parse(entry->when_text, error);
    return entry->when != NULL;
}

static void add_key(Entry *entry, const char *key)
{
    if (key && !g_ptr_array_find(entry->keys, key, NULL)) {
        g_ptr_array_add(entry->keys, (char *)key);
        entry->names_sample_key |= facet_key_is_sample(key);
    }
}

static void add_leaf_key(const Condition *leaf, void *entry)
{
    add_key(entry, leaf->key);
}

static void add_selector_keys(void *selector, void *entry)
{
    for (guint i = 0; i < ((Selector *)selector)->clauses->len; i++)
        add_key(entry, selector_at(selector, i)->key);
}

void entry_collect_keys(Entry *entry)
{
    if (entry->when)
        condition_visit_leaves(entry->when, add_leaf_key, entry);
    add_selector_keys(entry->match, entry);
    g_ptr_array_foreach(entry->excepts, add_selector_keys, entry);
}

static void place_pattern(void *data, void *entry)
{
    Pattern *pattern = data;
    pattern->file = ((Entry *)entry)->source.file;
    pattern->line = ((Entry *)entry)->source.line;
}

static void place_leaf(const Condition *leaf, void *entry)
{
    if (leaf->regex)
        place_pattern(leaf->regex, entry);
}

static void place_selector(void *selector, void *entry)
{
    for (guint i = 0; i < ((Selector *)selector)->clauses->len; i++)
        g_ptr_array_foreach(selector_at(selector, i)->patterns, place_pattern, entry);
}

void entry_place_patterns(Entry *entry)
{
    if (entry->when)
        condition_visit_leaves(entry->when, place_leaf, entry);
    place_selector(entry->match, entry);
    g_ptr_array_foreach(entry->excepts, place_selector, entry);
    g_ptr_array_foreach(entry->fails_with, place_pattern, entry);
}

char *entry_describe(const Entry *entry)
{
    g_autofree char *match = selector_describe(entry->match);
    GString *text = g_string_new(match);
    for (guint i = 0; i < entry->excepts->len; i++) {
        g_autofree char *except = selector_describe(entry->excepts->pdata[i]);
        g_string_append_printf(text, "%s%s", i ? "; " : " except ", except);
    }
    if (entry->when)
        g_string_append_printf(text, " when %s", entry->when_text);
    return g_string_free(text, FALSE);
}

char *entry_describe_effect(const Entry *entry)
{
    g_autofree char *covers = entry_describe(entry);
    GString *text = g_string_new(NULL);
    const Relaxation *relax = &entry->relax;
    g_string_printf(text, "%s %s %d %d %g %g %g", expect_names[entry->expect], covers, relax->ignore_dtype,
                    relax->ignore_shape, relax->rtol, relax->atol, relax->mismatch_fraction);
    for (guint i = 0; i < entry->fails_with->len; i++)
        g_string_append_printf(text, "\n%s", ((Pattern *)entry->fails_with->pdata[i])->text);
    return g_string_free(text, FALSE);
}

Truth entry_selects(const Entry *entry, const Subject *subject)
{
    Truth truth = selector_matches(entry->match, subject);
    if (truth == TRUTH_FALSE || !entry->excepts->len)
        return truth;
    return truth_and(truth, truth_not(excepts_match(entry->excepts, entry->except_index, subject)));
}

Truth entry_applies(const Entry *entry, const Subject *subject)
{
    Truth truth = entry_selects(entry, subject);
    if (truth == TRUTH_FALSE || !entry->when)
        return truth;
    return truth_and(truth, condition_evaluate(entry->when, subject));
}

const char *entry_missing_key(const Entry *entry, const Subject *subject)
{
    for (guint i = 0; i < entry->keys->len; i++)
        if (!subject_get(subject, entry->keys->pdata[i]))
            return entry->keys->pdata[i];
    return NULL;
}

bool entry_may_apply_in(const Entry *entry, const char *config)
{
    if (!g_ptr_array_find(entry->keys, g_intern_static_string("config"), NULL))
        return true;
    g_autoptr(GHashTable) others = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entry->keys->len; i++)
        g_hash_table_add(others, entry->keys->pdata[i]);
    g_hash_table_remove(others, "config");
    Subject any_test = {.config = config, .hidden_keys = others};
    return entry_applies(entry, &any_test) != TRUTH_FALSE;
}

bool entry_accepts_failure(const Entry *entry, const char *message, const char *text)
{
    for (guint i = 0; i < entry->fails_with->len; i++) {
        const Pattern *pattern = entry->fails_with->pdata[i];
        if (pattern_matches(pattern, "", message) == TRUTH_TRUE ||
            pattern_matches(pattern, "", text) == TRUTH_TRUE)
            return true;
    }
    return !entry->fails_with->len;
}
