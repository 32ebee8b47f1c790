#include "import/onnxruntime/overrides.h"

#include "base/text.h"
#include "import/common/account.h"

#include <math.h>

static const char *const keys[] = {"atol_overrides", "rtol_overrides", "atol_default", "rtol_default", NULL};

bool onnxruntime_is_overrides(const JsoncNode *root)
{
    for (const char *const *key = keys; *key; key++)
        if (jsonc_member(root, *key))
            return true;
    return false;
}

/* Negative if there is none, or it is not a tolerance. */
static double tolerance_of(const JsoncNode *node)
{
    if (!node || node->kind != JSONC_LITERAL)
        return -1;
    char *end;
    double tolerance = g_ascii_strtod(node->text, &end);
    return *end || !isfinite(tolerance) ? -1 : tolerance;
}

static Entry *entry_of(const Include *include, const JsoncNode *section, const JsoncNode *item)
{
    static const char *const devices[] = {"_cpu", "_cuda", ""};
    Entry *entry = entry_new(EXPECT_RELAX, include->path, item->line);
    entry->source.offset = item->start;
    entry->source.group = g_intern_string(section->key);
    if (g_str_has_prefix(section->key, "atol"))
        entry->relax.atol = tolerance_of(item);
    else
        entry->relax.rtol = tolerance_of(item);
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++) {
        g_autofree char *name = g_strconcat(item->key, devices[i], NULL);
        selector_add(entry->match, "name", PATTERN_EXACT, name, NULL);
    }
    return entry;
}

static bool load_section(const Include *include, const JsoncNode *section, double usual, Registry *registry,
                         GError **error)
{
    if (section->kind != JSONC_OBJECT)
        return fail_at(error, include->path, section->line, "'%s' must map tests to tolerances",
                       section->key);
    const char *group_comment = NULL;
    for (guint i = 0; i < section->items->len; i++) {
        const JsoncNode *item = section->items->pdata[i];
        const char *comment = jsonc_reason(item, &group_comment);
        if (tolerance_of(item) < 0)
            return fail_at(error, include->path, item->line,
                           "the tolerance of '%s' must be a number, 0 or more", item->key);
        if (tolerance_of(item) < usual) {
            import_pass_over(registry, include->path, item->line,
                             "the tolerance of '%s' is tighter than the default, so it relaxes nothing",
                             item->key);
            continue;
        }
        Entry *entry = entry_of(include, section, item);
        entry->notes.reason = g_strdup(text_or(comment, section->key));
        entry->notes.comments = jsonc_comments(item, comment);
        if (!import_add_entry(include, registry, entry, error))
            return false;
    }
    return true;
}

bool onnxruntime_load_overrides(const Include *include, const JsoncNode *root, Registry *registry,
                                GError **error)
{
    for (guint i = 0; i < root->items->len; i++) {
        const JsoncNode *member = root->items->pdata[i];
        const JsoncNode *usual = jsonc_member(root, *member->key == 'a' ? "atol_default" : "rtol_default");
        if (!g_strv_contains(keys, member->key))
            import_pass_over(registry, include->path, member->line, "the key '%s'", member->key);
        else if (member != usual && !load_section(include, member, tolerance_of(usual), registry, error))
            return false;
    }
    return true;
}
