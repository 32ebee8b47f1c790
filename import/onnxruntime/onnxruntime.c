#include "import/onnxruntime/onnxruntime.h"

#include "base/listing.h"
#include "base/text.h"
#include "import/common/account.h"
#include "import/onnxruntime/narrow.h"
#include "import/onnxruntime/overrides.h"

#define FAILING_SECTION "current_failing_tests"

static const char *const general_sections[] = {FAILING_SECTION,
                                               "tests_with_pre_opset7_dependencies",
                                               "unsupported_usages",
                                               "failing_permanently",
                                               "test_with_types_disabled_due_to_binary_size_concerns",
                                               NULL};

/* NULL for a section that applies everywhere. */
static const char *config_of_section(const char *section)
{
    for (const char *const *general = general_sections; *general; general++)
        if (g_str_has_prefix(section, *general) && section[strlen(*general)] == '_')
            return section + strlen(*general) + 1;
    return NULL;
}

/* The list matches its first regex against "opsetN" of the installed onnx; a run tags that N as onnx_opset.
 */
static bool set_opset_condition(Entry *entry, const char *opset_regex, GError **error)
{
    g_autoptr(GString) regex = g_string_new(opset_regex);
    if (g_string_replace(regex, "opset", "(?:opset)?", 0) == 0)
        return import_set_when(entry, condition_unknown(opset_regex), error);
    g_autofree char *anchored = g_strdup_printf("^(?:%s)", regex->str);
    Condition *when = condition_search("onnx_opset", anchored, error);
    return when && import_set_when(entry, when, error);
}

static bool is_string_pair(const JsoncNode *item)
{
    return item->kind == JSONC_ARRAY && item->items->len == 2 &&
           ((JsoncNode *)item->items->pdata[0])->kind == JSONC_STRING &&
           ((JsoncNode *)item->items->pdata[1])->kind == JSONC_STRING;
}

static bool fill_entry(Entry *entry, const JsoncNode *item, const char *config, GError **error)
{
    if (item->kind != JSONC_STRING && !is_string_pair(item))
        return fail(error, "an entry must be a regex, or [opset regex, regex]");
    const JsoncNode *regex = item->items ? item->items->pdata[1] : item;
    return selector_add(entry->match, "name", PATTERN_REGEX, regex->text, error) &&
           (!config || selector_add(entry->match, "config", PATTERN_CASELESS, config, error)) &&
           (!item->items || set_opset_condition(entry, ((JsoncNode *)item->items->pdata[0])->text, error));
}

static bool load_section(const Include *include, const JsoncNode *section, Registry *registry, GError **error)
{
    if (section->kind != JSONC_ARRAY)
        return fail_at(error, include->path, section->line, "section '%s' is not a list of regexes",
                       section->key);
    const char *config = config_of_section(section->key), *group_comment = NULL;
    if (!config && !g_strv_contains(general_sections, section->key)) {
        config = section->key;
        registry_warn(registry, include->path, section->line,
                      "unknown section '%s': it applies only to a config of that name", config);
    }
    for (guint i = 0; i < section->items->len; i++) {
        const JsoncNode *item = section->items->pdata[i];
        g_autoptr(Entry) entry = entry_new(EXPECT_SKIP, include->path, item->line);
        entry->source.offset = item->start;
        const char *comment = jsonc_reason(item, &group_comment);
        entry->notes.reason = g_strdup(text_or(comment, text_or(section->comment_above, section->key)));
        entry->notes.comments = jsonc_comments(item, comment);
        if (!fill_entry(entry, item, config, error))
            return fail_in(error, include->path, item->line);
        if (!import_add_entry(include, registry, g_steal_pointer(&entry), error))
            return false;
    }
    return true;
}

static bool load(const Include *include, const char *text, Registry *registry, GError **error)
{
    g_autoptr(JsoncNode) root = jsonc_parse(include->path, text, error);
    if (!root)
        return false;
    if (root->kind != JSONC_OBJECT)
        return fail_at(error, include->path, root->line,
                       "expected an object whose members are lists of regexes");
    if (onnxruntime_is_overrides(root))
        return onnxruntime_load_overrides(include, root, registry, error);
    for (guint i = 0; i < root->items->len; i++)
        if (!load_section(include, root->items->pdata[i], registry, error))
            return false;
    return true;
}

