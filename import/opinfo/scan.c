#include "import/opinfo/scan.h"

#include "base/text.h"

typedef struct {
    OpScan *scan;
    GHashTable *decorations; /* by node */
    GHashTable *seen_names;  /* the PY_NAME nodes that were followed */
    GPtrArray *followed;     /* those names, or their calls, in order */
} OpScanner;

/* The search for what one op, or a few that one call makes, get. */
typedef struct {
    OpScanner *scanner;
    const GPtrArray *ops; /* NULL if they are not known */
    GArray *pending;      /* of FlowValue */
    GHashTable *visited;
} DecoratorSearch;

bool is_decorate_info(const PyNode *node)
{
    return node->kind == PY_CALL && g_str_equal(py_callee(node), "DecorateInfo");
}

bool is_op_info(const PyNode *node)
{
    static const char *const classes[] = {
        "OpInfo",           "UnaryUfuncInfo", "BinaryUfuncInfo", "ReductionOpInfo",
        "SpectralFuncInfo", "ShapeFuncInfo",  "ForeachFuncInfo", NULL};
    return node->kind == PY_CALL &&
           (g_strv_contains(classes, py_callee(node)) || g_str_has_suffix(py_callee(node), "PythonRefInfo"));
}

bool is_decorators_keyword(const PyNode *node)
{
    return py_is(node, PY_KEYWORD, "skips") || py_is(node, PY_KEYWORD, "decorators");
}

static void decoration_free(void *data)
{
    Decoration *decoration = data;
    g_ptr_array_unref(decoration->ops);
    g_ptr_array_unref(decoration->sure_ops);
    g_free(decoration);
}

static Decoration *decoration_at(const OpScanner *scanner, const PyNode *node)
{
    Decoration *decoration = g_hash_table_lookup(scanner->decorations, node);
    if (decoration)
        return decoration;
    decoration = g_new(Decoration, 1);
    *decoration = (Decoration){
        .node = node,
        .ops = g_ptr_array_new_with_free_func(g_free),
        .sure_ops = g_ptr_array_new_with_free_func(g_free),
    };
    g_hash_table_insert(scanner->decorations, (PyNode *)node, decoration);
    g_ptr_array_add(scanner->scan->decorations, decoration);
    return decoration;
}

static void give_to_ops(const DecoratorSearch *search, FlowValue value)
{
    Decoration *decoration = decoration_at(search->scanner, value.node);
    decoration->has_unknown_op |= !search->ops;
    for (guint i = 0; search->ops && i < search->ops->len; i++) {
        texts_add_once(decoration->ops, g_strdup(search->ops->pdata[i]));
        if (!value.is_guarded)
            texts_add_once(decoration->sure_ops, g_strdup(search->ops->pdata[i]));
    }
}

static void add_item(const DecoratorSearch *search, FlowValue value, guint index)
{
    value.node = py_item(value.node, index);
    g_array_append_val(search->pending, value);
}

static void follow_name(const DecoratorSearch *search, FlowValue value)
{
    const OpScanner *scanner = search->scanner;
    char *way = g_strdup_printf("%p %p %d", (void *)value.node, (void *)value.caller, value.is_guarded);
    if (!g_hash_table_add(search->visited, way))
        return;
    guint count = search->pending->len;
    if (!flow_find_origins(scanner->scan->flow, value, search->pending))
        give_to_ops(search, value);
    const PyNode *name = value.node->kind == PY_CALL ? py_item(value.node, 0) : value.node;
    if (search->pending->len > count && g_hash_table_add(scanner->seen_names, (PyNode *)name))
        g_ptr_array_add(scanner->followed, (PyNode *)value.node);
}

static bool is_conversion(const PyNode *node)
{
    return node->kind == PY_CALL && node->items->len == 2 &&
           (py_is(py_item(node, 0), PY_NAME, "tuple") || py_is(py_item(node, 0), PY_NAME, "list"));
}

static void search_value(const DecoratorSearch *search, FlowValue value)
{
    const PyNode *node = value.node;
    if (py_is_display(node) || py_is(node, PY_BINARY, "+") || py_is(node, PY_UNARY, "*")) {
        for (guint i = 0; i < node->items->len; i++)
            add_item(search, value, i);
    } else if (is_conversion(node)) {
        add_item(search, value, 1);
    } else if (node->kind == PY_COMPREHENSION) {
        add_item(search, value, 0);
    } else if (node->kind == PY_CONDITIONAL) {
        value.is_guarded = true;
        add_item(search, value, 0);
        add_item(search, value, 2);
    } else if (is_decorate_info(node)) {
        give_to_ops(search, value);
    } else if (!py_is(node, PY_NAME, "None")) {
        follow_name(search, value);
    }
}

static void search_decorators(OpScanner *scanner, FlowValue start, const GPtrArray *ops)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(FlowValue));
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    DecoratorSearch search = {.scanner = scanner, .ops = ops, .pending = pending, .visited = visited};
    g_array_append_val(pending, start);
    for (guint i = 0; i < pending->len; i++)
        if (g_array_index(pending, FlowValue, i).node)
            search_value(&search, g_array_index(pending, FlowValue, i));
}

/* A reference inherits the variant of its torch op, though not its skips or decorators. */
static const PyNode *variant_of(const PyNode *call)
{
    const PyNode *own = py_argument(call, "variant_test_name", -1);
    return own ? own : py_argument(call, "torch_opinfo_variant_name", -1);
}

