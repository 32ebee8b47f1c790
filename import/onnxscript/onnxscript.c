#include "import/onnxscript/onnxscript.h"

#include "base/text.h"
#include "import/common/account.h"
#include "import/common/formula.h"
#include "import/common/torch_condition.h"
#include "import/common/torch_idioms.h"
#include "import/onnxscript/add.h"
#include "import/onnxscript/edit.h"
#include "import/onnxscript/matcher.h"
#include "import/onnxscript/scan.h"
#include "import/syntax/python_comments.h"

typedef struct {
    const OpTable *scan;
    const FacetRules *rules;
    const Mask *mask;
    Entry *entry;
    Condition *when;
} MaskDraft;

typedef struct {
    const char *op, *variant;
} OpAndVariant;

/* The facets that the tests of this variant get. Where its name starts with that of a longer op, they are
 * that op's, and an entry that kept to the list's own words would miss them. */
static OpAndVariant split_as_tests_do(const MaskDraft *draft, const char *variant)
{
    const char *whole = onnxscript_spell(draft->scan->tree, draft->mask->op, variant);
    size_t length = facet_rules_op_length(draft->rules, whole);
    OpAndVariant split = {.op = py_printf(draft->scan->tree, "%.*s", (int)length, whole),
                          .variant = whole + length};
    if (*split.variant == '_')
        split.variant++;
    return split;
}

static void match(MaskDraft *draft, const char *key, const char *value)
{
    const Clause *clause = selector_clause(draft->entry->match, key);
    if (!clause || clause_accepts(clause, value) != TRUTH_TRUE)
        selector_add(draft->entry->match, key, PATTERN_EXACT, value, NULL);
}

static void require(MaskDraft *draft, Condition *condition)
{
    draft->when = formula_and(draft->when, condition);
}

static void require_unknown(MaskDraft *draft, const PyNode *node)
{
    require(draft, formula_unknown(draft->scan->tree, node));
}

static Condition *equals(const char *key, const char *value)
{
    return condition_compare(key, RELATION_EQUAL, value);
}

static Condition *equals_quoted(const char *key, const char *value)
{
    return condition_with_quotes(equals(key, value), QUOTES_DOUBLE);
}

/* NULL if the argument is left out, or is not written out, which makes the entry unknown. */
static const char *take_text(MaskDraft *draft, const char *keyword)
{
    const PyNode *argument = mask_argument(draft->mask, keyword);
    if (!argument)
        return NULL;
    if (argument->kind == PY_STRING)
        return argument->text;
    require_unknown(draft, argument);
    return NULL;
}

static void match_every_variant(MaskDraft *draft)
{
    const char *op = split_as_tests_do(draft, "").op;
    g_autoptr(Condition) strays = formula_false();
    match(draft, "op", op);
    for (guint i = 0; i < draft->scan->masks->len; i++) {
        const Mask *other = &g_array_index(draft->scan->masks, Mask, i);
        if (!g_str_equal(other->op, draft->mask->op))
            continue;
        const PyNode *variant = mask_argument(other, "variant_name");
        if (!variant || variant->kind != PY_STRING)
            continue;
        OpAndVariant split = split_as_tests_do(draft, variant->text);
        if (g_str_equal(split.op, op))
            continue;
        match(draft, "op", split.op);
        Condition *stray =
            condition_and(equals_quoted("op", split.op), equals_quoted("variant", split.variant));
        strays = formula_or(strays, stray);
    }
    if (!formula_is_false(strays))
        require(draft, condition_or(equals_quoted("op", op), g_steal_pointer(&strays)));
}

/* `node` is one dtype, or a choice of two. NULL if it is neither. */
static Condition *read_dtype(PyTree *tree, const PyNode *node)
{
    if (node->kind != PY_CONDITIONAL)
        return torch_dtype_of(node) ? equals("dtype", torch_dtype_of(node)) : NULL;
    const char *first = torch_dtype_of(py_item(node, 0));
    const char *second = torch_dtype_of(py_item(node, 2));
    if (!first || !second)
        return NULL;
    return formula_choose(torch_condition_of(tree, py_item(node, 1)), equals("dtype", first),
                          equals("dtype", second));
}