static bool edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error)
{
    g_autoptr(JsoncNode) root = jsonc_parse(path, splices->text, error);
    for (guint i = 0; root && i < root->items->len; i++) {
        const JsoncNode *section = root->items->pdata[i];
        if (!section->items)
            continue;
        g_auto(Listing) listing = listing_with_commas("//", section->end - 1);
        for (guint j = 0; j < section->items->len; j++) {
            const JsoncNode *item = section->items->pdata[j];
            Edit *change = edits_find(edits, item->start);
            if (change && change->kind != EDIT_REMOVE && section->kind == JSONC_OBJECT)
                edit_refuse(change, "a tolerance holds for a test on every device and in every config");
            else if (change && change->kind == EDIT_NARROW)
                onnxruntime_narrow(change, item->items ? item->items->pdata[1] : item, splices);
            else if (change && change->kind == EDIT_DEMOTE)
                edit_refuse(change, "this list can only skip");
            listing_add(&listing, (Span){item->start, item->end}, edits_remove(edits, item->start));
        }
        listing_edit(&listing, NULL, splices);
    }
    return root;
}

/* The harness reads only the sections that it knows, so none is made. NULL if the file has neither. */
static const JsoncNode *section_for(const JsoncNode *root, const char *config)
{
    g_autofree char *own = g_strconcat(FAILING_SECTION "_", config, NULL);
    const JsoncNode *of_config = NULL;
    for (guint i = 0; i < root->items->len; i++) {
        const JsoncNode *section = root->items->pdata[i];
        if (g_ascii_strcasecmp(section->key, own) == 0)
            return section;
        const char *suffix = config_of_section(section->key);
        if (!of_config && suffix && g_ascii_strcasecmp(suffix, config) == 0)
            of_config = section;
    }
    return of_config ? of_config : jsonc_member(root, FAILING_SECTION);
}

static bool add(ListAddition *addition, Splices *splices, GError **error)
{
    g_autoptr(JsoncNode) root = jsonc_parse(addition->path, splices->text, error);
    if (!root)
        return false;
    if (onnxruntime_is_overrides(root))
        return fail_at(error, addition->path, root->line,
                       "this list holds only tolerances; choose the list of filters with --into");
    const JsoncNode *section = section_for(root, addition->config);
    if (!section)
        return fail_at(error, addition->path, root->line,
                       "there is no section '" FAILING_SECTION "' for new entries; write an empty one");
    g_autoptr(GPtrArray) regexes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (guint i = 0; i < addition->tests->len; i++) {
        const FailedTest *test = addition->tests->pdata[i];
        g_autofree char *literal = g_regex_escape_string(test->point->test->name, -1);
        g_autofree char *regex = g_strconcat("^", literal, "$", NULL);
        g_ptr_array_add(regexes, jsonc_quote(regex));
    }
    texts_drop_repeats(regexes);
    g_auto(Listing) listing = jsonc_listing(section);
    listing_append_group(&listing, addition->reason, (const char *const *)regexes->pdata, splices);
    return true;
}

/* The harness joins the regexes with "|", and the empty regex that is left would exclude every test. */
static void mend_emptied(Splices *splices)
{
    g_autoptr(JsoncNode) root = jsonc_parse("", splices->text, NULL);
    const JsoncNode *section = root ? jsonc_member(root, FAILING_SECTION) : NULL;
    if (section && section->kind == JSONC_ARRAY && !section->items->len)
        splices_insert(splices, section->end - 1, "\"^$\"");
}

const ListFormat format_onnxruntime = {
    .name = "onnxruntime",
    .load = load,
    .edit = edit,
    .add = add,
    .mend_emptied = mend_emptied,
    .usual_path = "(^|/)onnx_backend_test_series_(filters|overrides)\\.jsonc$",
    .tolerances_ending = "_overrides.jsonc",
    .preset = "onnx-backend",
};
