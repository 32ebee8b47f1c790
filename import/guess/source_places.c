#include "import/guess/source_places.h"

#include "import/described/python_uses.h"
#include "import/syntax/cpp.h"

static const char *const adding_methods[] = {"append",    "add",          "extend", "update",
                                             "push_back", "emplace_back", "insert", NULL};

/* A call is a list only if its name says so: most calls that take a string have nothing to do with tests. */
static FoundPlace *place_of_call(FoundPlaces *places, const char *callee)
{
    if (status_in_name(callee) == STATUS_NONE)
        return NULL;
    g_autofree char *name = g_strconcat(callee, "()", NULL);
    return found_places_get(places, name);
}

static void add_python_value(FoundPlace *place, const PyTree *tree, const PyNode *node);

static void add_python_pair(FoundPlace *place, const PyTree *tree, const PyNode *pair)
{
    const PyNode *key = py_item(pair, 0);
    const PyNode *value = py_item(pair, 1);
    if (!py_is_display(value) && value->kind != PY_DICT && !py_is(value, PY_NAME, "None")) {
        add_python_value(place, tree, key);
        return;
    }
    g_autofree char *source = py_source(tree, key);
    string_traits_add(&place->keys, source);
    add_python_value(place, tree, value);
}

static void add_python_value(FoundPlace *place, const PyTree *tree, const PyNode *node)
{
    static const char *const wrappers[] = {"set", "frozenset", "list", "tuple", "sorted", "compile", NULL};
    bool is_wrapper = node->kind == PY_CALL && g_strv_contains(wrappers, py_callee(node));
    if (node->kind == PY_STRING)
        string_traits_add(&place->strings, node->text);
    else if (node->kind == PY_PAIR)
        add_python_pair(place, tree, node);
    else if (is_wrapper || py_is_display(node) || node->kind == PY_DICT || node->kind == PY_BINARY)
        for (guint i = 0; i < node->items->len; i++)
            add_python_value(place, tree, py_item(node, i));
}

static FoundPlace *place_of_python_call(FoundPlaces *places, const PyNode *call)
{
    const PyNode *callee = py_item(call, 0);
    g_autofree char *name = py_dotted_name(callee);
    /* Their first argument is a reason, a module or a condition. */
    if (name &&
        g_regex_match_simple("^(pytest|unittest|mark)\\.|(^|\\.)(skipTest|SkipTest|fail|importorskip)$", name,
                             G_REGEX_RAW, 0))
        return NULL;
    if (callee->kind != PY_ATTRIBUTE || !g_strv_contains(adding_methods, callee->text))
        return place_of_call(places, py_callee(call));
    g_autofree char *variable = py_dotted_name(py_item(callee, 0));
    return variable ? found_places_get(places, variable) : NULL;
}

bool source_places_of_python(const char *path, const char *text, FoundPlaces *places, GError **error)
{
    PyTree *tree = python_parse(path, text, error);
    if (!tree)
        return false;
    PyUses *uses = python_uses_find(tree);
    for (guint i = 0; i < uses->assignments->len; i++) {
        const PyNode *assignment = g_array_index(uses->assignments, PyUse, i).node;
        g_autofree char *variable = py_dotted_name(py_item(assignment, 0));
        if (variable && py_item(assignment, 1)->kind != PY_STRING)
            add_python_value(found_places_get(places, variable), tree, py_item(assignment, 1));
    }
    for (guint i = 0; i < uses->calls->len; i++) {
        const PyNode *call = g_array_index(uses->calls, PyUse, i).node;
        FoundPlace *place = call->items->len > 1 ? place_of_python_call(places, call) : NULL;
        if (place)
            add_python_value(place, tree, py_item(call, 1));
    }
    python_uses_free(uses);
    return true;
}

/* The index of the brace in `name = {`, `name[] = {` or `name{`, or 0. */
static guint find_initializer(const GArray *tokens, guint name)
{
    guint at = name + 1;
    if (cpp_is(tokens, at, "[") && cpp_is(tokens, at + 1, "]"))
        at += 2;
    bool follows_type = cpp_is(tokens, name - 1, ">");
    if (cpp_is(tokens, at, "="))
        at++;
    else if (!follows_type)
        return 0;
    return cpp_is(tokens, at, "{") ? at : 0;
}

static void add_cpp_strings(FoundPlace *place, const GArray *tokens, guint first, guint end)
{
    for (guint i = first; place && i < end; i++) {
        if (cpp_token(tokens, i)->kind != CPP_STRING)
            continue;
        g_autofree char *value = cpp_string_value(cpp_token(tokens, i));
        string_traits_add(&place->strings, value);
    }
}

static FoundPlace *place_of_cpp_call(FoundPlaces *places, const GArray *tokens, guint callee)
{
    const char *name = cpp_token(tokens, callee)->text;
    const CppToken *object = cpp_token(tokens, callee - 2);
    if (g_strv_contains(adding_methods, name) && cpp_is(tokens, callee - 1, ".") && object->kind == CPP_NAME)
        return found_places_get(places, object->text);
    return place_of_call(places, name);
}

bool source_places_of_cpp(const char *path, const char *text, FoundPlaces *places, GError **error)
{
    g_autoptr(CppSource) source = cpp_parse(path, text, error);
    if (!source)
        return false;
    const GArray *tokens = source->tokens;
    for (guint i = 0; i < tokens->len; i++) {
        if (cpp_token(tokens, i)->kind != CPP_NAME)
            continue;
        guint open = find_initializer(tokens, i);
        if (open) {
            guint close = cpp_find_closing(tokens, open);
            add_cpp_strings(found_places_get(places, cpp_token(tokens, i)->text), tokens, open, close);
            i = close;
        } else if (cpp_is(tokens, i + 1, "(") && cpp_token(tokens, i + 2)->kind == CPP_STRING) {
            add_cpp_strings(place_of_cpp_call(places, tokens, i), tokens, i + 2, i + 3);
        }
    }
    return true;
}
