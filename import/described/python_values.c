#include "import/described/python_values.h"

#include "base/comment_text.h"
#include "base/text.h"
#include "import/common/formula.h"
#include "import/described/alternatives.h"
#include "import/described/places.h"
#include "import/described/stated_condition.h"

enum { MOST_QUOTED = 80, MOST_VARIABLES_FOLLOWED = 8, MOST_SITES = 200000 };

static char *quote_node(const PyListReader *reader, const PyNode *node)
{
    g_autofree char *source = py_source(reader->uses->names.tree, node);
    return text_summary(source, MOST_QUOTED);
}

static void pass_over(const PyListReader *reader, const PyNode *node, const Site *site, const char *why)
{
    g_autofree char *quoted = quote_node(reader, node);
    if (!site->is_never_met)
        list_scan_pass_over(reader->scan, node->line, "%s %s", quoted, why);
}

/* `value` may be NULL. */
static void add_string(const PyListReader *reader, Site *site, const PyNode *node, const PyNode *value,
                       HeldItem item)
{
    ListedString string = {
        .text = node->text,
        .literal = node->span,
        .line = node->line,
        .holder = item.holder,
        .index = item.index,
        .quote = python_quote_like,
    };
    if (value) {
        string.value = value->text;
        string.value_literal = value->span;
    }
    bool may_be_split = matching_is_regex(site->part->matches) && !site->part->pattern;
    if (!may_be_split || !alternatives_add(reader->scan, site, &string))
        list_scan_add_string(reader->scan, site, string);
}

static Site *site_in(const PyListReader *reader, const Site *around, Holder *holder)
{
    Site *site = list_scan_copy_site(reader->scan, around);
    site->holder = holder && !holder->joint ? holder : NULL;
    site->quote = python_quote_like;
    return site;
}

static Site *doubted_site(const PyListReader *reader, const Site *around, const PyNode *node)
{
    Site *site = list_scan_copy_site(reader->scan, around);
    g_autofree char *quoted = quote_node(reader, node);
    site_doubt(site, quoted);
    return site;
}

/* The literal of "a" or of re.compile("a"), or NULL. */
static const PyNode *find_literal(const PyNode *node)
{
    if (node->kind == PY_CALL && node->items->len == 2 && g_str_equal(py_callee(node), "compile"))
        node = py_item(node, 1);
    return node->kind == PY_STRING ? node : NULL;
}

static bool is_pair_of_strings(const PyNode *node)
{
    return (node->kind == PY_TUPLE || node->kind == PY_LIST) && node->items->len == 2 &&
           py_item(node, 0)->kind == PY_STRING && py_item(node, 1)->kind == PY_STRING;
}

static void read_display(PyListReader *reader, const PyNode *display, const Site *around)
{
    HeldItem item = {.holder = python_holder_of_display(&reader->holders, display)};
    Site *site = site_in(reader, around, item.holder);
    for (; item.index < display->items->len; item.index++) {
        const PyNode *node = py_item(display, item.index);
        if (find_literal(node))
            add_string(reader, site, find_literal(node), NULL, item);
        else if (is_pair_of_strings(node) && list_part_takes(site->part, FROM_VALUE))
            add_string(reader, site, py_item(node, 0), py_item(node, 1), item);
        else if (is_pair_of_strings(node))
            pass_over(reader, node, site, "is a pair; say what its second string is, as in reason: $value");
        else if (py_is(node, PY_UNARY, "*"))
            python_read_collection(reader, py_item(node, 0), around);
        else
            pass_over(reader, node, site, "is not a string literal");
    }
}

