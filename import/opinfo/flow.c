#include "import/opinfo/flow.h"

#include "base/text.h"
#include "import/syntax/python_strings.h"

enum { MOST_TEXT_STEPS = 1000 };

/* A name in one scope: a function, a comprehension, or NULL for the module. */
typedef struct {
    const char *name;
    const PyNode *scope;
} ScopedName;

static void index_add(GHashTable *index, const PyNode *node)
{
    GPtrArray *nodes = g_hash_table_lookup(index, node->text);
    if (!nodes) {
        nodes = g_ptr_array_new();
        g_hash_table_insert(index, (char *)node->text, nodes);
    }
    g_ptr_array_add(nodes, (PyNode *)node);
}

static const GPtrArray *index_get(GHashTable *index, const char *name)
{
    static const GPtrArray none;
    const GPtrArray *nodes = g_hash_table_lookup(index, name);
    return nodes ? nodes : &none;
}

static bool binds_item(const PyNode *node, guint index, bool is_bound)
{
    if (node->kind == PY_ASSIGN)
        return index == 0;
    if (node->kind == PY_FUNCTION)
        return index == 1;
    return is_bound && node->kind != PY_ATTRIBUTE && node->kind != PY_SUBSCRIPT;
}

static void index_node(Flow *flow, const PyNode *node, bool is_bound)
{
    if (node->kind == PY_IMPORT)
        return;
    if (node->kind == PY_NAME)
        index_add(is_bound ? flow->definitions : flow->reads, node);
    else if (node->kind == PY_FUNCTION || node->kind == PY_COMPREHENSION)
        index_add(flow->definitions, node);
    else if (node->kind == PY_CALL)
        g_ptr_array_add(flow->calls, (PyNode *)node);
    else if (node->kind == PY_OTHER || node->kind == PY_COMPOUND)
        g_ptr_array_add(flow->unparsed, (PyNode *)node);
    for (guint i = 0; i < node->items->len; i++) {
        if (g_hash_table_insert(flow->parents, py_item(node, i), (PyNode *)node))
            index_node(flow, py_item(node, i), binds_item(node, i, is_bound));
    }
}

Flow *flow_new(const PyTree *tree)
{
    Flow *flow = g_new(Flow, 1);
    *flow = (Flow){
        .tree = tree,
        .calls = g_ptr_array_new(),
        .unparsed = g_ptr_array_new(),
        .parents = g_hash_table_new(NULL, NULL),
        .definitions =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
        .reads = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
    };
    index_node(flow, tree->root, false);
    return flow;
}

void flow_free(Flow *flow)
{
    g_ptr_array_unref(flow->calls);
    g_ptr_array_unref(flow->unparsed);
    g_hash_table_unref(flow->parents);
    g_hash_table_unref(flow->definitions);
    g_hash_table_unref(flow->reads);
    g_free(flow);
}

const PyNode *flow_parent(const Flow *flow, const PyNode *node)
{
    return g_hash_table_lookup(flow->parents, node);
}

static const PyNode *scope_around(const Flow *flow, const PyNode *node)
{
    node = flow_parent(flow, node);
    while (node && node->kind != PY_FUNCTION && node->kind != PY_COMPREHENSION)
        node = flow_parent(flow, node);
    return node;
}

const PyNode *flow_function_of(const Flow *flow, const PyNode *node)
{
    node = scope_around(flow, node);
    while (node && node->kind != PY_FUNCTION)
        node = scope_around(flow, node);
    return node;
}

static bool is_defined_in(const Flow *flow, const PyNode *definition, const PyNode *scope)
{
    if (definition->kind == PY_COMPREHENSION)
        return definition == scope;
    return scope_around(flow, definition) == scope;
}

static bool is_defined(const Flow *flow, ScopedName variable)
{
    const GPtrArray *definitions = index_get(flow->definitions, variable.name);
    for (guint i = 0; i < definitions->len; i++)
        if (is_defined_in(flow, definitions->pdata[i], variable.scope))
            return true;
    return false;
}

static ScopedName variable_at(const Flow *flow, const PyNode *place, const char *name)
{
    ScopedName variable = {.name = name, .scope = scope_around(flow, place)};
    while (variable.scope && !is_defined(flow, variable))
        variable.scope = scope_around(flow, variable.scope);
    return variable;
}

static bool mentions(const Flow *flow, const PyNode *unparsed, ScopedName variable)
{
    g_autofree char *source = py_unparsed_source(flow->tree, unparsed);
    for (const char *at = source; at && *at; at += MAX(python_word_length(at), 1)) {
        if (python_word_length(at) == strlen(variable.name) && g_str_has_prefix(at, variable.name))
            return variable_at(flow, unparsed, variable.name).scope == variable.scope;
    }
    return false;
}

