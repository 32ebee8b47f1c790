#include "model/match/registry.h"

#include "base/digest.h"
#include "base/text.h"
#include "model/match/except_index.h"

static void warning_clear(void *warning)
{
    g_free(((Warning *)warning)->message);
}

static void account_clear(void *account)
{
    g_clear_pointer(&((Account *)account)->description, description_unref);
}

Registry *registry_new(void)
{
    Registry *registry = g_new0(Registry, 1);
    registry->configs = g_ptr_array_new();
    registry->policy.min_passes = DEFAULT_MIN_PASSES;
    registry->policy.max_age_days = DEFAULT_MAX_AGE_DAYS;
    registry->policy.labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    registry->policy.supported =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    registry->policy.doubts = doubt_words_new();
    registry->rules = facet_rules_new();
    registry->verify = verify_settings_new();
    registry->entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
    registry->by_id = g_hash_table_new(digest_string_hash, g_str_equal);
    registry->warnings = g_array_new(FALSE, FALSE, sizeof(Warning));
    g_array_set_clear_func(registry->warnings, warning_clear);
    registry->exemptions = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
    registry->accounts = g_array_new(FALSE, FALSE, sizeof(Account));
    g_array_set_clear_func(registry->accounts, account_clear);
    registry->files = g_ptr_array_new();
    registry->presets = g_ptr_array_new();
    return registry;
}

void registry_free(Registry *registry)
{
    g_ptr_array_unref(registry->configs);
    g_free(registry->remote);
    g_hash_table_unref(registry->policy.supported);
    g_hash_table_unref(registry->policy.labels);
    doubt_words_free(registry->policy.doubts);
    facet_rules_free(registry->rules);
    verify_settings_clear(&registry->verify);
    g_hash_table_unref(registry->by_id);
    g_ptr_array_unref(registry->entries);
    g_array_unref(registry->warnings);
    g_ptr_array_unref(registry->exemptions);
    g_array_unref(registry->accounts);
    g_ptr_array_unref(registry->files);
    g_ptr_array_unref(registry->presets);
    g_datalist_clear(&registry->importer_state);
    g_free(registry);
}

bool registry_add(Registry *registry, Entry *entry, GError **error)
{
    entry->index = registry->entries->len;
    g_ptr_array_add(registry->entries, entry);
    entry_collect_keys(entry);
    entry_place_patterns(entry);
    entry->except_index = except_index_new(entry->excepts);
    if (!entry->id)
        return true;
    const Entry *other = g_hash_table_lookup(registry->by_id, entry->id);
    if (other)
        return fail_at(error, entry->source.file, entry->source.line,
                       "duplicate id '%s': it is already used at %s:%u", entry->id, other->source.file,
                       other->source.line);
    g_hash_table_insert(registry->by_id, entry->id, entry);
    return true;
}

void registry_add_exemption(Registry *registry, Entry *exemption)
{
    exemption->is_exemption = true;
    exemption->index = registry->exemptions->len;
    exemption->id = entry_derive_id(exemption);
    entry_collect_keys(exemption);
    entry_place_patterns(exemption);
    g_ptr_array_add(registry->exemptions, exemption);
}

/* Takes `derived`. `uses` has the last number that each such id was given. */
static char *number_id(const Registry *registry, char *derived, GHashTable *uses)
{
    guint use = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(uses, derived)), 1);
    char *id = NULL;
    do {
        g_free(id);
        id = g_strdup_printf("%s-%u", derived, ++use);
    } while (g_hash_table_contains(registry->by_id, id));
    g_hash_table_insert(uses, derived, GUINT_TO_POINTER(use));
    return id;
}

void registry_assign_ids(Registry *registry)
{
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < registry->entries->len; i++) {
        Entry *entry = registry->entries->pdata[i];
        if (entry->id)
            continue;
        entry->id = entry_derive_id(entry);
        if (g_hash_table_contains(registry->by_id, entry->id))
            entry->id = number_id(registry, entry->id, uses);
        g_hash_table_insert(registry->by_id, entry->id, entry);
    }
}

void registry_add_warning(Registry *registry, WarningKind kind, const char *file, unsigned line,
                          char *message)
{
    Warning warning = {.kind = kind, .file = g_intern_string(file), .line = line};
    warning.message = message;
    g_array_append_val(registry->warnings, warning);
}

void registry_warn(Registry *registry, const char *file, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    registry_add_warning(registry, WARNING_OTHER, file, line, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

char *account_describe(const Account *account)
{
    guint entries = account->exact + account->unknown;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %u %s: %u exact, %u kept with an unknown condition", account->file, entries,
                    text_plural(entries, "entry", "entries"), account->exact, account->unknown);
    if (account->exemptions)
        g_string_append_printf(text, "; %u %s taken out of them", account->exemptions,
                               text_plural(account->exemptions, "name is", "names are"));
    if (account->idle)
        g_string_append_printf(text, "; %u more %s nothing", account->idle,
                               text_plural(account->idle, "masks", "mask"));
    g_string_append_printf(text, "; %u not understood", account->not_understood);
    return g_string_free(text, FALSE);
}

static bool is_same_include(const Account *a, const Account *b)
{
    return a->pattern && a->pattern == b->pattern && a->format == b->format && a->config == b->config &&
           a->expect == b->expect && a->description == b->description;
}

GPtrArray *registry_describe_includes(const Registry *registry)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    const Account *accounts = (Account *)registry->accounts->data;
    for (guint first = 0, end; first < registry->accounts->len; first = end) {
        Account sum = accounts[first];
        for (end = first + 1; end < registry->accounts->len && is_same_include(&sum, &accounts[end]); end++) {
            sum.exact += accounts[end].exact;
            sum.unknown += accounts[end].unknown;
            sum.not_understood += accounts[end].not_understood;
            sum.idle += accounts[end].idle;
            sum.exemptions += accounts[end].exemptions;
        }
        g_autofree char *files = NULL;
        if (end - first > 1) {
            files = g_strdup_printf("%s (%u files)", sum.pattern, end - first);
            sum.file = files;
        }
        g_ptr_array_add(lines, account_describe(&sum));
    }
    return lines;
}

GHashTable *registry_named_keys(const Registry *registry)
{
    GHashTable *keys = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(keys, "strict");
    for (guint i = 0; i < registry->entries->len; i++)
        for (guint j = 0; j < ((Entry *)registry->entries->pdata[i])->keys->len; j++)
            g_hash_table_add(keys, ((Entry *)registry->entries->pdata[i])->keys->pdata[j]);
    return keys;
}

const Entry *registry_find(const Registry *registry, const char *id)
{
    const Entry *found = g_hash_table_lookup(registry->by_id, id);
    if (found)
        return found;
    for (guint i = 0; i < registry->entries->len; i++) {
        const Entry *entry = registry->entries->pdata[i];
        g_autofree char *place = g_strdup_printf("%s:%u", entry->source.file, entry->source.line);
        if (!g_str_equal(place, id))
            continue;
        if (found)
            return NULL;
        found = entry;
    }
    return found;
}

GPtrArray *registry_list_paths(const Registry *registry)
{
    GPtrArray *paths = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < registry->entries->len; i++) {
        char *path = (char *)entry_list_path(registry->entries->pdata[i]);
        if (g_hash_table_add(seen, path))
            g_ptr_array_add(paths, path);
    }
    return paths;
}
