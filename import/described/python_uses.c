#include "import/described/python_uses.h"

#include "base/text.h"

static void walk_block(PyUses *uses, const PyNode *block, const PyGuard *guard);

static const PyGuard *add_guard(PyUses *uses, PyGuard guard)
{
    g_ptr_array_add(uses->guards, g_memdup2(&guard, sizeof guard));
    return uses->guards->pdata[uses->guards->len - 1];
}

static const PyGuard *under_test(PyUses *uses, const PyGuard *outer, const PyNode *test)
{
    return add_guard(uses, (PyGuard){.outer = outer, .test = test});
}

static const PyGuard *under_failed_test(PyUses *uses, const PyGuard *outer, const PyNode *test)
{
    return add_guard(uses, (PyGuard){.outer = outer, .test = test, .is_negated = true});
}

const PyNode *py_chained_call(const PyNode *call)
{
    const PyNode *callee = py_item(call, 0);
    if (callee->kind != PY_ATTRIBUTE || py_item(callee, 0)->kind != PY_CALL)
        return NULL;
    return py_item(callee, 0);
}

static void walk_expression(PyUses *uses, const PyNode *node, const PyGuard *guard, PyHome home);

static void walk_call(PyUses *uses, PyUse use)
{
    const PyNode *call = use.node;
    PyUse earlier = use;
    earlier.node = py_chained_call(call);
    if (earlier.node)
        walk_call(uses, earlier);
    else
        walk_expression(uses, py_item(call, 0), use.guard, (PyHome){0});
    g_array_append_val(uses->calls, use);
    for (guint i = 1; i < call->items->len; i++)
        walk_expression(uses, py_item(call, i), use.guard, (PyHome){0});
}

/* What decides whether the operand at `index` is evaluated. */
static const PyGuard *guard_of_operand(PyUses *uses, const PyNode *node, guint index, const PyGuard *guard)
{
    if (node->kind == PY_CONDITIONAL && index == 0)
        return under_test(uses, guard, py_item(node, 1));
    if (node->kind == PY_CONDITIONAL && index == 2)
        return under_failed_test(uses, guard, py_item(node, 1));
    if (py_is(node, PY_BINARY, "and") && index == 1)
        return under_test(uses, guard, py_item(node, 0));
    if (py_is(node, PY_BINARY, "or") && index == 1)
        return under_failed_test(uses, guard, py_item(node, 0));
    if (node->kind == PY_LAMBDA)
        return add_guard(uses, (PyGuard){.outer = guard, .unknown = "lambda"});
    return guard;
}

static void walk_expression(PyUses *uses, const PyNode *node, const PyGuard *guard, PyHome home)
{
    if (node->kind == PY_CALL) {
        walk_call(uses, (PyUse){.node = node, .guard = guard, .chain = node, .home = home});
        return;
    }
    if (node->kind == PY_OTHER)
        g_array_append_vals(uses->unparsed, &(PyUse){.node = node, .guard = guard}, 1);
    for (guint i = 0; i < node->items->len; i++) {
        PyHome item = {.container = py_is_display(node) ? node : NULL, .index = i};
        walk_expression(uses, py_item(node, i), guard_of_operand(uses, node, i, guard), item);
    }
}