/* The end of a path is enough to tell its file: DIR + "/a.py", or f"{DIR}/a.py". */
static char *text_of_key(const PyListReader *reader, const PyNode *key, const ListPart *part)
{
    if (key->kind == PY_STRING)
        return g_strdup(key->text);
    const FieldSource *file = list_part_source(part, "file");
    if (!file || !g_str_equal(file->source, FROM_KEY))
        return NULL;
    g_autofree char *source = py_source(reader->uses->names.tree, key);
    g_autoptr(GRegex) ending = g_regex_new("[}'\"](/[\\w./-]+)['\"]$", 0, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    return g_regex_match(ending, source, 0, &found) ? g_match_info_fetch(found, 1) : NULL;
}

static Site *site_under_key(const PyListReader *reader, const PyNode *key, const Site *around)
{
    g_autofree char *text = text_of_key(reader, key, around->part);
    Site *site = list_scan_copy_site(reader->scan, around);
    bool is_nested = facets_get(site->sources, FROM_KEY);
    if (text && !is_nested && list_part_takes(site->part, FROM_KEY)) {
        facets_add(site->sources, FROM_KEY, text);
        return site;
    }
    g_autofree char *quoted = quote_node(reader, key);
    const char *advice = text && !is_nested ? "; say what it is, as in from: {config: $key}" : "";
    g_autofree char *what = g_strconcat("under the key ", quoted, advice, NULL);
    site_doubt(site, what);
    return site;
}

static bool may_hold_strings(const PyNode *node)
{
    return py_is_display(node) || node->kind == PY_DICT || py_is(node, PY_NAME, "None");
}

static void read_pair(PyListReader *reader, const PyNode *pair, Site *site, HeldItem item)
{
    const PyNode *key = py_item(pair, 0);
    const PyNode *value = py_item(pair, 1);
    bool has_own_key = list_part_takes(site->part, FROM_KEY) && !facets_get(site->sources, FROM_KEY);
    bool is_in_parentheses = reader->scan->text[value->span.start] == '(';
    if (has_own_key && value->kind == PY_STRING && is_in_parentheses)
        pass_over(reader, value, site, "is a string, as it lacks the comma of a tuple");
    else if (has_own_key && value->kind == PY_STRING)
        add_string(reader, site_under_key(reader, key, site), value, NULL, item);
    else if (has_own_key || may_hold_strings(value))
        python_read_collection(reader, value, site_under_key(reader, key, site));
    else if (key->kind != PY_STRING)
        pass_over(reader, key, site, "is not a string literal");
    else if (value->kind == PY_STRING)
        add_string(reader, site, key, value, item);
    else
        add_string(reader, doubted_site(reader, site, value), key, NULL, item);
}

static void read_dict(PyListReader *reader, const PyNode *dict, const Site *around)
{
    HeldItem item = {.holder = python_holder_of_display(&reader->holders, dict)};
    Site *site = site_in(reader, around, item.holder);
    for (; item.index < dict->items->len; item.index++) {
        const PyNode *pair = py_item(dict, item.index);
        if (pair->kind == PY_PAIR)
            read_pair(reader, pair, site, item);
        else if (py_is(pair, PY_UNARY, "**"))
            python_read_collection(reader, py_item(pair, 0), around);
        else
            pass_over(reader, pair, site, "is not a pair");
    }
    /* A new key would need a value, and there is none to copy. */
    if (site->model.item.start == site->model.item.end)
        site->holder = NULL;
}

static void leave_vacancy(const PyListReader *reader, const PyNode *node, const Site *around)
{
    site_in(reader, around, NULL)->vacancy = node->span;
}

static void read_made_collection(PyListReader *reader, const PyNode *call, const Site *around)
{
    static const char *const converters[] = {"set", "frozenset", "list", "tuple", "sorted", "dict", NULL};
    const PyNode *callee = py_item(call, 0);
    bool is_union = py_is(callee, PY_ATTRIBUTE, "union");
    if (!is_union && !(callee->kind == PY_NAME && g_strv_contains(converters, callee->text))) {
        pass_over(reader, call, around, "is made by code, which is never run");
        return;
    }
    if (is_union)
        python_read_collection(reader, py_item(callee, 0), around);
    if (call->items->len == 1 && g_str_equal(callee->text, "set"))
        leave_vacancy(reader, call, around);
    for (guint i = 1; i < call->items->len; i++)
        python_read_collection(reader, py_item(call, i), around);
}

static void read_choice(PyListReader *reader, const PyNode *choice, const Site *around)
{
    Site *chosen = list_scan_copy_site(reader->scan, around);
    site_limit(chosen, python_guards_formula_of_test(reader->guards, py_item(choice, 1)));
    python_read_collection(reader, py_item(choice, 0), chosen);
    Site *other = list_scan_copy_site(reader->scan, around);
    site_limit(other, formula_not(python_guards_formula_of_test(reader->guards, py_item(choice, 1))));
    python_read_collection(reader, py_item(choice, 2), other);
}

/* One that the description names is read for its own sake. */
static void follow_variable(PyListReader *reader, const PyNode *node, const Site *around)
{
    g_autofree char *name = py_dotted_name(node);
    for (guint i = 0; i < reader->scan->parts->len; i++)
        if (place_is_variable(reader->scan->parts->pdata[i], name))
            return;
    if (name && g_hash_table_contains(reader->open_variables, name))
        return;
    bool is_too_far = g_hash_table_size(reader->open_variables) >= MOST_VARIABLES_FOLLOWED ||
                      reader->scan->sites->len > MOST_SITES;
    if (!name || is_too_far || !python_read_variable(reader, name, around))
        pass_over(reader, node, around, "is not given strings in this file");
}

void python_read_collection(PyListReader *reader, const PyNode *node, const Site *around)
{
    if (py_is_display(node)) {
        read_display(reader, node, around);
    } else if (node->kind == PY_DICT) {
        read_dict(reader, node, around);
    } else if (find_literal(node)) {
        add_string(reader, site_in(reader, around, NULL), find_literal(node), NULL, (HeldItem){0});
    } else if (node->kind == PY_CALL) {
        read_made_collection(reader, node, around);
    } else if (node->kind == PY_CONDITIONAL) {
        read_choice(reader, node, around);
    } else if (py_is(node, PY_NAME, "None")) {
        leave_vacancy(reader, node, around);
    } else if (node->kind == PY_NAME || node->kind == PY_ATTRIBUTE) {
        follow_variable(reader, node, around);
    } else if (py_is(node, PY_BINARY, "-")) {
        python_read_collection(reader, py_item(node, 0), doubted_site(reader, around, node));
    } else if ((py_is(node, PY_BINARY, "|") || py_is(node, PY_BINARY, "+")) &&
               py_item(node, 0)->kind != PY_STRING && py_item(node, 1)->kind != PY_STRING) {
        python_read_collection(reader, py_item(node, 0), around);
        python_read_collection(reader, py_item(node, 1), around);
    } else {
        pass_over(reader, node, around, "is made by code, which is never run");
    }
}

static const PyNode *find_iterable(const PyGuard *guard, const PyNode *node)
{
    for (; guard && node->kind == PY_NAME; guard = guard->outer)
        if (g_strcmp0(guard->loop_variable, node->text) == 0)
            return guard->iterable;
    return NULL;
}

/* The string that follows the first argument as its reason, or NULL. */
static const PyNode *find_second_string(const PyNode *call)
{
    const PyNode *second = py_argument(call, "reason", 1);
    return second && second->kind == PY_STRING ? second : NULL;
}

static Site *site_of_call(const PyListReader *reader, const PyUse *use, const Site *around, Holder *holder)
{
    const PyNode *call = use->node;
    const PyNode *callee = py_item(call, 0);
    Site *site = site_in(reader, around, holder);
    site->callee = (Span){callee->span.end - strlen(callee->text), callee->span.end};
    site_limit(site, python_guards_formula(reader->guards, use->guard));
    guint known_arguments = find_second_string(call) ? 2 : 1;
    if (call->items->len - 1 > known_arguments) {
        g_autofree char *quoted = quote_node(reader, py_item(call, call->items->len - 1));
        g_autofree char *what = g_strconcat("with more arguments, such as ", quoted, NULL);
        site_doubt(site, what);
    }
    return site;
}

void python_read_call(PyListReader *reader, const PyUse *use, const Site *around)
{
    if (use->node->items->len < 2)
        return;
    const PyNode *first = py_item(use->node, 1);
    if (first->kind == PY_KEYWORD)
        first = py_item(first, 0);
    if (find_literal(first)) {
        HeldItem item = python_item_of_call(&reader->holders, use);
        Site *site = site_of_call(reader, use, around, item.holder);
        add_string(reader, site, find_literal(first), find_second_string(use->node), item);
        return;
    }
    const PyNode *iterable = find_iterable(use->guard, first);
    python_read_collection(reader, iterable ? iterable : first, site_of_call(reader, use, around, NULL));
}

char *python_variable_of(const PyNode *target)
{
    return py_dotted_name(target->kind == PY_SUBSCRIPT ? py_item(target, 0) : target);
}

static Site *site_of_target(const PyListReader *reader, const PyNode *target, const Site *around)
{
    if (target->kind == PY_SUBSCRIPT)
        return site_under_key(reader, py_item(target, 1), around);
    return list_scan_copy_site(reader->scan, around);
}

static bool is_variable(const PyNode *target, const char *name)
{
    return py_is_named(target->kind == PY_SUBSCRIPT ? py_item(target, 0) : target, name);
}

/* The strings from `first` on may be taken out again by this code, which may even need them to be there. */
static void doubt_taken_out(const PyListReader *reader, guint first, const PyNode *code, const PyNode *taken)
{
    for (guint i = first; i < reader->scan->strings->len; i++) {
        ListedString *string = list_scan_string(reader->scan, i);
        if (!taken || taken->kind != PY_STRING || g_str_equal(taken->text, string->text))
            string->site = doubted_site(reader, string->site, code);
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
        pass_over(reader, use->node, around, "sets a key outside the dict");
        return;
    }
    Site *site = site_of_target(reader, target, around);
    site_limit(site, python_guards_formula(reader->guards, use->guard));
    comment_text_add_above(&site->comments, reader->scan->text, 0, use->node->span.start);
    python_read_collection(reader, value, site);
}

static void read_method(PyListReader *reader, const PyUse *use, const Site *around, guint first)
{
    static const char *const adding[] = {"append", "add", "extend", "update", NULL};
    static const char *const taking[] = {
        "remove", "discard", "pop", "clear", "difference_update", "intersection_update", NULL};
    const PyNode *call = use->node;
    const PyNode *method = py_item(call, 0);
    if (g_strv_contains(adding, method->text))
        python_read_call(reader, use, site_of_target(reader, py_item(method, 0), around));
    else if (g_strv_contains(taking, method->text))
        doubt_taken_out(reader, first, call, call->items->len > 1 ? py_item(call, 1) : NULL);
    else if (g_str_equal(method->text, "insert") || g_str_equal(method->text, "setdefault"))
        pass_over(reader, call, around, "changes the list in a way that is not followed");
}

bool python_read_variable(PyListReader *reader, const char *name, const Site *around)
{
    const PyUses *uses = reader->uses;
    guint first = reader->scan->strings->len;
    bool is_found = false;
    g_hash_table_add(reader->open_variables, (char *)name);
    for (guint i = 0; i < uses->assignments->len; i++) {
        const PyUse *use = &g_array_index(uses->assignments, PyUse, i);
        if (is_variable(py_item(use->node, 0), name)) {
            is_found = true;
            read_assignment(reader, use, around, first);
        }
    }
    for (guint i = 0; i < uses->calls->len; i++) {
        const PyUse *use = &g_array_index(uses->calls, PyUse, i);
        const PyNode *callee = py_item(use->node, 0);
        if (callee->kind == PY_ATTRIBUTE && is_variable(py_item(callee, 0), name))
            read_method(reader, use, around, first);
    }
    g_hash_table_remove(reader->open_variables, name);
    return is_found;
}
