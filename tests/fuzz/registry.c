/* The YAML registry, and catalogs. */
#include "base/yaml_tree.h"
#include "ops/edit/proposal.h"
#include "registry/catalog.h"
#include "registry/write.h"
#include "tests/fuzz/checks.h"
#include "tests/fuzz/editing.h"
#include "tests/fuzz/targets.h"

static void check_scalar(const char *text)
{
    g_autoptr(GString) written = g_string_new("key: ");
    write_scalar(written, text);
    g_autoptr(GError) error = NULL;
    g_autoptr(YamlTree) tree = yaml_tree_parse(YAML_PATH, written->str, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(yaml_get(tree->root, "key")->text, ==, text);
}

static void check_yaml_spans(const char *text, const YamlTree *tree)
{
    for (guint i = 0; i < tree->nodes->len; i++) {
        const YamlNode *node = tree->nodes->pdata[i];
        check_span(text, node->span);
        for (guint j = 0; node->spans && j < node->spans->len; j++)
            check_span(text, g_array_index(node->spans, Span, j));
    }
}

static bool has_wildcard(const YamlNode *node)
{
    if (node->kind == YAML_TEXT)
        return strchr(node->text, '*');
    for (guint i = 0; i < node->items->len; i++)
        if (has_wildcard(node->items->pdata[i]))
            return true;
    return false;
}

static void check_adding(Document document, const Registry *registry)
{
    g_autoptr(Entry) entry = entry_new(EXPECT_XFAIL, document.path, 0);
    selector_add(entry->match, "name", PATTERN_EXACT, "test_new[*]", NULL);
    entry->notes.reason = g_strdup("it's: new # here");
    g_autoptr(GPtrArray) edits = edits_new();
    g_ptr_array_add(edits, edit_new(EDIT_ADD, entry, "fuzzing"));
    g_autofree char *text = document_edit(document, edits);
    if (!text)
        return;
    document.text = text;
    g_autoptr(Registry) after = document_load_written(document);
    g_assert_cmpuint(after->entries->len, ==, registry->entries->len + 1);
    const Entry *read = after->entries->pdata[registry->entries->len];
    g_autofree char *meant = entry_describe_effect(entry), *found = entry_describe_effect(read);
    g_assert_cmpstr(found, ==, meant);
    g_assert_cmpstr(read->notes.reason, ==, entry->notes.reason);
}

void fuzz_registry(const char *text)
{
    check_scalar(text);
    g_autoptr(GError) error = NULL;
    g_autoptr(YamlTree) tree = yaml_tree_parse_with_spans(YAML_PATH, text, &error);
    if (!check_outcome(tree, error))
        return;
    check_yaml_spans(text, tree);
    /* A wildcard would list this machine's folders. */
    const YamlNode *includes =
        tree->root && tree->root->kind == YAML_MAP ? yaml_get(tree->root, "include") : NULL;
    if (includes && has_wildcard(includes))
        return;
    Document document = {YAML_PATH, NULL, text};
    g_autoptr(Registry) registry = document_load(document, &error);
    if (!check_outcome(registry, error))
        return;
    check_entries(document, registry);
    check_adding(document, registry);
    /* An edit can take away an anchor that another entry needs. `prune` finds that by loading the result. */
    if (!strchr(text, '&'))
        check_edits(document, registry);
}

void fuzz_catalog(const char *text)
{
    g_autoptr(Registry) registry = registry_new();
    g_autoptr(GError) error = NULL;
    bool ok = catalog_load(registry, "catalog.tsv", text, &error);
    if (check_outcome(ok, error)) {
        g_autoptr(Deriver) deriver = deriver_new(registry->rules);
        Subject subject = {&(Test){"s::t", "s", "t"}, "cpu"};
        deriver_fill(deriver, &subject);
        check_facets(subject.layers[LAYER_CATALOGS]);
        FACETS_EACH (facet, subject.layers[LAYER_CATALOGS])
            g_assert_true(facet_key_is_valid(facet.key) && !facet_key_is_built_in(facet.key) && *facet.value);
    }
}