/* After `raise` or `exit` no test runs, so what would have followed needs no condition. */
static bool is_way_out(const PyTree *tree, const PyNode *statement)
{
    static const char *const words[] = {"return", "continue", "break"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (node_starts_with_word(tree, statement, words[i]))
            return true;
    return false;
}

static bool holds_statements(const PyNode *node)
{
    return node->kind == PY_BLOCK || node->kind == PY_IF || node->kind == PY_COMPOUND;
}

static bool may_return(const PyTree *tree, const PyNode *node)
{
    if (!holds_statements(node))
        return node_starts_with_word(tree, node, "return");
    for (guint i = 0; i < node->items->len; i++)
        if (may_return(tree, py_item(node, i)))
            return true;
    return false;
}

static bool may_leave(const PyTree *tree, const PyNode *node)
{
    if (!holds_statements(node))
        return is_way_out(tree, node);
    if (py_is(node, PY_COMPOUND, "for") || py_is(node, PY_COMPOUND, "while"))
        return may_return(tree, node);
    for (guint i = 0; i < node->items->len; i++)
        if (may_leave(tree, py_item(node, i)))
            return true;
    return false;
}

/* Gives the guard of the statements after it. */
static const PyGuard *walk_if(PyUses *uses, const PyNode *statement, const PyGuard *guard)
{
    const PyTree *tree = uses->names.tree;
    const PyNode *test = py_item(statement, 0);
    const PyNode *body = py_item(statement, 1);
    walk_expression(uses, test, guard, (PyHome){0});
    walk_block(uses, body, under_test(uses, guard, test));
    if (statement->items->len > 2)
        walk_block(uses, py_item(statement, 2), under_failed_test(uses, guard, test));
    if (!may_leave(tree, statement))
        return guard;
    if (statement->items->len == 2 && body->items->len == 1 && is_way_out(tree, py_item(body, 0)))
        return under_failed_test(uses, guard, test);
    g_autofree char *source = py_source(tree, test);
    const char *unknown = py_printf(uses->names.tree, "no way out under `if %s`", source);
    return add_guard(uses, (PyGuard){.outer = guard, .unknown = unknown});
}

static PyGuard guard_of_heading(PyUses *uses, const PyNode *statement)
{
    static GRegex *loop;
    if (!loop)
        loop = g_regex_new("^for\\s+(\\w+)\\s+in\\s+(.*):", G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    PyTree *tree = uses->names.tree;
    const PyNode *body = py_item(statement, 0);
    g_autofree char *heading = span_text(tree->source, (Span){statement->span.start, body->span.start});
    g_autoptr(GMatchInfo) found = NULL;
    int start = 0;
    int end = 0;
    if (!g_regex_match(loop, heading, 0, &found) || !g_match_info_fetch_pos(found, 2, &start, &end)) {
        g_autofree char *line = text_summary(heading, 60);
        return (PyGuard){.unknown = py_printf(tree, "%s", line)};
    }
    g_autofree char *variable = g_match_info_fetch(found, 1);
    Span part = {statement->span.start + (size_t)start, statement->span.start + (size_t)end};
    return (PyGuard){
        .loop_variable = py_printf(tree, "%s", variable),
        .iterable = names_parse_part(&uses->names, statement, part),
    };
}

/* An error that is caught, as of an import, cuts a block short. */
static bool always_runs(const PyTree *tree, PyHome home)
{
    const PyNode *statement = py_item(home.container, home.index);
    bool is_last = home.index + 1 == home.container->items->len;
    if (g_str_equal(statement->text, "try"))
        return is_last || !py_is(py_item(home.container, home.index + 1), PY_COMPOUND, "except");
    g_autofree char *heading = py_unparsed_source(tree, statement);
    return g_strv_contains((const char *const[]){"with", "async", "finally", NULL}, statement->text) &&
           !strstr(heading, "suppress(");
}

/* Gives the guard of the statements after it. */
static const PyGuard *walk_compound(PyUses *uses, PyHome home, const PyGuard *guard)
{
    PyTree *tree = uses->names.tree;
    const PyNode *statement = py_item(home.container, home.index);
    const PyGuard *inside = guard;
    if (!always_runs(tree, home)) {
        PyGuard own = guard_of_heading(uses, statement);
        own.outer = guard;
        inside = add_guard(uses, own);
    }
    walk_block(uses, py_item(statement, 0), inside);
    if (!may_leave(tree, statement))
        return guard;
    const char *unknown = py_printf(tree, "no way out under `%s`", statement->text);
    return add_guard(uses, (PyGuard){.outer = guard, .unknown = unknown});
}

static void walk_definition(PyUses *uses, const PyNode *statement, const PyGuard *guard)
{
    const PyNode *decorators = py_item(statement, 0);
    for (guint i = 0; i < decorators->items->len; i++)
        walk_expression(uses, py_item(decorators, i), guard,
                        (PyHome){.container = decorators, .index = i, .is_decorator = true});
    if (statement->kind == PY_FUNCTION)
        guard = add_guard(uses, (PyGuard){.outer = guard, .function = statement->text});
    else
        guard = add_guard(uses, (PyGuard){.outer = guard, .is_class = true});
    walk_block(uses, py_item(statement, 2), guard);
}

static void walk_block(PyUses *uses, const PyNode *block, const PyGuard *guard)
{
    for (guint i = 0; i < block->items->len; i++) {
        const PyNode *statement = py_item(block, i);
        PyHome home = {.container = block, .index = i};
        if (statement->kind == PY_ASSIGN)
            g_array_append_vals(uses->assignments, &(PyUse){.node = statement, .guard = guard, .home = home},
                                1);
        if (statement->kind == PY_IF)
            guard = walk_if(uses, statement, guard);
        else if (statement->kind == PY_COMPOUND)
            guard = walk_compound(uses, home, guard);
        else if (statement->kind == PY_FUNCTION || statement->kind == PY_CLASS)
            walk_definition(uses, statement, guard);
        else if (!names_note_import(&uses->names, statement))
            walk_expression(uses, statement, guard, home);
    }
}

/* A constant that is given twice has no one value. */
static void note_constants(PyUses *uses)
{
    GHashTable *constants = uses->names.constants;
    for (guint i = 0; i < uses->assignments->len; i++) {
        const PyUse *use = &g_array_index(uses->assignments, PyUse, i);
        const PyNode *target = py_item(use->node, 0);
        if (target->kind != PY_NAME)
            continue;
        bool is_sole = !use->guard && !g_hash_table_contains(constants, target->text);
        g_hash_table_insert(constants, (char *)target->text, is_sole ? py_item(use->node, 1) : NULL);
    }
}

PyUses *python_uses_find(PyTree *tree)
{
    PyUses *uses = g_new0(PyUses, 1);
    names_init(&uses->names, tree, mark_scan_new());
    uses->assignments = g_array_new(FALSE, FALSE, sizeof(PyUse));
    uses->calls = g_array_new(FALSE, FALSE, sizeof(PyUse));
    uses->unparsed = g_array_new(FALSE, FALSE, sizeof(PyUse));
    uses->guards = g_ptr_array_new_with_free_func(g_free);
    walk_block(uses, tree->root, NULL);
    note_constants(uses);
    return uses;
}

void python_uses_free(PyUses *uses)
{
    mark_scan_free(uses->names.scan);
    names_clear(&uses->names);
    python_free(uses->names.tree);
    g_array_unref(uses->assignments);
    g_array_unref(uses->calls);
    g_array_unref(uses->unparsed);
    g_ptr_array_unref(uses->guards);
    g_free(uses);
}
