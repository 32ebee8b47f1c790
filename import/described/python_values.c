#include "import/described/python_values.h"

#include "base/text.h"
#include "import/common/formula.h"
#include "import/described/alternatives.h"
#include "import/described/places.h"
#include "import/described/stated_condition.h"

enum { MOST_QUOTED = 80, MOST_VARIABLES_FOLLOWED = 8, MOST_SITES = 200000 };

char *python_quote_code(const PyListReader *reader, const PyNode *node)
{
    g_autofree char *source = py_source(reader->uses->names.tree, node);
    return text_summary(source, MOST_QUOTED);
}

void python_pass_over(const PyListReader *reader, const PyNode *node, const Site *site, const char *why)
{
    g_autofree char *quoted = python_quote_code(reader, node);
    if (site->is_never_met)
        return;
    list_scan_pass_over(reader->scan, node->line, "%s %s", quoted, why)->part = site->part;
    python_mentions_add_code(reader->mentions, node, reader->guard);
}

void python_read_items(PyListReader *reader, const PyNode *node, const Site *around)
{
    bool needed_collection = reader->needs_collection;
    reader->needs_collection = true;
    python_read_collection(reader, node, around);
    reader->needs_collection = needed_collection;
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
    g_autofree char *quoted = python_quote_code(reader, node);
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
            python_pass_over(reader, node, site,
                             "is a pair; say what its second string is, as in reason: $value");
        else if (py_is(node, PY_UNARY, "*"))
            python_read_items(reader, py_item(node, 0), around);
        else
            python_pass_over(reader, node, site, "is not a string literal");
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

Site *python_site_under_key(const PyListReader *reader, const PyNode *key, const Site *around)
{
    g_autofree char *text = text_of_key(reader, key, around->part);
    Site *site = list_scan_copy_site(reader->scan, around);
    bool is_nested = facets_get(site->sources, FROM_KEY);
    if (text && !is_nested && list_part_takes(site->part, FROM_KEY)) {
        facets_add(site->sources, FROM_KEY, text);
        return site;
    }
    g_autofree char *quoted = python_quote_code(reader, key);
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
        python_pass_over(reader, value, site, "is a string, as it lacks the comma of a tuple");
    else if (has_own_key && value->kind == PY_STRING)
        add_string(reader, python_site_under_key(reader, key, site), value, NULL, item);
    else if (has_own_key || may_hold_strings(value))
        python_read_collection(reader, value, python_site_under_key(reader, key, site));
    else if (key->kind != PY_STRING)
        python_pass_over(reader, key, site, "is not a string literal");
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
            python_pass_over(reader, pair, site, "is not a pair");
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
        python_pass_over(reader, call, around, "is made by code, which is never run");
        return;
    }
    if (is_union)
        python_read_collection(reader, py_item(callee, 0), around);
    if (call->items->len == 1 && g_str_equal(callee->text, "set"))
        leave_vacancy(reader, call, around);
    for (guint i = 1; i < call->items->len; i++)
        python_read_items(reader, py_item(call, i), around);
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

/* Whether the entries of `own` cover all that the same strings would as entries of `other`. */
static bool stands_for(const ListPart *own, const ListPart *other)
{
    if (list_part_takes(own, FROM_VARIABLE) || list_part_takes(other, FROM_VARIABLE))
        return false;
    for (guint i = 0; i < own->sources->len; i++) {
        const FieldSource *source = &g_array_index(own->sources, FieldSource, i);
        const FieldSource *twin = list_part_source(other, source->field);
        if (!twin || twin->source != source->source || twin->regex != source->regex)
            return false;
    }
    return own->status == other->status && own->matches == other->matches && own->against == other->against &&
           own->pattern == other->pattern && (!own->config || own->config == other->config);
}

/* One that the description names is read for its own sake, and again where it means something else. */
static void follow_variable(PyListReader *reader, const PyNode *node, const Site *around)
{
    g_autofree char *name = py_dotted_name(node);
    const ListPart *own = place_find_part(reader->scan, name, place_is_variable);
    if (own && stands_for(own, around->part))
        return;
    if (name && g_hash_table_contains(reader->open_variables, name))
        return;
    bool is_too_far = g_hash_table_size(reader->open_variables) >= MOST_VARIABLES_FOLLOWED ||
                      reader->scan->sites->len > MOST_SITES;
    if (!name || is_too_far || !reader->read_variable(reader, name, around))
        python_pass_over(reader, node, around, "is not given strings in this file");
}

void python_read_collection(PyListReader *reader, const PyNode *node, const Site *around)
{
    if (py_is_display(node)) {
        read_display(reader, node, around);
    } else if (node->kind == PY_DICT) {
        read_dict(reader, node, around);
    } else if (find_literal(node) && reader->needs_collection) {
        python_pass_over(reader, node, around, "is one string, where a list of them is needed");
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
        python_read_items(reader, py_item(node, 0), around);
        python_read_items(reader, py_item(node, 1), around);
    } else {
        python_pass_over(reader, node, around, "is made by code, which is never run");
    }
}

/* The loop whose variable the node is, or NULL. */
static const PyGuard *find_loop(const PyGuard *guard, const PyNode *node)
{
    for (; guard && node->kind == PY_NAME; guard = guard->outer)
        if (g_strcmp0(guard->loop_variable, node->text) == 0)
            return guard;
    return NULL;
}

static bool changes_its_variable(const PyUses *uses, const PyGuard *loop)
{
    for (guint i = 0; i < uses->assignments->len; i++) {
        const PyUse *use = &g_array_index(uses->assignments, PyUse, i);
        if (find_loop(use->guard, py_item(use->node, 0)) == loop)
            return true;
    }
    return false;
}

/* The first one that is not its reason, or NULL. */
static const PyNode *find_first_argument(const PyNode *call)
{
    for (guint i = 1; i < call->items->len; i++) {
        const PyNode *argument = py_item(call, i);
        if (argument->kind != PY_KEYWORD)
            return argument;
        if (!g_str_equal(argument->text, "reason"))
            return py_item(argument, 0);
    }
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
        g_autofree char *quoted = python_quote_code(reader, py_item(call, call->items->len - 1));
        g_autofree char *what = g_strconcat("with more arguments, such as ", quoted, NULL);
        site_doubt(site, what);
    }
    return site;
}

void python_read_call(PyListReader *reader, const PyUse *use, const Site *around)
{
    if (use->node->items->len < 2)
        return;
    reader->guard = use->guard;
    const PyNode *first = find_first_argument(use->node);
    if (!first) {
        python_pass_over(reader, use->node, around, "has a reason, and names no test");
        return;
    }
    if (find_literal(first)) {
        HeldItem item = python_item_of_call(&reader->holders, use);
        Site *site = site_of_call(reader, use, around, item.holder);
        add_string(reader, site, find_literal(first), find_second_string(use->node), item);
        return;
    }
    const PyGuard *loop = find_loop(use->guard, first);
    const Site *site = site_of_call(reader, use, around, NULL);
    if (!loop || !loop->iterable)
        python_read_collection(reader, first, site);
    else if (changes_its_variable(reader->uses, loop))
        python_pass_over(reader, use->node, site, "takes a variable that its loop changes");
    else
        python_read_items(reader, loop->iterable, site);
}