/* A function's own heading is no mention of its parameters. */
static bool is_mentioned_in(const Flow *flow, ScopedName variable, PyKind kind)
{
    for (guint i = 0; i < flow->unparsed->len; i++) {
        const PyNode *node = flow->unparsed->pdata[i];
        if (node->kind == kind && flow_parent(flow, node) != variable.scope && mentions(flow, node, variable))
            return true;
    }
    return false;
}

static bool is_mentioned(const Flow *flow, ScopedName variable)
{
    return is_mentioned_in(flow, variable, PY_OTHER) || is_mentioned_in(flow, variable, PY_COMPOUND);
}

static GPtrArray *find_reads(const Flow *flow, ScopedName variable)
{
    const GPtrArray *all = index_get(flow->reads, variable.name);
    GPtrArray *reads = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (variable_at(flow, all->pdata[i], variable.name).scope == variable.scope)
            g_ptr_array_add(reads, all->pdata[i]);
    return reads;
}

bool flow_is_read_elsewhere(const Flow *flow, const PyNode *name, GHashTable *seen)
{
    ScopedName variable = variable_at(flow, name, name->text);
    g_autoptr(GPtrArray) reads = find_reads(flow, variable);
    for (guint i = 0; i < reads->len; i++)
        if (!g_hash_table_contains(seen, reads->pdata[i]))
            return true;
    return is_mentioned(flow, variable);
}

bool flow_find_callers(const Flow *flow, const PyNode *function, GPtrArray *calls)
{
    ScopedName variable = variable_at(flow, function, function->text);
    g_autoptr(GPtrArray) reads = find_reads(flow, variable);
    bool is_complete = reads->len > 0 && !is_mentioned(flow, variable);
    for (guint i = 0; i < reads->len; i++) {
        const PyNode *parent = flow_parent(flow, reads->pdata[i]);
        if (parent->kind == PY_CALL && py_item(parent, 0) == reads->pdata[i])
            g_ptr_array_add(calls, (PyNode *)parent);
        else
            is_complete = false;
    }
    return is_complete;
}

/* Adds the value of an assignment or a `return`. */
static void add_origin(const Flow *flow, const PyNode *holder, FlowValue from, GArray *origins)
{
    from.node = py_item(holder, holder->items->len - 1);
    for (const PyNode *at = holder; at && at->kind != PY_FUNCTION; at = flow_parent(flow, at))
        from.is_guarded |= at->kind == PY_IF || at->kind == PY_COMPOUND;
    g_array_append_val(origins, from);
}

static bool has_unpacking(const PyNode *call)
{
    for (guint i = 1; i < call->items->len; i++)
        if (py_is(py_item(call, i), PY_UNARY, "*") || py_is(py_item(call, i), PY_UNARY, "**"))
            return true;
    return false;
}

/* -1 if it takes only a keyword. */
static int position_of(const PyNode *heading, const PyNode *parameter)
{
    for (guint i = 0; !g_str_equal(py_item(heading, i)->text, "*"); i++)
        if (py_item(heading, i) == parameter)
            return (int)i;
    return -1;
}

static bool add_arguments(const Flow *flow, const PyNode *parameter, FlowValue from, GArray *origins)
{
    const PyNode *heading = flow_parent(flow, parameter);
    const PyNode *function = flow_parent(flow, heading);
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    bool is_complete = true;
    if (from.caller && g_str_equal(py_callee(from.caller), function->text))
        g_ptr_array_add(calls, (PyNode *)from.caller);
    else
        is_complete = flow_find_callers(flow, function, calls);
    for (guint i = 0; i < calls->len; i++) {
        FlowValue argument = {
            .node = py_argument(calls->pdata[i], parameter->text, position_of(heading, parameter)),
            .is_guarded = from.is_guarded};
        g_array_append_val(origins, argument);
        is_complete &= !has_unpacking(calls->pdata[i]);
    }
    return is_complete;
}

static bool add_iterated(const PyNode *comprehension, FlowValue from, GArray *origins)
{
    const PyNode *iterable = py_item(comprehension, 1);
    if (!py_is_display(iterable))
        return false;
    for (guint i = 0; i < iterable->items->len; i++) {
        from.node = py_item(iterable, i);
        g_array_append_val(origins, from);
    }
    return true;
}

