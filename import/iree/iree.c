#include "import/iree/iree.h"

#include "base/listing.h"
#include "base/text.h"
#include "import/common/account.h"
#include "import/iree/test_path.h"
#include "import/syntax/jsonc.h"

#define COMPILE_SKIPS "skip_compile_tests"
#define RUN_SKIPS "skip_run_tests"
#define RUN_FAILURES "expected_run_failures"
#define COMPILE_FAILURES "expected_compile_failures"

typedef struct {
    const char *key;
    Expect expect;
    bool in_part;
} List;

static const List lists[] = {
    {.key = COMPILE_SKIPS, .expect = EXPECT_SKIP},
    {.key = RUN_SKIPS, .expect = EXPECT_SKIP, .in_part = true}, /* the test is compiled, and then passes */
    {.key = COMPILE_FAILURES, .expect = EXPECT_XFAIL},
    {.key = RUN_FAILURES, .expect = EXPECT_XFAIL},
};

static const char *const settings[] = {"config_name", "iree_compile_flags", "iree_run_module_flags", NULL};

static const List *list_named(const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        if (g_str_equal(lists[i].key, key))
            return &lists[i];
    return NULL;
}

/* pytest names a test after a file in its folder, from a root that depends on where it was started. The
 * `case` adds nothing to the regex, but lets the matcher index the entry. */
static bool select_folder(Selector *match, const char *path, GError **error)
{
    const char *slash = strrchr(path, '/');
    if (slash && slash[1] && !slash[1 + strspn(slash + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")])
        selector_add(match, "case", PATTERN_EXACT, slash + 1, NULL);
    g_autoptr(GString) folder = g_string_new(NULL);
    g_autofree char *literal = g_regex_escape_string(path, -1);
    g_string_replace(g_string_assign(folder, literal), "/", "[./]", 0);
    g_autofree char *regex = g_strdup_printf("(^|[./:])%s($|[./]run_module_io_flags)", folder->str);
    return selector_add(match, "test", PATTERN_REGEX, regex, error);
}

static bool load_list(const Include *include, const JsoncNode *section, Registry *registry, GError **error)
{
    if (section->kind != JSONC_ARRAY)
        return fail_at(error, include->path, section->line, "'%s' is not a list of tests", section->key);
    const List *list = list_named(section->key);
    const char *group_comment = NULL;
    for (guint i = 0; i < section->items->len; i++) {
        const JsoncNode *item = section->items->pdata[i];
        if (item->kind != JSONC_STRING || !*item->text)
            return fail_at(error, include->path, item->line, "an entry must be the path of a test");
        g_autoptr(Entry) entry = entry_new(list->expect, include->path, item->line);
        entry->source.offset = item->start;
        entry->in_part = list->in_part;
        entry->names_one_test = true;
        entry->source.group = g_intern_string(list->key);
        const char *comment = jsonc_reason(item, &group_comment);
        entry->notes.reason = g_strdup(text_or(comment, list->key));
        entry->notes.comments = jsonc_comments(item, comment);
        if (!select_folder(entry->match, item->text, error))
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
        return fail_at(error, include->path, root->line, "expected an object with lists of tests");
    /* Several files share a config_name. */
    g_autofree char *stem = g_path_get_basename(include->path);
    char *extension = strrchr(stem, '.');
    if (extension && extension > stem)
        *extension = '\0';
    Include in_config = *include;
    in_config.config = text_or(include->config, stem);
    for (guint i = 0; i < root->items->len; i++) {
        const JsoncNode *member = root->items->pdata[i];
        if (list_named(member->key) && !load_list(&in_config, member, registry, error))
            return false;
        if (!list_named(member->key) && !g_strv_contains(settings, member->key))
            import_pass_over(registry, include->path, member->line, "the key '%s'", member->key);
    }
    return true;
}

/* The paths of a list, which may be NULL, in order. */
static GPtrArray *sort_paths(const JsoncNode *list)
{
    GPtrArray *paths = g_ptr_array_new();
    for (guint i = 0; list && i < list->items->len; i++)
        g_ptr_array_add(paths, ((JsoncNode *)list->items->pdata[i])->text);
    g_ptr_array_sort(paths, text_compare_indirect);
    return paths;
}

static const char *list_for_failure(const char *failure)
{
    if (strstr(failure, "Error invoking iree-compile"))
        return COMPILE_FAILURES;
    if (strstr(failure, "Error invoking iree-run-module"))
        return RUN_FAILURES;
    return NULL;
}

/* Each list of failures accepts those of one stage only. NULL if the failures do not tell which. */
static const char *list_for_failures(const Edit *change)
{
    const char *key = NULL;
    for (guint i = 0; i < change->demotion.failures->len; i++) {
        const char *stage = list_for_failure(change->demotion.failures->pdata[i]);
        if (!stage || (key && !g_str_equal(key, stage)))
            return NULL;
        key = stage;
    }
    return key;
}

/* `listed` has the sorted paths of each of `lists`. */
static void check_demotion(Edit *change, const JsoncNode *root, const GPtrArray *listed,
                           const JsoncNode *section, const char *path)
{
    const char *key = list_for_failures(change);
    if (!key) {
        edit_refuse(change, "its failure does not tell whether iree-compile or iree-run-module failed");
        return;
    }
    if (change->entry->in_part && !g_str_equal(key, RUN_FAILURES))
        edit_refuse(change, "the test does not compile, so nothing shows that it is safe to run");
    if (!jsonc_member(root, key))
        edit_refuse(change, "the file has no '%s'", key);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        if (!g_str_equal(lists[i].key, section->key) && texts_sorted_have(listed->pdata[i], path))
            edit_refuse(change, "the test is also in '%s'", lists[i].key);
}

/* Comments cannot move with a name, as what a group says may not hold in the other list. */
static GPtrArray *names_demoted_to(const char *key, const JsoncNode *root, const GPtrArray *edits)
{
    g_autoptr(GPtrArray) listed = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_add(listed, sort_paths(jsonc_member(root, lists[i].key)));
    GPtrArray *names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        const JsoncNode *section = jsonc_member(root, lists[i].key);
        for (guint j = 0; section && lists[i].expect == EXPECT_SKIP && j < section->items->len; j++) {
            const JsoncNode *item = section->items->pdata[j];
            Edit *change = edits_find(edits, item->start);
            if (!change || change->kind != EDIT_DEMOTE)
                continue;
            check_demotion(change, root, listed, section, item->text);
            if (!change->refusal && g_strcmp0(list_for_failures(change), key) == 0)
                g_ptr_array_add(names, jsonc_quote(item->text));
        }
    }
    return names;
}

static bool edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error)
{
    g_autoptr(JsoncNode) root = jsonc_parse(path, splices->text, error);
    for (size_t i = 0; root && i < G_N_ELEMENTS(lists); i++) {
        const JsoncNode *section = jsonc_member(root, lists[i].key);
        if (!section)
            continue;
        g_autoptr(GPtrArray) added = names_demoted_to(section->key, root, edits);
        g_auto(Listing) listing = listing_with_commas("//", section->end - 1);
        for (guint j = 0; j < section->items->len; j++) {
            const JsoncNode *item = section->items->pdata[j];
            Edit *change = edits_find(edits, item->start);
            if (change && change->kind == EDIT_NARROW)
                edit_refuse(change, "this list can only name whole tests");
            if (change && change->kind == EDIT_DEMOTE && lists[i].expect != EXPECT_SKIP)
                edit_refuse(change, "it is an expected failure already");
            listing_add(&listing, (Span){item->start, item->end}, change && !change->refusal);
        }
        listing_edit(&listing, (const char *const *)added->pdata, splices);
    }
    return root;
}

/* NULL if the failure does not tell its stage. */
static const char *list_for_test(const FailedTest *test)
{
    const char *stage = list_for_failure(test->failure);
    if (!test->crashes)
        return stage;
    return g_strcmp0(stage, RUN_FAILURES) == 0 ? RUN_SKIPS : COMPILE_SKIPS;
}

static GPtrArray *listed_folders(const JsoncNode *root)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        const JsoncNode *section = jsonc_member(root, lists[i].key);
        for (guint j = 0; section && j < section->items->len; j++)
            g_ptr_array_add(folders, g_path_get_dirname(((JsoncNode *)section->items->pdata[j])->text));
    }
    texts_drop_repeats(folders);
    return folders;
}

