/* Walks a file's statements, with the conditions that hold at each. */
#include "import/pytest/scan.h"

#include "import/common/comments.h"
#include "import/common/formula.h"
#include "import/pytest/called_tests.h"
#include "import/pytest/meaning.h"
#include "import/pytest/parameters.h"
#include "import/pytest/scan_expression.h"
#include "model/match/entry.h"

static void scan_block(Walk *walk, const PyNode *block);

/* A name may be a mask under one condition, and something else under another. */
static void define(Walk *walk, const char *name, MaskMeaning meaning)
{
    GHashTable *definitions = walk->names.scan->definitions;
    const MaskMeaning *earlier = g_hash_table_lookup(definitions, name);
    bool had_mask = earlier && earlier->expect != MEANS_NO_MASK;
    g_autoptr(Condition) guard = walk_condition(walk);
    bool is_mask = meaning.expect != MEANS_NO_MASK;
    g_autofree char *otherwise = meaning_print_condition(formula_not(condition_copy(guard)));
    bool is_other_branch = had_mask && !is_mask && g_strcmp0(earlier->when, otherwise) == 0;
    if (formula_is_false(guard) || is_other_branch || (!had_mask && !mask_meaning_may_mask(&meaning))) {
        mask_meaning_clear(&meaning);
        return;
    }
    Condition *own = is_mask ? meaning_parse_condition(meaning.when) : formula_false();
    Condition *before = had_mask ? meaning_parse_condition(earlier->when) : formula_false();
    if (!is_mask && had_mask) {
        mask_meaning_clear(&meaning);
        meaning = mask_meaning_copy(earlier);
    }
    g_free(meaning.when);
    meaning.when = meaning_print_condition(formula_choose(g_steal_pointer(&guard), own, before));
    if (meaning.reference)
        g_clear_pointer(&meaning.when, g_free);
    g_hash_table_insert(definitions, g_strdup(name), g_memdup2(&meaning, sizeof meaning));
}

/* As the right side of `x = mark if condition else other`. */
static void define_alias(Walk *walk, const PyNode *assignment, const PyNode *value)
{
    if (value->kind == PY_CONDITIONAL) {
        guint guard_count = walk->guards->len;
        for (int arm = 0; arm < 2; arm++) {
            walk_push_test(walk, py_item(value, 1), arm == 0);
            define_alias(walk, assignment, py_item(value, arm == 0 ? 0 : 2));
            walk_pop_guards(walk, guard_count);
        }
        return;
    }
    MaskMeaning meaning = meaning_of_mark(&walk->names, value, NULL);
    /* Most calls of an imported function make data, and following each would load the whole project. */
    if (meaning.reference && value->kind == PY_CALL) {
        mask_meaning_clear(&meaning);
        meaning = meaning_of_unknown_name(py_callee(value));
    }
    if (meaning.expect == MEANS_NO_MASK) {
        scan_expression(walk, value);
    } else {
        g_autoptr(GString) comments = g_string_new(meaning.comments);
        comments_add(comments, walk->names.tree->source, assignment->span);
        g_free(meaning.comments);
        meaning.comments = comments_finish(comments);
        meaning.definition_line = value->line;
    }
    define(walk, py_item(assignment, 0)->text, meaning);
}

static void scan_local_assignment(Walk *walk, const PyNode *target, const PyNode *value)
{
    g_auto(MaskMeaning) meaning = meaning_of_mark(&walk->names, value, NULL);
    bool is_mark =
        meaning.expect != MEANS_NO_MASK && meaning_count_mentions(walk->names.tree->source, value->span);
    g_autoptr(Condition) guard = walk_condition(walk);
    if (!is_mark)
        scan_expression(walk, value);
    parameters_note_assignment(&walk->names, target, is_mark ? NULL : value, formula_is_true(guard));
    if (target->kind == PY_NAME)
        g_hash_table_insert(walk->names.locals, (char *)target->text, (PyNode *)value);
}

