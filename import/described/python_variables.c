#include "import/described/python_variables.h"

#include "base/comment_text.h"
#include "import/described/stated_condition.h"

char *python_variable_of(const PyNode *target)
{
    return py_dotted_name(target->kind == PY_SUBSCRIPT ? py_item(target, 0) : target);
}

static Site *site_of_target(const PyListReader *reader, const PyNode *target, const Site *around)
{
    if (target->kind == PY_SUBSCRIPT)
        return python_site_under_key(reader, py_item(target, 1), around);
    return list_scan_copy_site(reader->scan, around);
}

static bool is_variable(const PyNode *target, const char *name)
{
    return py_is_named(target->kind == PY_SUBSCRIPT ? py_item(target, 0) : target, name);
}

/* The strings from `first` on may be taken out again by this code, which may even need them to be there. */
static void doubt_taken_out(const PyListReader *reader, guint first, const PyNode *code, const PyNode *taken)
{
    g_autofree char *quoted = python_quote_code(reader, code);
    for (guint i = first; i < reader->scan->strings->len; i++) {
        const ListedString *string = list_scan_string(reader->scan, i);
        if (!taken || taken->kind != PY_STRING || g_str_equal(taken->text, string->text))
            list_scan_doubt_strings(reader->scan, (StringRange){i, i + 1}, quoted);
    }
}

static void read_assignment(PyListReader *reader, const PyUse *use, const Site *around, guint first)
{
    const PyNode *target = py_item(use->node, 0);
    const PyNode *value = py_item(use->node, 1);
    if (!g_strv_contains((const char *const[]){"=", "+=", "|=", NULL}, use->node->text)) {
        doubt_taken_out(reader, first, use->node, NULL);
        return;
    }
    if (target->kind == PY_SUBSCRIPT && value->kind == PY_STRING &&
        !list_part_takes(around->part, FROM_KEY)) {
        python_pass_over(reader, value, around, "is given to a key outside the dict");
        return;
    }
    Site *site = site_of_target(reader, target, around);
    site_limit(site, python_guards_formula(reader->guards, use->guard));
    comment_text_add_above(&site->comments, reader->scan->text, 0, use->node->span.start);
    if (g_str_equal(use->node->text, "="))
        python_read_collection(reader, value, site);
    else if (value->kind == PY_STRING)
        python_pass_over(reader, use->node, site, "adds one string, where a list of them is needed");
    else
        python_read_items(reader, value, site);
}

/* As in extend("ab"), which adds letters, and update(a="b"). */
static bool lacks_its_collection(const PyNode *call)
{
    bool takes_many = g_str_equal(py_callee(call), "extend") || g_str_equal(py_callee(call), "update");
    return takes_many && call->items->len > 1 &&
           (py_item(call, 1)->kind == PY_STRING || py_item(call, 1)->kind == PY_KEYWORD);
}

static void read_method(PyListReader *reader, const PyUse *use, const Site *around, guint first)
{
    static const char *const adding[] = {"append", "add", "extend", "update", NULL};
    static const char *const taking[] = {
        "remove", "discard", "pop", "clear", "difference_update", "intersection_update", NULL};
    const PyNode *call = use->node;
    const PyNode *method = py_item(call, 0);
    if (lacks_its_collection(call))
        python_pass_over(reader, py_item(call, 1), around, "is not a list of strings");
    else if (g_strv_contains(adding, method->text))
        python_read_call(reader, use, site_of_target(reader, py_item(method, 0), around));
    else if (g_strv_contains(taking, method->text))
        doubt_taken_out(reader, first, call, call->items->len > 1 ? py_item(call, 1) : NULL);
    else if (g_str_equal(method->text, "insert") || g_str_equal(method->text, "setdefault"))
        python_pass_over(reader, call, around, "changes the list in a way that is not followed");
}

/* As in `a, b = ...`. */
static bool is_among_targets(const PyNode *targets, const char *name)
{
    for (guint i = 0; py_is_display(targets) && i < targets->items->len; i++)
        if (is_variable(py_item(targets, i), name))
            return true;
    return false;
}

/* `first` is the index of the variable's first string. */
static void read_filling(PyListReader *reader, const PyUse *use, const Site *around, guint first,
                         GArray *fillings)
{
    guint own_first = reader->scan->strings->len;
    const PyGuard *outer_guard = reader->guard;
    reader->guard = use->guard;
    if (use->node->kind == PY_ASSIGN)
        read_assignment(reader, use, around, first);
    else
        read_method(reader, use, around, first);
    reader->guard = outer_guard;
    PyFilling filling = {.use = use, .strings = list_scan_strings_since(reader->scan, own_first)};
    g_array_append_val(fillings, filling);
}

bool python_read_variable(PyListReader *reader, const char *name, const Site *around)
{
    const PyUses *uses = reader->uses;
    guint first = reader->scan->strings->len;
    g_autoptr(GArray) fillings = g_array_new(FALSE, FALSE, sizeof(PyFilling));
    g_hash_table_add(reader->open_variables, (char *)name);
    for (guint i = 0; i < uses->assignments->len; i++) {
        const PyUse *use = &g_array_index(uses->assignments, PyUse, i);
        if (is_variable(py_item(use->node, 0), name))
            read_filling(reader, use, around, first, fillings);
        else if (is_among_targets(py_item(use->node, 0), name))
            python_pass_over(reader, use->node, around, "sets several variables at once");
    }
    bool is_found = fillings->len > 0;
    for (guint i = 0; i < uses->calls->len; i++) {
        const PyUse *use = &g_array_index(uses->calls, PyUse, i);
        const PyNode *callee = py_item(use->node, 0);
        if (callee->kind == PY_ATTRIBUTE && is_variable(py_item(callee, 0), name))
            read_filling(reader, use, around, first, fillings);
    }
    g_hash_table_remove(reader->open_variables, name);
    python_doubt_replaced(reader->scan, reader->guards, name, fillings);
    python_mentions_add_variable(reader->mentions, name, list_scan_strings_since(reader->scan, first));
    return is_found;
}