static bool add_defined(const Flow *flow, const PyNode *definition, FlowValue from, GArray *origins)
{
    if (definition->kind == PY_COMPREHENSION)
        return add_iterated(definition, from, origins);
    if (definition->kind != PY_NAME)
        return false;
    const PyNode *parent = flow_parent(flow, definition);
    if (parent->kind == PY_ASSIGN) {
        add_origin(flow, parent, from, origins);
        return true;
    }
    bool is_parameter = flow_parent(flow, parent)->kind == PY_FUNCTION;
    return is_parameter && add_arguments(flow, definition, from, origins);
}

static void add_returned(const Flow *flow, const PyNode *block, FlowValue from, GArray *origins)
{
    for (guint i = 0; i < block->items->len; i++) {
        const PyNode *node = py_item(block, i);
        if (node->kind == PY_RETURN)
            add_origin(flow, node, from, origins);
        else if (node->kind == PY_BLOCK || node->kind == PY_IF || node->kind == PY_COMPOUND)
            add_returned(flow, node, from, origins);
    }
}

static bool add_result(const Flow *flow, const PyNode *definition, FlowValue call, GArray *origins)
{
    if (definition->kind != PY_FUNCTION)
        return false;
    guint count = origins->len;
    call.caller = call.node;
    add_returned(flow, py_item(definition, 2), call, origins);
    return origins->len > count;
}

static bool find_origins(const Flow *flow, FlowValue value, const char *name, GArray *origins)
{
    ScopedName variable = variable_at(flow, value.node, name);
    if (!is_defined(flow, variable))
        return false;
    const GPtrArray *definitions = index_get(flow->definitions, name);
    /* A loop or a `with` may bind it too. */
    bool is_complete = !is_mentioned_in(flow, variable, PY_COMPOUND);
    for (guint i = 0; i < definitions->len; i++) {
        const PyNode *definition = definitions->pdata[i];
        if (!is_defined_in(flow, definition, variable.scope))
            continue;
        if (value.node->kind == PY_CALL)
            is_complete &= add_result(flow, definition, value, origins);
        else
            is_complete &= add_defined(flow, definition, value, origins);
    }
    return is_complete;
}

bool flow_find_origins(const Flow *flow, FlowValue value, GArray *origins)
{
    const PyNode *name = value.node->kind == PY_CALL ? py_item(value.node, 0) : value.node;
    return name->kind == PY_NAME && find_origins(flow, value, name->text, origins);
}

typedef struct {
    const Flow *flow;
    GPtrArray *texts;
    guint steps;
} TextSearch;

static bool find_texts(TextSearch *search, FlowValue value, const char *before, const char *after);

/* After `s = "a"` and `s += "b"`, it has neither text. */
static bool find_named_texts(TextSearch *search, FlowValue value, const char *name, const char *before,
                             const char *after)
{
    g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(FlowValue));
    if (!find_origins(search->flow, value, name, origins))
        return false;
    for (guint i = 0; i < origins->len; i++) {
        FlowValue origin = g_array_index(origins, FlowValue, i);
        if (!origin.node || py_is(flow_parent(search->flow, origin.node), PY_ASSIGN, "+="))
            return false;
        if (!find_texts(search, origin, before, after))
            return false;
    }
    return true;
}

static bool find_texts(TextSearch *search, FlowValue value, const char *before, const char *after)
{
    const PyNode *node = value.node;
    if (++search->steps > MOST_TEXT_STEPS)
        return false;
    bool is_count = node->kind == PY_NUMBER && !node->text[strspn(node->text, G_CSET_DIGITS)];
    if (node->kind == PY_STRING || is_count) {
        texts_add_once(search->texts, g_strconcat(before, node->text, after, NULL));
        return true;
    }
    if (node->kind == PY_NAME)
        return find_named_texts(search, value, node->text, before, after);
    if (node->kind != PY_OTHER)
        return false;
    g_autofree char *source = py_source(search->flow->tree, node);
    g_auto(GStrv) parts =
        g_regex_split_simple("^f['\"]([\\w.]*)\\{(\\w+)\\}([\\w.]*)['\"]$", source, G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 3)
        return false;
    g_autofree char *start = g_strconcat(before, parts[1], NULL);
    g_autofree char *end = g_strconcat(text_or(parts[3], ""), after, NULL);
    return find_named_texts(search, value, parts[2], start, end);
}

bool flow_find_texts(const Flow *flow, FlowValue value, GPtrArray *texts)
{
    TextSearch search = {.flow = flow, .texts = texts};
    return find_texts(&search, value, "", "");
}
