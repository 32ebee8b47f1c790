/* onnxscript's ops_test_data.py: skips, xfails and tolerances on a table of ops. */
#include "import/onnxscript/onnxscript.h"

#include "base/text.h"

typedef struct {
    const Scan *scan;
    const FacetRules *rules;
    const Mask *mask;
    Entry *entry;
    Formula when;
} Draft;

typedef struct {
    const char *op, *variant;
} Split;

/* As PyTorch puts it in a test's name. */
static const char *spell(PyTree *tree, const char *op, const char *variant)
{
    g_autofree char *whole = g_strconcat(op, *variant ? "_" : "", variant, NULL);
    return formula_text(tree, "%s", g_strdelimit(whole, ".", '_'));
}

/* The facets that the tests of this variant get. Where its name starts with that of a longer op, they are
 * that op's, and an entry that kept to the list's own words would miss them. */
static Split split_as_tests_do(const Draft *draft, const char *variant)
{
    const char *whole = spell(draft->scan->tree, draft->mask->op, variant);
    size_t length = facet_rules_op_length(draft->rules, whole);
    return (Split){formula_text(draft->scan->tree, "%.*s", (int)length, whole),
                   whole + length + (whole[length] == '_')};
}

static void match(Draft *draft, const char *key, const char *value)
{
    const Clause *clause = selector_clause(draft->entry->match, key);
    if (!clause || clause_accepts(clause, value) != TRUTH_TRUE)
        selector_add(draft->entry->match, key, PATTERN_EXACT, value, NULL);
}

static void require(Draft *draft, Formula condition)
{
    draft->when = formula_and(draft->scan->tree, draft->when, condition);
}

/* NULL if the argument is left out, or is not written out, which makes the entry unknown. */
static const char *take_text(Draft *draft, const char *keyword)
{
    const PyNode *argument = mask_argument(draft->mask, keyword);
    if (argument && argument->kind != PY_STRING)
        require(draft, formula_unknown(draft->scan->tree, argument));
    return argument && argument->kind == PY_STRING ? argument->text : NULL;
}

static void match_every_variant(Draft *draft)
{
    PyTree *tree = draft->scan->tree;
    const char *op = split_as_tests_do(draft, "").op;
    Formula strays = formula_constant(false);
    match(draft, "op", op);
    for (guint i = 0; i < draft->scan->masks->len; i++) {
        const Mask *other = &g_array_index(draft->scan->masks, Mask, i);
        const PyNode *variant =
            g_str_equal(other->op, draft->mask->op) ? mask_argument(other, "variant_name") : NULL;
        Split split =
            variant && variant->kind == PY_STRING ? split_as_tests_do(draft, variant->text) : (Split){op};
        if (g_str_equal(split.op, op))
            continue;
        match(draft, "op", split.op);
        strays =
            formula_or(tree, strays,
                       formula_and(tree, formula_leaf(tree, "op == %s", formula_quote(tree, split.op)),
                                   formula_leaf(tree, "variant == %s", formula_quote(tree, split.variant))));
    }
    if (strays.kind != FORMULA_FALSE)
        require(draft, formula_or(tree, formula_leaf(tree, "op == %s", formula_quote(tree, op)), strays));
}

/* `node` is one dtype, or a choice of two. Returns whether it could be read. */
static bool read_dtype(PyTree *tree, const PyNode *node, Formula *any)
{
    bool is_choice = node->kind == PY_CONDITIONAL;
    const char *first = onnxscript_dtype(is_choice ? py_item(node, 0) : node);
    const char *second = is_choice ? onnxscript_dtype(py_item(node, 2)) : first;
    if (!first || !second)
        return false;
    Formula condition = is_choice ? onnxscript_enabled_if(tree, py_item(node, 1)) : formula_constant(true);
    *any = formula_or(tree, *any,
                      formula_choose(tree, condition, formula_leaf(tree, "dtype == %s", first),
                                     formula_leaf(tree, "dtype == %s", second)));
    return true;
}

static void add_dtype(const Condition *leaf, void *draft)
{
    if (g_strcmp0(leaf->key, "dtype") == 0)
        match(draft, "dtype", leaf->value);
}

static void match_dtypes(Draft *draft, const PyNode *dtypes)
{
    const guint most_dtypes = 100;
    bool is_read = (dtypes->kind == PY_TUPLE || dtypes->kind == PY_LIST || dtypes->kind == PY_SET) &&
                   dtypes->items->len <= most_dtypes;
    bool has_choice = false;
    Formula any = formula_constant(false);
    for (guint i = 0; is_read && i < dtypes->items->len; i++) {
        is_read = read_dtype(draft->scan->tree, py_item(dtypes, i), &any);
        has_choice |= py_item(dtypes, i)->kind == PY_CONDITIONAL;
    }
    g_autoptr(Condition) parsed = is_read ? condition_parse(any.text, NULL) : NULL;
    if (parsed)
        condition_visit_leaves(parsed, add_dtype, draft);
    if (!parsed || has_choice || !dtypes->items->len)
        require(draft, parsed ? any : formula_unknown(draft->scan->tree, dtypes));
}

static void match_one_variant(Draft *draft)
{
    const char *variant = take_text(draft, "variant_name");
    if (variant || !mask_argument(draft->mask, "variant_name")) {
        Split split = split_as_tests_do(draft, text_or(variant, ""));
        match(draft, "op", split.op);
        match(draft, "variant", split.variant);
    } else {
        match_every_variant(draft);
    }
}

