#include "import/described/scan_python.h"

#include "base/text.h"
#include "import/described/places.h"
#include "import/described/python_variables.h"

enum { MOST_QUOTED = 80 };

/* Each once, in the order of the file. It ends with NULL. */
static GPtrArray *list_variables(const PyUses *uses)
{
    GPtrArray *names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < uses->assignments->len; i++) {
        g_autofree char *name =
            python_variable_of(py_item(g_array_index(uses->assignments, PyUse, i).node, 0));
        if (name && !g_hash_table_contains(seen, name)) {
            g_hash_table_add(seen, name);
            g_ptr_array_add(names, g_steal_pointer(&name));
        }
    }
    return names;
}

/* In a.b(x).c(y), both calls are methods of `a`. */
static char *name_of_call(const PyNode *call)
{
    const PyNode *first = call;
    while (py_chained_call(first))
        first = py_chained_call(first);
    const PyNode *callee = py_item(first, 0);
    g_autofree char *object = callee->kind == PY_ATTRIBUTE ? py_dotted_name(py_item(callee, 0)) : NULL;
    return object ? g_strconcat(object, ".", py_callee(call), NULL) : g_strdup(py_callee(call));
}

static Site *start_site(ListScan *scan, const ListPart *part, const char *name)
{
    Site *site = list_scan_add_site(scan, part);
    facets_add(site->sources, FROM_VARIABLE, name);
    return site;
}

static void read_variables(PyListReader *reader, const GPtrArray *variables, GHashTable *found)
{
    for (guint i = 0; i < variables->len; i++) {
        const char *name = variables->pdata[i];
        const ListPart *part = place_find_part(reader->scan, name, place_is_variable);
        if (!part)
            continue;
        g_hash_table_add(found, (ListPart *)part);
        python_read_variable(reader, name, start_site(reader->scan, part, name));
    }
}

static void read_calls(PyListReader *reader, GHashTable *found)
{
    for (guint i = 0; i < reader->uses->calls->len; i++) {
        const PyUse *call = &g_array_index(reader->uses->calls, PyUse, i);
        g_autofree char *name = name_of_call(call->node);
        const ListPart *part = place_find_part(reader->scan, name, place_is_call);
        if (!part)
            continue;
        g_hash_table_add(found, (ListPart *)part);
        /* pytest's own marks and calls have such names too, and take a reason. */
        if (!g_str_has_prefix(name, "pytest.") || g_str_has_prefix(part->place, "pytest."))
            python_read_call(reader, call, start_site(reader->scan, part, name));
    }
}

/* Such as a comprehension that makes the call, or `del` on the variable. */
static void report_unparsed(const PyListReader *reader, const ListPart *part, GHashTable *found)
{
    g_autofree char *name = place_last_name(part);
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autoptr(GString) word = g_string_new(escaped);
    g_string_replace(word, "\\*", "\\w*", 0);
    g_autoptr(GString) text = g_string_new(
        "(?<!pytest\\.|mark\\.)\\bNAME\\(|^(?:del |\\w+ ?= ?)?NAME\\b"
        "|\\bNAME(?:\\[[^]]*\\])?\\.(?:append|add|extend|update|insert|remove|discard|pop|clear)\\("
        "|^case\\b.*: ?NAME\\b");
    g_string_replace(text, "NAME", word->str, 0);
    g_autoptr(GRegex) mention = g_regex_new(text->str, 0, 0, NULL);
    for (guint i = 0; mention && i < reader->uses->unparsed->len; i++) {
        const PyUse *use = &g_array_index(reader->uses->unparsed, PyUse, i);
        const PyNode *node = use->node;
        g_autofree char *source = py_source(reader->uses->names.tree, node);
        if (!g_regex_match(mention, source, 0, NULL))
            continue;
        g_autofree char *quoted = text_summary(source, MOST_QUOTED);
        list_scan_pass_over(reader->scan, node->line, "%s is code, which is never run", quoted)->part = part;
        python_mentions_add_code(reader->mentions, node, use->guard);
        g_hash_table_add(found, (ListPart *)part);
    }
}

bool scan_python(ListScan *scan, GError **error)
{
    PyTree *tree = python_parse(scan->path, scan->text, error);
    if (!tree)
        return false;
    PyUses *uses = python_uses_find(tree);
    scan->tree = uses;
    scan->free_tree = (GDestroyNotify)python_uses_free;
    g_autoptr(PyGuards) guards = python_guards_new(uses, scan->description);
    g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) open_variables = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(PyMentions) mentions = python_mentions_new(tree);
    PyListReader reader = {
        .scan = scan,
        .uses = uses,
        .guards = guards,
        .holders = {.scan = scan, .tree = tree, .by_node = holders},
        .open_variables = open_variables,
        .mentions = mentions,
        .read_variable = python_read_variable,
    };
    g_autoptr(GPtrArray) variables = list_variables(uses);
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    read_variables(&reader, variables, found);
    read_calls(&reader, found);
    for (guint i = 0; i < scan->parts->len; i++)
        report_unparsed(&reader, scan->parts->pdata[i], found);
    python_mentions_doubt(mentions, scan);
    return places_report_missing(scan, found, (const char *const *)variables->pdata, error);
}