static void scan_assignment(Walk *walk, const PyNode *assignment)
{
    const PyNode *target = py_item(assignment, 0);
    const PyNode *value = py_item(assignment, 1);
    if (walk->function) {
        scan_local_assignment(walk, target, value);
    } else if (py_is(target, PY_NAME, "pytestmark")) {
        scan_mark_value(walk, value, (MarkPlace){.form = MARK_ON_MODULE, .context = assignment});
    } else if (target->kind == PY_NAME) {
        define_alias(walk, assignment, value);
        bool is_sure = !g_hash_table_contains(walk->names.constants, target->text) && !walk->guards->len &&
                       g_str_equal(assignment->text, "=");
        g_hash_table_insert(walk->names.constants, (char *)target->text, is_sure ? (PyNode *)value : NULL);
    } else {
        scan_expression(walk, value);
    }
}

static bool is_applying(const PyNode *statement)
{
    const char *callee = py_callee(statement);
    return statement->kind == PY_CALL && statement->items->len > 1 &&
           (g_str_equal(callee, "applymarker") || g_str_equal(callee, "add_marker"));
}

static bool is_in_block(const PyNode *block, const PyNode *value)
{
    for (guint i = 0; i < block->items->len; i++)
        if (py_item(block, i)->kind == PY_ASSIGN && py_item(py_item(block, i), 1) == value)
            return true;
    return false;
}

static MaskMeaning meaning_of_applied(const Walk *walk, const PyNode *mark, char **call_when)
{
    if (py_is(mark, PY_STRING, "skip") || py_is(mark, PY_STRING, "xfail"))
        return (MaskMeaning){.expect = g_str_equal(mark->text, "skip") ? EXPECT_SKIP : EXPECT_XFAIL};
    return meaning_of_mark(&walk->names, mark, call_when);
}

static void scan_applied_mark(Walk *walk, const PyNode *block, const PyNode *statement)
{
    const PyNode *given = py_argument(statement, "marker", 0);
    bool is_local = given && given->kind == PY_NAME && g_hash_table_contains(walk->names.locals, given->text);
    const PyNode *mark = is_local ? names_value_of(&walk->names, given) : given;
    char *call_when = NULL;
    MaskMeaning meaning =
        mark ? meaning_of_applied(walk, mark, &call_when) : (MaskMeaning){.expect = MEANS_NO_MASK};
    if (!given || !mask_meaning_may_mask(&meaning)) {
        if (!mark || mark->kind != PY_CALL || meaning_count_mentions(walk->names.tree->source, mark->span))
            walk_report(walk, statement, "a mark that is applied from elsewhere");
        return;
    }
    guint guard_count = walk->guards->len;
    if (is_local && !is_in_block(block, mark) && !g_hash_table_contains(walk->names.parameters, given->text))
        walk_push_guard(walk, formula_unknown(walk->names.tree, given), g_strdup(given->text),
                        statement->span);
    if (given->kind == PY_NAME)
        g_hash_table_add(walk->used_names, (char *)given->text);
    const PyNode *condition = py_argument(mark, "condition", 0);
    g_autofree char *detail =
        condition && condition->kind != PY_STRING ? py_source(walk->names.tree, condition) : NULL;
    walk_add_use(walk,
                 &(MarkPlace){.form = MARK_APPLIED, .node = statement, .context = mark, .detail = detail},
                 meaning, call_when);
    walk_pop_guards(walk, guard_count);
}

static bool extends_module_marks(const PyNode *statement)
{
    const PyNode *callee =
        statement->kind == PY_CALL && statement->items->len == 2 ? py_item(statement, 0) : NULL;
    return callee && (py_is_named(callee, "pytestmark.append") || py_is_named(callee, "pytestmark.extend"));
}

static void scan_simple_statement(Walk *walk, const PyNode *block, const PyNode *statement)
{
    const PyNode *raised = names_parse_after(&walk->names, statement, "raise");
    MaskMeaning call = meaning_of_call(&walk->names, raised ? raised : statement);
    if (call.expect != MEANS_NO_MASK && walk->is_in_decorator)
        mask_meaning_clear(&call);
    else if (call.expect != MEANS_NO_MASK)
        walk_add_use(walk, &(MarkPlace){.form = MARK_CALLED, .node = statement}, call, NULL);
    else if (is_applying(statement))
        scan_applied_mark(walk, block, statement);
    else if (extends_module_marks(statement))
        scan_mark_value(walk, py_item(statement, 1),
                        (MarkPlace){.form = MARK_ON_MODULE, .context = statement});
    else
        scan_expression(walk, statement);
}