static bool may_hide_keywords(const PyNode *argument)
{
    return py_is(argument, PY_UNARY, "**") || argument->kind == PY_OTHER;
}

/* NULL if they are not known. */
static GPtrArray *name_ops(const Flow *flow, const PyNode *call, const PyNode *caller)
{
    FlowValue name = {.node = py_argument(call, "name", 0), .caller = caller};
    FlowValue variant = {.node = variant_of(call), .caller = caller};
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) variants = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 1; i < call->items->len; i++)
        if (!variant.node && may_hide_keywords(py_item(call, i)))
            return NULL;
    if (!name.node || !flow_find_texts(flow, name, names))
        return NULL;
    if (!variant.node)
        g_ptr_array_add(variants, g_strdup(""));
    else if (!flow_find_texts(flow, variant, variants))
        return NULL;
    const char *prefix = g_str_equal(py_callee(call), "ForeachFuncInfo") ? "_foreach_" : "";
    GPtrArray *ops = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++) {
        for (guint j = 0; j < variants->len; j++) {
            const char *ending = variants->pdata[j];
            char *whole = g_strconcat(prefix, names->pdata[i], *ending ? "." : "", ending, NULL);
            g_ptr_array_add(ops, g_strdelimit(whole, ".", '_'));
        }
    }
    return ops;
}

static void scan_op(OpScanner *scanner, const PyNode *call, const PyNode *caller, const GPtrArray *ops)
{
    for (guint i = 0; ops && i < ops->len; i++) {
        bool is_new = !g_tree_lookup_extended(scanner->scan->ops, ops->pdata[i], NULL, NULL);
        bool is_sole = is_new && ops->len == 1 && !caller;
        g_tree_insert(scanner->scan->ops, g_strdup(ops->pdata[i]), is_sole ? (PyNode *)call : NULL);
    }
    for (guint i = 1; i < call->items->len; i++)
        if (is_decorators_keyword(py_item(call, i)))
            search_decorators(scanner, (FlowValue){.node = py_item(py_item(call, i), 0), .caller = caller},
                              ops);
}

/* In a function, it makes an op for each call of that. */
static void scan_op_info(OpScanner *scanner, const PyNode *call)
{
    const Flow *flow = scanner->scan->flow;
    const PyNode *function = flow_function_of(flow, call);
    g_autoptr(GPtrArray) callers = g_ptr_array_new();
    if (!function || !flow_find_callers(flow, function, callers))
        g_ptr_array_add(callers, NULL);
    for (guint i = 0; i < callers->len; i++) {
        g_autoptr(GPtrArray) ops = name_ops(flow, call, callers->pdata[i]);
        scan_op(scanner, call, callers->pdata[i], ops);
    }
}

/* What is also read somewhere that was not followed may reach any op from there. */
static void scan_other_reads(OpScanner *scanner)
{
    g_autoptr(GPtrArray) leaking = g_ptr_array_new();
    for (guint i = 0; i < scanner->followed->len; i++) {
        const PyNode *node = scanner->followed->pdata[i];
        const PyNode *name = node->kind == PY_CALL ? py_item(node, 0) : node;
        if (flow_is_read_elsewhere(scanner->scan->flow, name, scanner->seen_names))
            g_ptr_array_add(leaking, (PyNode *)node);
    }
    for (guint i = 0; i < leaking->len; i++)
        search_decorators(scanner, (FlowValue){.node = leaking->pdata[i]}, NULL);
}

static int compare_places(const void *a, const void *b)
{
    size_t first = (*(Decoration *const *)a)->node->span.start;
    size_t second = (*(Decoration *const *)b)->node->span.start;
    return (first > second) - (first < second);
}

OpScan *op_scan_new(const char *path, const char *text, GError **error)
{
    PyTree *tree = python_parse_deeply(path, text, error);
    if (!tree)
        return NULL;
    OpScan *scan = g_new(OpScan, 1);
    *scan = (OpScan){
        .tree = tree,
        .flow = flow_new(tree),
        .ops = text_tree_new(NULL),
        .decorations = g_ptr_array_new_with_free_func(decoration_free),
    };
    g_autoptr(GHashTable) decorations = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen_names = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) followed = g_ptr_array_new();
    OpScanner scanner = {
        .scan = scan, .decorations = decorations, .seen_names = seen_names, .followed = followed};
    const GPtrArray *calls = scan->flow->calls;
    for (guint i = 0; i < calls->len; i++)
        if (is_op_info(calls->pdata[i]))
            scan_op_info(&scanner, calls->pdata[i]);
    scan_other_reads(&scanner);
    for (guint i = 0; i < calls->len; i++) {
        if (!is_decorate_info(calls->pdata[i]))
            continue;
        Decoration *decoration = decoration_at(&scanner, calls->pdata[i]);
        decoration->has_unknown_op |= decoration->ops->len == 0;
    }
    g_ptr_array_sort(scan->decorations, compare_places);
    return scan;
}

void op_scan_free(OpScan *scan)
{
    g_ptr_array_unref(scan->decorations);
    g_tree_unref(scan->ops);
    flow_free(scan->flow);
    python_free(scan->tree);
    g_free(scan);
}