static Condition *read_dtypes(PyTree *tree, const PyNode *dtypes)
{
    const guint most_dtypes = 100;
    if (!py_is_display(dtypes) || dtypes->items->len > most_dtypes)
        return NULL;
    g_autoptr(Condition) any = formula_false();
    for (guint i = 0; i < dtypes->items->len; i++) {
        Condition *one = read_dtype(tree, py_item(dtypes, i));
        if (!one)
            return NULL;
        any = formula_or(any, one);
    }
    return g_steal_pointer(&any);
}

static bool has_choice(const PyNode *dtypes)
{
    for (guint i = 0; i < dtypes->items->len; i++)
        if (py_item(dtypes, i)->kind == PY_CONDITIONAL)
            return true;
    return false;
}

static void add_dtype(const Condition *leaf, void *draft)
{
    if (g_strcmp0(leaf->key, "dtype") == 0)
        match(draft, "dtype", leaf->value);
}

static void match_dtypes(MaskDraft *draft, const PyNode *dtypes)
{
    g_autoptr(Condition) any = read_dtypes(draft->scan->tree, dtypes);
    if (!any) {
        require_unknown(draft, dtypes);
        return;
    }
    condition_visit_leaves(any, add_dtype, draft);
    if (has_choice(dtypes) || dtypes->items->len == 0)
        require(draft, g_steal_pointer(&any));
}

static void match_one_variant(MaskDraft *draft)
{
    const char *variant = take_text(draft, "variant_name");
    if (variant || !mask_argument(draft->mask, "variant_name")) {
        OpAndVariant split = split_as_tests_do(draft, text_or(variant, ""));
        match(draft, "op", split.op);
        match(draft, "variant", split.variant);
    } else {
        match_every_variant(draft);
    }
}

static void match_class_and_device(MaskDraft *draft)
{
    const char *device = take_text(draft, "device_type");
    const char *class_name = take_text(draft, "test_class_name");
    if (device)
        match(draft, "device", device);
    if (text_is_empty(class_name))
        return;
    /* PyTorch makes a class for each device, such as TestOutputCPU. */
    g_autofree char *escaped = g_regex_escape_string(class_name, -1);
    selector_add(draft->entry->match, "suite", PATTERN_REGEX,
                 py_printf(draft->scan->tree, "\\b%s[A-Z]*$", escaped), NULL);
}

/* For a matcher the device is that of args[0], and the CPU if that is not a tensor. */
static void require_sample_device(MaskDraft *draft)
{
    const char *device = take_text(draft, "device_type");
    if (!device)
        return;
    if (g_str_equal(device, "cpu")) {
        Condition *has_no_tensor =
            condition_or(equals("args.len", "0"), condition_not(equals("args.0.type", "tensor")));
        require(draft, condition_or(equals("device", "cpu"), has_no_tensor));
    } else {
        require(draft, equals_quoted("device", device));
        require(draft, condition_compare("args.len", RELATION_GREATER, "0"));
        require(draft, equals("args.0.type", "tensor"));
    }
}

static bool is_known_argument(const Mask *mask, guint index)
{
    static const char *const keywords[] = {"op_name",    "variant_name",    "reason",
                                           "dtypes",     "device_type",     "matcher",
                                           "enabled_if", "test_class_name", NULL};
    const PyNode *argument = py_item(mask->node, index);
    if (argument->kind == PY_KEYWORD)
        return g_strv_contains(keywords, argument->text);
    guint most_positions = mask->kind == MASK_LISTED ? 2 : 1;
    return argument->kind != PY_UNARY && index <= most_positions;
}

static char *reason_of(const PyTree *tree, const Mask *mask)
{
    const PyNode *reason = mask_argument(mask, "reason");
    if (reason && reason->kind != PY_STRING)
        return py_source(tree, reason);
    return g_strdup(text_or(reason ? reason->text : NULL, "no reason given"));
}

