#include "import/lit/lit.h"

#include "import/common/account.h"
#include "import/common/cached_scan.h"
#include "import/common/mark_condition.h"
#include "import/lit/directives.h"
#include "import/lit/edit.h"
#include "import/lit/expression.h"

typedef struct {
    const Include *include;
    const char *text;
    const LitPlace *place;
    Registry *registry;
} LitLoader;

static bool runs_nothing(const char *text)
{
    return strstr(text, "RUN:") && !g_regex_match_simple("RUN:(?![ \t]*(true|:)?[ \t\r]*$)", text,
                                                         G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static bool add_entry(const LitLoader *loader, const LitDirective *directive, const LitItem *item,
                      GError **error)
{
    const char *path = loader->include->path;
    g_autoptr(Entry) entry = entry_new(directive->expect, path, item->line);
    Condition *condition = lit_expression_read(item->text, loader->place);
    if (!condition || !import_set_when(entry, mark_condition_finish(condition, item->text), NULL)) {
        import_pass_over(loader->registry, path, item->line, "'%s' is not an expression of features",
                         item->text);
        return true;
    }
    entry->source.offset = item->span.start;
    entry->is_mark = true;
    entry->is_beside_tests = true;
    entry->is_lifted_by_runner = directive->expect == EXPECT_XFAIL;
    entry->names_one_test = true;
    entry->doubt.has_empty_body = runs_nothing(loader->text);
    g_auto(Remarks) remarks = lit_directive_remarks(loader->text, directive);
    remarks_describe(&remarks, loader->text, entry);
    lit_place_select(loader->place, entry->match);
    return import_add_entry(loader->include, loader->registry, g_steal_pointer(&entry), error);
}

static bool add_entries(const LitLoader *loader, const LitDirective *directive, GError **error)
{
    const char *fault = NULL;
    if (!loader->place->path)
        fault = "no folder above it has a lit.cfg or lit.cfg.py, so its test has no name";
    else if (directive->is_cut_off)
        fault = "it ends with a backslash, and no line continues it";
    if (fault)
        import_pass_over(loader->registry, loader->include->path, directive->line, "%s", fault);
    for (guint i = 0; !fault && i < directive->items->len; i++)
        if (!add_entry(loader, directive, lit_item(directive, i), error))
            return false;
    return true;
}

static void *count_directives(const char *path G_GNUC_UNUSED, const char *text, GError **error G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) directives = lit_directives_find(text);
    return g_memdup2(&directives->len, sizeof(guint));
}

static void *pack_directive_count(Packer *packer, void *record)
{
    guint *count = record ? record : g_new0(guint, 1);
    *count = (guint)pack_number(packer, *count, G_MAXUINT);
    return count;
}

static bool load(const Include *include, Registry *registry, GError **error)
{
    /* Most tests have no mark, and once that is cached the hook need not read them. */
    static const Scanner counter = {
        .name = "lit", .scan = count_directives, .pack = pack_directive_count, .free = g_free};
    g_autofree guint *count = cached_scan(&counter, include->sources, include->path, NULL);
    if (count && !*count)
        return true;
    g_autoptr(GError) fault = NULL;
    const char *text = sources_read(include->sources, include->path, &fault);
    if (!text) {
        import_pass_over_file(registry, include->path, fault);
        return true;
    }
    g_autoptr(GPtrArray) directives = lit_directives_find(text);
    g_auto(LitPlace) place = lit_place_find(include->sources, include->path);
    LitLoader loader = {.include = include, .text = text, .place = &place, .registry = registry};
    for (guint i = 0; i < directives->len; i++)
        if (!add_entries(&loader, directives->pdata[i], error))
            return false;
    return true;
}

static bool add(ListAddition *addition, Splices *splices G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    failed_tests_refuse(addition->tests, "unskip does not write lit's marks; add it to the registry");
    return true;
}

static bool has_marks(const char *text)
{
    g_autoptr(GPtrArray) directives = lit_directives_find(text);
    return directives->len > 0;
}

const ListFormat format_lit = {
    .name = "lit",
    .load_source = load,
    .edit = lit_edit,
    .add = add,
    .has_marks = has_marks,
};