static void scan_if(Walk *walk, const PyNode *branching)
{
    guint guard_count = walk->guards->len;
    for (guint i = 1; i < branching->items->len; i++) {
        walk_push_test(walk, py_item(branching, 0), i == 1);
        scan_block(walk, py_item(branching, i));
        walk_pop_guards(walk, guard_count);
    }
}

static void scan_compound(Walk *walk, const PyNode *compound)
{
    g_autofree char *raw = py_unparsed_source(walk->names.tree, compound);
    g_autofree char *heading = g_strstrip(g_utf8_make_valid(raw ? raw : "", -1));
    heading[strcspn(heading, "\r\n")] = '\0';
    bool is_loop = g_str_equal(compound->text, "for");
    bool always_runs = g_str_equal(compound->text, "with") || g_str_equal(compound->text, "try") ||
                       g_str_equal(compound->text, "finally") || g_str_has_prefix(heading, "async with");
    if (is_loop && walk->function)
        always_runs = parameters_note_loop(&walk->names, heading);
    guint guard_count = walk->guards->len;
    if (!always_runs)
        walk_push_guard(walk, condition_unknown(heading), g_strdup(heading),
                        (Span){compound->span.start, compound->span.start});
    scan_block(walk, py_item(compound, 0));
    walk_pop_guards(walk, guard_count);
}

static bool is_fixture(const PyNode *function)
{
    const PyNode *decorators = py_item(function, 0);
    for (guint i = 0; i < decorators->items->len; i++)
        if (strstr(py_callee(py_item(decorators, i)), "fixture"))
            return true;
    return false;
}

static bool has_result(const Walk *walk, const PyNode *function)
{
    Span body = py_item(function, 2)->span;
    return body.end > body.start &&
           g_strstr_len(walk->names.tree->source + body.start, (gssize)(body.end - body.start), "return ");
}

/* A helper that only skips the test that calls it is no decorator, so its own skips are the entries. */
static bool may_be_decorator(const Walk *walk, const PyNode *function)
{
    const char *source = walk->names.tree->source;
    const PyNode *body = py_item(function, 2);
    if (g_str_has_prefix(function->text, "test") || g_str_has_prefix(function->text, "pytest_") ||
        is_fixture(function) || walk->classes->len || !has_result(walk, function))
        return false;
    for (guint i = 0; i < body->items->len; i++)
        if (py_item(body, i)->kind == PY_FUNCTION && meaning_count_mentions(source, py_item(body, i)->span))
            return true;
    g_autofree char *text = span_text(source, body->span);
    return g_regex_match_simple("mark\\.(skip|xfail)|unittest\\.(skip|expectedF)", text, G_REGEX_RAW, 0) &&
           !strstr(text, "marks=") && !strstr(text, "marker(");
}

static void scan_outer_function(Walk *walk, const PyNode *function)
{
    walk->is_in_decorator = may_be_decorator(walk, function);
    walk->function = function;
    walk->is_followed = false;
    if (!walk->is_in_decorator)
        parameters_enter_function(&walk->names, function, walk->classes);
    scan_block(walk, py_item(function, 2));
    parameters_leave_function(&walk->names);
    walk->function = NULL;
}

