#include "import/described/described.h"

#include "import/described/add.h"
#include "import/described/demote.h"
#include "import/described/load.h"
#include "import/described/narrow.h"
#include "import/described/scan_cpp.h"
#include "import/described/scan_data.h"
#include "import/described/scan_pattern.h"
#include "import/described/scan_python.h"
#include "import/described/unclaimed.h"

static bool run_scanner(const char *format, ListScan *scan, GError **error)
{
    if (g_str_equal(format, "pattern"))
        return scan_pattern(scan, error);
    if (g_str_equal(format, "data"))
        return scan_data(scan, error);
    return scan_is_for_cpp(scan->path) ? scan_cpp(scan, error) : scan_python(scan, error);
}

static bool load(const Include *include, const char *text, Registry *registry, GError **error)
{
    g_autoptr(ListScan) scan = list_scan_new(include->path, text, include->description);
    return run_scanner(include->format, scan, error) && described_add_entries(include, scan, registry, error);
}

/* The entries of several includes of one file may share a block or a line, so one scan must see them all. */
static ListScan *scan_for_edits(const char *path, const GPtrArray *edits, const char *text, GError **error)
{
    const EntrySource *first = &((Edit *)edits->pdata[0])->entry->source;
    g_autoptr(ListScan) scan = list_scan_new(path, text, first->description);
    for (guint i = 1; i < edits->len; i++) {
        const GPtrArray *parts = ((Edit *)edits->pdata[i])->entry->source.description->parts;
        if (!g_ptr_array_find(scan->parts, parts->pdata[0], NULL))
            g_ptr_array_extend(scan->parts, (GPtrArray *)parts, NULL, NULL);
    }
    return run_scanner(first->format, scan, error) ? g_steal_pointer(&scan) : NULL;
}

static bool deletes_entry(const Edit *change)
{
    if (change->kind != EDIT_NARROW)
        return change->kind == EDIT_REMOVE;
    return !change->narrowing.kept->len && !change->narrowing.spares_unseen;
}

static void delete_string(const ListedString *string, Edit *change)
{
    if (string->holder && string->holder->needs_an_item && holder_count_staying(string->holder) == 1)
        edit_refuse(change, "it is the last item of an array, which cannot be empty; delete it by hand");
    else if (string->holder)
        holder_item(string->holder, string->index)->goes = true;
    else
        edit_refuse(change,
                    "it is not written as an item or a statement that can go alone; delete it by hand");
}

static GHashTable *index_strings(const ListScan *scan)
{
    GHashTable *by_offset = g_hash_table_new(NULL, NULL);
    for (guint i = scan->strings->len; i-- > 0;) {
        ListedString *string = list_scan_string(scan, i);
        g_hash_table_insert(by_offset, GSIZE_TO_POINTER(string->literal.start), string);
    }
    return by_offset;
}

/* The offsets of the strings that are read more than once, through a variable or an alias. */
static GHashTable *find_shared_strings(const ListScan *scan, GHashTable *by_offset)
{
    GHashTable *shared = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < scan->strings->len; i++) {
        const ListedString *string = list_scan_string(scan, i);
        void *offset = GSIZE_TO_POINTER(string->literal.start);
        if (g_hash_table_lookup(by_offset, offset) != string)
            g_hash_table_add(shared, offset);
    }
    return shared;
}

static bool edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error)
{
    g_autoptr(ListScan) scan = scan_for_edits(path, edits, splices->text, error);
    if (!scan)
        return false;
    g_autoptr(GHashTable) by_offset = index_strings(scan);
    g_autoptr(GHashTable) shared = find_shared_strings(scan, by_offset);
    g_autoptr(GHashTable) moved = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    ListAddition paths = {.path = path, .registry_path = scan->description->file};
    g_auto(Wording) wording = {0};
    for (guint i = 0; i < edits->len; i++) {
        Edit *change = edits->pdata[i];
        const ListedString *string =
            g_hash_table_lookup(by_offset, GSIZE_TO_POINTER(change->entry->source.offset));
        if (!deletes_entry(change) && !wording.scan)
            wording = wording_of(scan, &paths);
        if (!string || change->entry->is_allow_list)
            edit_refuse(change, "it stands for several strings of the list; change those by hand");
        else if (deletes_entry(change))
            delete_string(string, change);
        else if (g_hash_table_contains(shared, GSIZE_TO_POINTER(string->literal.start)))
            edit_refuse(change, "other entries share its string; change it by hand");
        else if (change->kind == EDIT_NARROW)
            described_narrow(&wording, string, change, splices);
        else
            described_demote(&wording, string, change, moved, splices);
    }
    described_write_demoted(scan, moved, splices);
    holders_edit(scan->holders, splices);
    return true;
}

static bool add(ListAddition *addition, Splices *splices, GError **error)
{
    g_autoptr(ListScan) scan = list_scan_new(addition->path, splices->text, addition->description);
    if (!run_scanner(addition->format, scan, error))
        return false;
    described_add_tests(scan, addition, splices);
    return true;
}

#define DESCRIBED_FORMAT(format_name)                                                                        \
    {                                                                                                        \
        .name = (format_name), .serves_many_files = true, .load = load, .finish = unclaimed_report,          \
        .edit = edit, .add = add,                                                                            \
    }

const ListFormat format_pattern = DESCRIBED_FORMAT("pattern");
const ListFormat format_data = DESCRIBED_FORMAT("data");
const ListFormat format_strings = DESCRIBED_FORMAT("strings");
