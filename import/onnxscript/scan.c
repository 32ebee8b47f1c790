#include "import/onnxscript/scan.h"

#include "import/common/account.h"

#define OP_INFO "TorchLibOpInfo"

typedef struct {
    OpTable *scan;
    const char *path;
    Registry *registry;
    GHashTable *seen; /* `a < b < c` holds b twice */
} TableWalk;

static void pass_over(const TableWalk *walk, unsigned line, const char *what)
{
    if (walk->registry)
        import_pass_over(walk->registry, walk->path, line, "%s", what);
}

static bool is_mask_call(const PyNode *node)
{
    return node->kind == PY_CALL &&
           (g_str_equal(py_callee(node), "skip") || g_str_equal(py_callee(node), "xfail"));
}

static bool is_op_info(const PyNode *node)
{
    return node->kind == PY_CALL && g_str_equal(py_callee(node), OP_INFO);
}

static const char *op_of(const PyNode *call)
{
    const PyNode *name = py_argument(call, is_op_info(call) ? "op_info_name" : "op_name", 0);
    return name && name->kind == PY_STRING && *name->text ? name->text : NULL;
}

const char *onnxscript_spell(PyTree *tree, const char *op, const char *variant)
{
    g_autofree char *whole = g_strconcat(op, *variant ? "_" : "", variant, NULL);
    return py_printf(tree, "%s", g_strdelimit(whole, ".", '_'));
}

const PyNode *mask_argument(const Mask *mask, const char *keyword)
{
    int position = -1;
    if (g_str_equal(keyword, "variant_name"))
        position = mask->kind == MASK_LISTED ? 1 : 0;
    const PyNode *argument = py_argument(mask->node, keyword, position);
    return py_is(argument, PY_NAME, "None") ? NULL : argument;
}

/* What a chain of skips and xfails is called on. */
static const PyNode *root_of_chain(const PyNode *call)
{
    while (is_mask_call(call) && py_item(call, 0)->kind == PY_ATTRIBUTE)
        call = py_item(py_item(call, 0), 0);
    return call;
}

const PyNode *op_table_end_of_chain(const OpTable *scan, const OpInfoCall *info)
{
    const PyNode *last = info->call;
    for (guint i = 0; i < scan->masks->len; i++) {
        const Mask *mask = &g_array_index(scan->masks, Mask, i);
        if (mask->kind == MASK_CHAINED && root_of_chain(mask->node) == info->call)
            last = mask->node;
    }
    return last;
}

static void add_mask_call(const TableWalk *walk, const PyNode *call, const PyNode *holder,
                          const PyNode *guard)
{
    const PyNode *function = py_item(call, 0);
    bool is_listed = (holder->kind == PY_TUPLE || holder->kind == PY_LIST) &&
                     (function->kind == PY_NAME || py_is(py_item(function, 0), PY_NAME, "ops_test_common"));
    Mask mask = {.node = call, .holder = holder, .guard = guard};
    mask.line = function->kind == PY_ATTRIBUTE ? function->mark_line : call->line;
    if (is_listed) {
        mask.kind = MASK_LISTED;
        mask.offset = call->span.start;
        mask.op = op_of(call);
    } else {
        const PyNode *root = root_of_chain(call);
        mask.kind = MASK_CHAINED;
        mask.offset = function->mark;
        mask.op = is_op_info(root) ? op_of(root) : NULL;
    }
    if (!mask.op) {
        pass_over(walk, mask.line, "a skip or xfail whose op is not written out");
        return;
    }
    g_array_append_val(walk->scan->masks, mask);
    if (is_listed)
        g_ptr_array_add(walk->scan->ops, (char *)mask.op);
}

static void add_tolerances(const TableWalk *walk, const PyNode *call, const PyNode *table,
                           const PyNode *guard)
{
    if (table->kind != PY_DICT || !op_of(call)) {
        pass_over(walk, table->line, "a tolerance that is not written out");
        return;
    }
    for (guint i = 0; i < table->items->len; i++) {
        const PyNode *item = py_item(table, i);
        Mask mask = {
            .kind = MASK_TOLERANCE,
            .op = op_of(call),
            .node = item,
            .holder = call,
            .guard = guard,
            .offset = item->span.start,
            .line = item->line,
        };
        if (item->kind == PY_PAIR)
            g_array_append_val(walk->scan->masks, mask);
        else
            pass_over(walk, item->line, "a tolerance that is not written out");
    }
}