static void add_to_section(const ListAddition *addition, const JsoncNode *root, const char *key,
                           Splices *splices)
{
    const JsoncNode *section = jsonc_member(root, key);
    g_autoptr(GPtrArray) folders = listed_folders(root);
    g_autoptr(GPtrArray) added = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (guint i = 0; i < addition->tests->len; i++) {
        FailedTest *test = addition->tests->pdata[i];
        if (g_strcmp0(list_for_test(test), key) != 0)
            continue;
        g_autofree char *path = iree_test_path(test->point, folders);
        if (!path)
            failed_test_refuse(test, "its name does not tell its folder within onnx_ops; list it by hand");
        else if (!section)
            failed_test_refuse(test, "the file has no '%s'; write an empty one", key);
        else
            g_ptr_array_add(added, jsonc_quote(path));
    }
    texts_drop_repeats(added);
    if (!added->len)
        return;
    g_auto(Listing) listing = jsonc_listing(section);
    listing_append_group(&listing, addition->reason, (const char *const *)added->pdata, splices);
}

static bool add(ListAddition *addition, Splices *splices, GError **error)
{
    g_autoptr(JsoncNode) root = jsonc_parse(addition->path, splices->text, error);
    if (!root)
        return false;
    for (guint i = 0; i < addition->tests->len; i++)
        if (!list_for_test(addition->tests->pdata[i]))
            failed_test_refuse(addition->tests->pdata[i],
                               "its failure does not tell whether iree-compile or iree-run-module failed; "
                               "list it by hand");
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        add_to_section(addition, root, lists[i].key, splices);
    return true;
}

const ListFormat format_iree = {
    .name = "iree",
    .load = load,
    .edit = edit,
    .add = add,
    .usual_path = "(^|/)onnx_ops_\\w+\\.json$",
    .preset = "iree",
    .needs_preset = true,
};
