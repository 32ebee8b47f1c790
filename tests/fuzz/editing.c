#include "tests/fuzz/editing.h"

#include "import/import.h"
#include "ops/edit/proposal.h"
#include "registry/edit.h"
#include "registry/load.h"
#include "registry/write.h"
#include "tests/fuzz/checks.h"

static bool governs_all(void *data G_GNUC_UNUSED, const char *path G_GNUC_UNUSED)
{
    return true;
}

/* A test of lit's needs a suite. */
static bool has_lit_config(void *data G_GNUC_UNUSED, const char *path)
{
    return g_str_has_suffix(path, "suite/lit.cfg");
}

static char *read_none(void *data G_GNUC_UNUSED, const char *path, GError **error)
{
    error_set(error, "there is no file '%s'", path);
    return NULL;
}

Registry *document_load(Document document, GError **error)
{
    g_autoptr(Sources) sources = sources_new_from((Origin){governs_all, has_lit_config, read_none});
    sources_put(sources, document.path, document.text);
    if (!document.format)
        return registry_load(document.path, sources, importer_get(), error);
    g_autoptr(Registry) registry = registry_new();
    if (!importer_get()->load(&(Include){document.path, document.format, NULL, -1, sources}, registry, error))
        return NULL;
    registry_assign_ids(registry);
    return g_steal_pointer(&registry);
}

Registry *document_load_written(Document document)
{
    g_autoptr(GError) error = NULL;
    check_utf8(document.text);
    Registry *registry = document_load(document, &error);
    if (!registry)
        g_error("what was written does not load: %s\n%s", error->message, document.text);
    return registry;
}

char *document_edit(Document document, const GPtrArray *edits)
{
    g_auto(Splices) splices = splices_new(document.text);
    g_autoptr(GError) error = NULL;
    if (!edits->len)
        return NULL;
    bool ok = document.format ? import_edit(edits, &splices, &error)
                              : registry_edit(document.path, edits, ANCHORS_MOVE, &splices, &error);
    if (!check_outcome(ok, error))
        return NULL;
    for (guint i = 0; i < edits->len; i++)
        if (!((Edit *)edits->pdata[i])->refusal)
            return splices_apply(&splices);
    return NULL;
}

static int compare_offsets(const void *a, const void *b)
{
    size_t x = (*(Edit *const *)a)->entry->source.offset, y = (*(Edit *const *)b)->entry->source.offset;
    return (x > y) - (x < y);
}

/* The bits of `choice` pick among places, as entries that are written in one place are edited together. */
static void add_edits(GPtrArray *edits, const GPtrArray *entries, EditKind kind, guint32 choice)
{
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        if (choice >> entry->source.offset % 31 & 1 &&
            (kind == EDIT_REMOVE || (entry->expect == EXPECT_SKIP && !entry->is_exemption)))
            g_ptr_array_add(edits, edit_new(kind, entry, "fuzzing"));
    }
}

static void check_edit(Document document, const Registry *registry, EditKind kind, guint32 choice)
{
    g_autoptr(GPtrArray) edits = edits_new();
    add_edits(edits, registry->entries, kind, choice);
    add_edits(edits, registry->exemptions, kind, choice);
    g_ptr_array_sort(edits, compare_offsets);
    for (guint i = 0; i < edits->len; i++)
        g_ptr_array_add(((Edit *)edits->pdata[i])->demotion.failures,
                        g_strdup("Error invoking iree-compile"));
    g_autofree char *text = document_edit(document, edits);
    if (!text)
        return;
    check_utf8(text);
    g_assert_cmpstr(text, !=, document.text);
    document.text = text;
    g_autoptr(GError) error = NULL;
    g_autoptr(Registry) after = document_load(document, &error);
    /* An onnxscript file that named its ops only in skips is no list without them, so `prune` leaves the
     * last. */
    if (!after && !strstr(error->message, "expected a table of"))
        g_error("the edited text does not load: %s\n%s", error->message, text);
}

void check_edits(Document document, const Registry *registry)
{
    check_edit(document, registry, EDIT_REMOVE, g_str_hash(document.text));
    check_edit(document, registry, EDIT_REMOVE, G_MAXUINT32);
    check_edit(document, registry, EDIT_DEMOTE, G_MAXUINT32);
}

static char *written_as_yaml(const Registry *registry)
{
    GString *text = g_string_new("version: 1\nentries:\n");
    for (guint i = 0; i < registry->entries->len; i++)
        write_entry(text, registry->entries->pdata[i], "  ");
    return g_string_free(text, FALSE);
}

void check_entries(Document document, const Registry *registry)
{
    for (guint i = 0; i < registry->entries->len; i++) {
        const Entry *entry = registry->entries->pdata[i];
        g_autofree char *effect = entry_describe_effect(entry);
        check_utf8(effect);
        check_utf8(entry->notes.reason);
        check_utf8(entry->id);
        if (document.format) {
            check_line(document.text, entry->source.line);
            check_span(document.text, (Span){entry->source.offset, entry->source.offset});
        }
    }
    g_autofree char *written = written_as_yaml(registry);
    g_autoptr(Registry) again = document_load_written((Document){YAML_PATH, NULL, written});
    g_autofree char *rewritten = written_as_yaml(again);
    g_assert_cmpstr(rewritten, ==, written);
}
