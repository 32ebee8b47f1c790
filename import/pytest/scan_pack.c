#include "import/pytest/scan_pack.h"

#include "import/common/cached_scan.h"
#include "import/pytest/scan.h"
#include "model/match/entry.h"

static void pack_meaning(Packer *packer, MaskMeaning *meaning)
{
    guint choice = (guint)(meaning->expect - MEANS_NO_MASK);
    meaning->expect = (int)pack_number(packer, choice, EXPECT_RELAX - MEANS_NO_MASK) + MEANS_NO_MASK;
    pack_optional_text(packer, &meaning->reference);
    pack_optional_text(packer, &meaning->when);
    pack_optional_text(packer, &meaning->reason);
    pack_optional_text(packer, &meaning->comments);
    pack_bool(packer, &meaning->is_lenient);
    pack_bool(packer, &meaning->is_label);
    pack_bool(packer, &meaning->is_bare);
    pack_line(packer, &meaning->definition_line);
}

static void pack_use(Packer *packer, MarkUse *use)
{
    pack_meaning(packer, &use->meaning);
    pack_optional_text(packer, &use->call_when);
    use->form = (MarkForm)pack_number(packer, use->form, MARK_CALLED);
    pack_span(packer, &use->span);
    pack_line(packer, &use->line);
    pack_text(packer, &use->classes);
    pack_text(packer, &use->function);
    pack_optional_text(packer, &use->identity);
    pack_optional_text(packer, &use->guard);
    pack_optional_text(packer, &use->comments);
    pack_line(packer, &use->function_line);
    pack_optional_text(packer, &use->function_digest);
    pack_bool(packer, &use->is_traceable);
    pack_bool(packer, &use->has_empty_body);
}

static void pack_uses(Packer *packer, GPtrArray *uses)
{
    guint count = pack_count(packer, uses->len);
    for (guint i = 0; i < count; i++) {
        if (packer_is_reading(packer))
            g_ptr_array_add(uses, g_new0(MarkUse, 1));
        pack_use(packer, uses->pdata[i]);
    }
}

static void pack_oddities(Packer *packer, GPtrArray *oddities)
{
    guint count = pack_count(packer, oddities->len);
    for (guint i = 0; i < count; i++) {
        if (packer_is_reading(packer))
            g_ptr_array_add(oddities, g_new0(ScanOddity, 1));
        ScanOddity *oddity = oddities->pdata[i];
        pack_line(packer, &oddity->line);
        pack_text(packer, &oddity->text);
    }
}

static void write_definition(void *name, void *meaning, void *packer)
{
    pack_text(packer, (char **)&name);
    pack_meaning(packer, meaning);
}

static void pack_definitions(Packer *packer, GHashTable *definitions)
{
    guint count = pack_count(packer, g_hash_table_size(definitions));
    if (!packer_is_reading(packer)) {
        g_hash_table_foreach(definitions, write_definition, packer);
        return;
    }
    for (guint i = 0; i < count; i++) {
        char *name = NULL;
        MaskMeaning *meaning = g_new0(MaskMeaning, 1);
        pack_text(packer, &name);
        pack_meaning(packer, meaning);
        g_hash_table_insert(definitions, name, meaning);
    }
}

static void *pack_marks(Packer *packer, void *record)
{
    MarkScan *scan = record ? record : mark_scan_new();
    pack_uses(packer, scan->uses);
    pack_texts(packer, scan->imported_names);
    pack_texts(packer, scan->called_tests);
    pack_oddities(packer, scan->oddities);
    return scan;
}

static void *pack_exports(Packer *packer, void *record)
{
    MarkScan *scan = record ? record : mark_scan_new();
    pack_definitions(packer, scan->definitions);
    pack_texts(packer, scan->star_imports);
    return scan;
}

static void *scan_text(const char *path, const char *text, GError **error)
{
    return mark_scan_text(path, text, error);
}

MarkScan *mark_scan_file(Sources *sources, const char *path, GError **error)
{
    static const Scanner scanner = {
        .name = "pytest",
        .scan = scan_text,
        .pack = pack_marks,
        .free = (GDestroyNotify)mark_scan_free,
    };
    return cached_scan(&scanner, sources, path, error);
}

MarkScan *mark_scan_exports(Sources *sources, const char *path)
{
    static const Scanner scanner = {
        .name = "pytest exports",
        .scan = scan_text,
        .pack = pack_exports,
        .free = (GDestroyNotify)mark_scan_free,
    };
    return cached_scan(&scanner, sources, path, NULL);
}