static void scan_definition(Walk *walk, const PyNode *definition)
{
    const PyNode *decorators = py_item(definition, 0);
    guint outer_first_guard = walk->first_guard;
    bool is_nested = walk->function != NULL;
    if (!is_nested)
        walk->first_guard = walk->guards->len;
    walk->decorated = definition;
    for (guint i = 0; i < decorators->items->len && !walk->is_in_decorator; i++)
        scan_mark_value(walk, py_item(decorators, i), (MarkPlace){.form = MARK_ON_DEFINITION});
    walk->decorated = NULL;
    if (is_nested) {
        scan_block(walk, py_item(definition, 2));
    } else if (definition->kind == PY_CLASS) {
        g_ptr_array_add(walk->classes, (PyNode *)definition);
        scan_block(walk, py_item(definition, 2));
        g_ptr_array_set_size(walk->classes, (int)walk->classes->len - 1);
    } else if (scan_may_find(walk, py_item(definition, 2))) {
        scan_outer_function(walk, definition);
    }
    walk->first_guard = outer_first_guard;
    if (is_nested || walk->classes->len)
        return;
    bool is_decorator = walk->is_in_decorator;
    walk->is_in_decorator = false;
    define(walk, definition->text,
           is_decorator ? meaning_of_function(&walk->names, definition)
                        : (MaskMeaning){.expect = MEANS_NO_MASK});
    g_hash_table_insert(walk->names.constants, (char *)definition->text, NULL);
}

static bool leaves(const Walk *walk, const PyNode *statement)
{
    const PyTree *tree = walk->names.tree;
    return node_starts_with_word(tree, statement, "return") || py_is(statement, PY_NAME, "continue") ||
           py_is(statement, PY_NAME, "break");
}

/* After `if x: return`, the rest of the block runs only where x is false. */
static void note_early_exit(Walk *walk, const PyNode *branching)
{
    const PyNode *body = py_item(branching, 1);
    if (walk->function && body->items->len && leaves(walk, py_item(body, body->items->len - 1)))
        walk_push_test(walk, py_item(branching, 0), false);
}

static void scan_statement(Walk *walk, const PyNode *block, const PyNode *statement)
{
    if (names_note_import(&walk->names, statement))
        return;
    if (statement->kind == PY_FUNCTION || statement->kind == PY_CLASS) {
        scan_definition(walk, statement);
    } else if (statement->kind == PY_IF) {
        scan_if(walk, statement);
        note_early_exit(walk, statement);
    } else if (statement->kind == PY_COMPOUND) {
        scan_compound(walk, statement);
    } else if (statement->kind == PY_ASSIGN) {
        scan_assignment(walk, statement);
    } else if (scan_may_find(walk, statement)) {
        scan_simple_statement(walk, block, statement);
    }
}

static void scan_block(Walk *walk, const PyNode *block)
{
    guint guard_count = walk->guards->len;
    bool is_followed = walk->is_followed;
    for (guint i = 0; i < block->items->len; i++) {
        const PyNode *next = i + 1 < block->items->len ? py_item(block, i + 1) : NULL;
        walk->is_followed = next ? !leaves(walk, next) && !py_is(next, PY_NAME, "pass") : is_followed;
        scan_statement(walk, block, py_item(block, i));
    }
    walk->is_followed = is_followed;
    walk_pop_guards(walk, guard_count);
}

/* In a test module nobody else is likely to use it. */
static void report_unused_aliases(Walk *walk, const PyNode *root)
{
    bool has_tests = strstr(walk->names.tree->source, "def test");
    for (guint i = 0; i < root->items->len && has_tests; i++) {
        const PyNode *statement = py_item(root, i);
        const PyNode *target = statement->kind == PY_ASSIGN ? py_item(statement, 0) : NULL;
        const MaskMeaning *meaning =
            target ? g_hash_table_lookup(walk->names.scan->definitions, target->text) : NULL;
        if (meaning && meaning->expect != MEANS_NO_MASK &&
            !g_hash_table_contains(walk->used_names, target->text) &&
            meaning_count_mentions(walk->names.tree->source, statement->span))
            walk_report(walk, statement, "a mark that no test in this file has");
    }
}

MarkScan *mark_scan_text(const char *path, const char *text, GError **error)
{
    g_autoptr(PyTree) tree = python_parse(path, text, error);
    if (!tree)
        return NULL;
    MarkScan *scan = mark_scan_new();
    g_auto(Walk) walk;
    walk_init(&walk, tree, scan);
    scan_block(&walk, tree->root);
    report_unused_aliases(&walk, tree->root);
    called_tests_find(tree->source, scan->called_tests);
    return scan;
}