static void fill_from_call(MaskDraft *draft)
{
    PyTree *tree = draft->scan->tree;
    const Mask *mask = draft->mask;
    const PyNode *matcher = mask_argument(mask, "matcher");
    const PyNode *dtypes = mask_argument(mask, "dtypes");
    const PyNode *enabled_if = py_argument(mask->node, "enabled_if", -1);
    draft->entry->expect = g_str_equal(py_callee(mask->node), "skip") ? EXPECT_SKIP : EXPECT_XFAIL;
    draft->entry->notes.reason = reason_of(tree, mask);
    bool is_all_known = true;
    for (guint i = 1; i < mask->node->items->len; i++) {
        if (!is_known_argument(mask, i)) {
            require_unknown(draft, py_item(mask->node, i));
            is_all_known = false;
        }
    }
    if (matcher || !is_all_known)
        match_every_variant(draft);
    else
        match_one_variant(draft);
    if (dtypes)
        match_dtypes(draft, dtypes);
    if (matcher)
        require_sample_device(draft);
    else
        match_class_and_device(draft);
    if (enabled_if)
        require(draft, torch_condition_of(tree, enabled_if));
    if (matcher)
        require(draft, onnxscript_matcher(tree, matcher));
}

static bool read_number(const PyNode *node, double *number)
{
    char *end;
    double value = g_ascii_strtod(node->text, &end);
    if (node->kind != PY_NUMBER || *end)
        return false;
    *number = value;
    return true;
}

static void fill_from_tolerance(MaskDraft *draft)
{
    const PyNode *key = py_item(draft->mask->node, 0), *pair = py_item(draft->mask->node, 1);
    g_autofree char *source = py_source(draft->scan->tree, pair);
    draft->entry->notes.reason = g_strdup_printf("loosened tolerance %s", source);
    match_every_variant(draft);
    if (torch_dtype_of(key))
        match(draft, "dtype", torch_dtype_of(key));
    else
        require_unknown(draft, key);
    if ((pair->kind != PY_TUPLE && pair->kind != PY_LIST) || pair->items->len != 2 ||
        !read_number(py_item(pair, 0), &draft->entry->relax.rtol) ||
        !read_number(py_item(pair, 1), &draft->entry->relax.atol))
        require_unknown(draft, pair);
}

static bool add_entry(const Include *include, const OpTable *scan, const Mask *mask, Registry *registry,
                      GError **error)
{
    g_autoptr(Entry) entry = entry_new(EXPECT_RELAX, include->path, mask->line);
    MaskDraft draft = {
        .scan = scan, .rules = registry->rules, .mask = mask, .entry = entry, .when = formula_true()};
    entry->source.offset = mask->offset;
    python_comments_add(&entry->notes.comments, scan->tree->source,
                        (Span){mask->offset, mask->node->span.end});
    if (mask->kind == MASK_TOLERANCE)
        fill_from_tolerance(&draft);
    else
        fill_from_call(&draft);
    if (mask->guard) {
        require(&draft, condition_unknown("the code around it"));
        /* These words are the same whatever the code is, so they cannot make it a duplicate. */
        entry->source.group = g_intern_string(py_printf(scan->tree, "guarded at %zu", mask->offset));
    }
    if (formula_is_true(draft.when))
        g_clear_pointer(&draft.when, condition_free);
    if (!import_set_when(entry, draft.when, error))
        return fail_in(error, include->path, mask->line);
    return import_add_entry(include, registry, g_steal_pointer(&entry), error);
}

static bool load(const Include *include, const char *text, Registry *registry, GError **error)
{
    g_autoptr(OpTable) scan = onnxscript_scan(include->path, text, registry, error);
    if (!scan)
        return false;
    if (!scan->ops->len)
        return fail_at(error, include->path, 1, "expected a table of TorchLibOpInfo(\"op\", ...)");
    for (guint i = 0; i < scan->ops->len; i++)
        facet_rules_add_op(registry->rules, onnxscript_spell(scan->tree, scan->ops->pdata[i], ""));
    for (guint i = 0; i < scan->masks->len; i++)
        if (!add_entry(include, scan, &g_array_index(scan->masks, Mask, i), registry, error))
            return false;
    return true;
}

const ListFormat format_onnxscript = {
    .name = "onnxscript",
    .load = load,
    .edit = onnxscript_edit,
    .add = onnxscript_add,
    .can_say = onnxscript_can_say,
    .usual_path = "(^|/)torch_lib/ops_test_data\\.py$",
    .preset = "opinfo",
    .needs_preset = true,
};