static void add_op_info(const TableWalk *walk, const PyNode *call, const PyNode *guard)
{
    const guint most_positions = 3; /* the name, the function and its input wrangler */
    if (op_of(call))
        g_ptr_array_add(walk->scan->ops, (char *)op_of(call));
    if (op_of(call) && !guard)
        g_array_append_vals(walk->scan->infos, &(OpInfoCall){.op = op_of(call), .call = call}, 1);
    for (guint i = 1; i < call->items->len; i++) {
        const PyNode *argument = py_item(call, i);
        if (py_is(argument, PY_KEYWORD, "tolerance"))
            add_tolerances(walk, call, py_item(argument, 0), guard);
        else if ((py_is(argument, PY_KEYWORD, "nondeterministic") &&
                  !py_is(py_item(argument, 0), PY_NAME, "False")) ||
                 py_is(argument, PY_KEYWORD, "compare_shape_only_for_output"))
            pass_over(walk, argument->line,
                      py_printf(walk->scan->tree, "%s leaves values unchecked", argument->text));
        else if (py_is(argument, PY_KEYWORD, "skips_or_fails") || argument->kind == PY_UNARY ||
                 (argument->kind != PY_KEYWORD && i > most_positions))
            pass_over(walk, argument->line, "an argument of " OP_INFO " that may mask tests");
    }
}

/* The older form has its ops as the keys of tables. */
static void add_table(const TableWalk *walk, const char *name, const PyNode *table)
{
    if (g_str_has_suffix(name, "_TARGET_DTYPE"))
        pass_over(walk, table->line, "a table of the dtypes to test");
    for (guint i = 0; strstr(name, "FUNCTION_MAPPING") && i < table->items->len; i++) {
        const PyNode *pair = py_item(table, i);
        if (pair->kind == PY_PAIR && py_item(pair, 0)->kind == PY_STRING)
            g_ptr_array_add(walk->scan->ops, (char *)py_item(pair, 0)->text);
    }
}

static bool hides_masks(const PyTree *tree, const PyNode *node)
{
    g_autofree char *source = py_unparsed_source(tree, node);
    return source && g_regex_match_simple("\\b(?:skip|xfail|" OP_INFO ")\\s*\\(", source, G_REGEX_RAW, 0);
}

static bool is_unknown_method(const PyNode *node)
{
    return node->kind == PY_CALL && py_item(node, 0)->kind == PY_ATTRIBUTE &&
           is_op_info(root_of_chain(py_item(py_item(node, 0), 0)));
}

static bool is_guard(const PyNode *node)
{
    return node->kind == PY_IF || node->kind == PY_COMPOUND || node->kind == PY_FUNCTION ||
           node->kind == PY_CONDITIONAL || node->kind == PY_LAMBDA || py_is(node, PY_BINARY, "and") ||
           py_is(node, PY_BINARY, "or");
}

static void visit(const TableWalk *walk, const PyNode *node, const PyNode *holder, const PyNode *guard)
{
    if (py_is(node, PY_CLASS, OP_INFO) || !g_hash_table_add(walk->seen, (void *)node))
        return;
    for (guint i = 0; i < node->items->len; i++)
        visit(walk, py_item(node, i), node, is_guard(node) ? node : guard);
    if (is_op_info(node))
        add_op_info(walk, node, guard);
    else if (is_mask_call(node))
        add_mask_call(walk, node, holder, guard);
    else if (node->kind == PY_ASSIGN && node->items->len == 2 && py_item(node, 1)->kind == PY_DICT)
        add_table(walk, py_item(node, 0)->text, py_item(node, 1));
    else if (is_unknown_method(node))
        pass_over(walk, py_item(node, 0)->mark_line, "a method of " OP_INFO " that may mask tests");
    else if (node->kind == PY_CALL && g_str_has_prefix(py_callee(node), "Decorate"))
        pass_over(walk, node->line, "a decorator that may mask tests");
    else if (hides_masks(walk->scan->tree, node))
        pass_over(walk, node->line, "code that makes ops, skips or xfails");
}

OpTable *onnxscript_scan(const char *path, const char *text, Registry *registry, GError **error)
{
    PyTree *tree = python_parse(path, text, error);
    if (!tree)
        return NULL;
    OpTable *scan = g_new(OpTable, 1);
    *scan = (OpTable){
        .tree = tree,
        .ops = g_ptr_array_new(),
        .infos = g_array_new(FALSE, FALSE, sizeof(OpInfoCall)),
        .masks = g_array_new(FALSE, FALSE, sizeof(Mask)),
    };
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    TableWalk walk = {.scan = scan, .path = path, .registry = registry, .seen = seen};
    visit(&walk, tree->root, tree->root, NULL);
    return scan;
}

void op_table_free(OpTable *scan)
{
    python_free(scan->tree);
    g_ptr_array_unref(scan->ops);
    g_array_unref(scan->infos);
    g_array_unref(scan->masks);
    g_free(scan);
}