static void match_class_and_device(Draft *draft)
{
    const char *device = take_text(draft, "device_type"), *class_name = take_text(draft, "test_class_name");
    if (device)
        match(draft, "device", device);
    if (text_is_empty(class_name))
        return;
    /* PyTorch makes a class for each device, such as TestOutputCPU. */
    g_autofree char *escaped = g_regex_escape_string(class_name, -1);
    selector_add(draft->entry->match, "suite", PATTERN_REGEX,
                 formula_text(draft->scan->tree, "\\b%s[A-Z]*$", escaped), NULL);
}

/* For a matcher the device is that of args[0], and the CPU if that is not a tensor. */
static void require_sample_device(Draft *draft)
{
    PyTree *tree = draft->scan->tree;
    const char *device = take_text(draft, "device_type");
    if (device)
        require(draft,
                g_str_equal(device, "cpu")
                    ? (Formula){FORMULA_OR, "device == cpu or args.len == 0 or args.0.type != tensor"}
                    : (Formula){FORMULA_AND,
                                formula_text(tree, "device == %s and args.len > 0 and args.0.type == tensor",
                                             formula_quote(tree, device))});
}

static bool is_known_argument(const Mask *mask, guint index)
{
    static const char *const keywords[] = {"op_name",    "variant_name",    "reason",
                                           "dtypes",     "device_type",     "matcher",
                                           "enabled_if", "test_class_name", NULL};
    const PyNode *argument = py_item(mask->node, index);
    if (argument->kind == PY_KEYWORD)
        return g_strv_contains(keywords, argument->text);
    return argument->kind != PY_UNARY && index <= (mask->kind == MASK_LISTED ? 2 : 1);
}

static void fill_from_call(Draft *draft)
{
    PyTree *tree = draft->scan->tree;
    const Mask *mask = draft->mask;
    const PyNode *matcher = mask_argument(mask, "matcher"), *dtypes = mask_argument(mask, "dtypes");
    const PyNode *reason = mask_argument(mask, "reason"),
                 *enabled_if = py_argument(mask->node, "enabled_if", -1);
    draft->entry->expect = g_str_equal(py_callee(mask->node), "skip") ? EXPECT_SKIP : EXPECT_XFAIL;
    draft->entry->notes.reason = reason && reason->kind != PY_STRING
                                     ? py_source(tree, reason)
                                     : g_strdup(text_or(reason ? reason->text : NULL, "no reason given"));
    bool is_all_known = true;
    for (guint i = 1; i < mask->node->items->len; i++) {
        if (!is_known_argument(mask, i)) {
            require(draft, formula_unknown(tree, py_item(mask->node, i)));
            is_all_known = false;
        }
    }
    (matcher || !is_all_known ? match_every_variant : match_one_variant)(draft);
    if (dtypes)
        match_dtypes(draft, dtypes);
    (matcher ? require_sample_device : match_class_and_device)(draft);
    if (enabled_if)
        require(draft, onnxscript_enabled_if(tree, enabled_if));
    if (matcher)
        require(draft, onnxscript_matcher(tree, matcher));
}

static bool read_number(const PyNode *node, double *number)
{
    char *end;
    double value = g_ascii_strtod(node->text, &end);
    if (node->kind == PY_NUMBER && !*end)
        *number = value;
    return node->kind == PY_NUMBER && !*end;
}

static void fill_from_tolerance(Draft *draft)
{
    const PyNode *key = py_item(draft->mask->node, 0), *pair = py_item(draft->mask->node, 1);
    g_autofree char *source = py_source(draft->scan->tree, pair);
    draft->entry->notes.reason = g_strdup_printf("loosened tolerance %s", source);
    match_every_variant(draft);
    if (onnxscript_dtype(key))
        match(draft, "dtype", onnxscript_dtype(key));
    else
        require(draft, formula_unknown(draft->scan->tree, key));
    if ((pair->kind != PY_TUPLE && pair->kind != PY_LIST) || pair->items->len != 2 ||
        !read_number(py_item(pair, 0), &draft->entry->relax.rtol) ||
        !read_number(py_item(pair, 1), &draft->entry->relax.atol))
        require(draft, formula_unknown(draft->scan->tree, pair));
}

static bool add_entry(const Include *include, const Scan *scan, const Mask *mask, Registry *registry,
                      GError **error)
{
    g_autoptr(Entry) entry = entry_new(EXPECT_RELAX, include->path, mask->line);
    Draft draft = {scan, registry->rules, mask, entry, formula_constant(true)};
    entry->source.offset = mask->offset;
    (mask->kind == MASK_TOLERANCE ? fill_from_tolerance : fill_from_call)(&draft);
    if (mask->guard)
        require(&draft, (Formula){FORMULA_LEAF, "unknown(\"the code around it\")"});
    if (draft.when.kind != FORMULA_TRUE && !entry_set_when(entry, draft.when.text, error))
        return fail_in(error, include->path, mask->line);
    return import_add_entry(include, registry, g_steal_pointer(&entry), error);
}

static bool load(const Include *include, const char *text, Registry *registry, GError **error)
{
    g_autoptr(Scan) scan = onnxscript_scan(include->path, text, registry, error);
    if (!scan)
        return false;
    if (!scan->ops->len)
        return fail_at(error, include->path, 1, "expected a table of TorchLibOpInfo(\"op\", ...)");
    for (guint i = 0; i < scan->ops->len; i++)
        facet_rules_add_op(registry->rules, spell(scan->tree, scan->ops->pdata[i], ""));
    for (guint i = 0; i < scan->masks->len; i++)
        if (!add_entry(include, scan, &g_array_index(scan->masks, Mask, i), registry, error))
            return false;
    return true;
}

const Format format_onnxscript = {
    .name = "onnxscript",
    .load = load,
    .edit = onnxscript_edit,
    .can_say = onnxscript_can_say,
    .usual_path = "(^|/)torch_lib/ops_test_data\\.py$",
    .preset = "opinfo",
    .needs_preset = true,
};
