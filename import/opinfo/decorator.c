#include "import/opinfo/decorator.h"

const PyNode *decoration_argument(const Decoration *decoration, const char *keyword)
{
    static const char *const positions[] = {"decorators", "cls_name", "test_name"};
    if (!is_decorate_info(decoration->node))
        return NULL;
    int position = -1;
    for (int i = 0; i < (int)G_N_ELEMENTS(positions); i++)
        if (g_str_equal(keyword, positions[i]))
            position = i;
    const PyNode *argument = py_argument(decoration->node, keyword, position);
    return py_is(argument, PY_NAME, "None") ? NULL : argument;
}

static bool is_no_mask(const char *name)
{
    return g_regex_match_simple("^(skip\\w*IfNo[A-Z]\\w*|only[A-Z]\\w*|with_tf32_off|disablecuDNN)$", name,
                                G_REGEX_RAW, 0);
}

static DecoratorEffect kind_of(const PyNode *node)
{
    const char *name = py_callee(node);
    bool has_argument = node->kind == PY_CALL && node->items->len > 1;
    if (g_str_equal(name, "skip"))
        return DECORATOR_SKIP;
    if (g_str_equal(name, "expectedFailure"))
        return DECORATOR_XFAIL;
    if (has_argument && g_str_equal(name, "skipIf"))
        return DECORATOR_SKIP_IF;
    if (has_argument && (g_str_equal(name, "toleranceOverride") || g_str_equal(name, "precisionOverride")))
        return DECORATOR_TOLERANCE;
    if (is_no_mask(name))
        return DECORATOR_NO_MASK;
    /* Not `skips` or `skip_list`, which may be lists from another file. */
    if (g_str_has_prefix(name, "skip") && g_ascii_isupper(name[strlen("skip")]))
        return DECORATOR_OWN_SKIP;
    if (g_str_has_prefix(name, "xfailIf") || g_str_has_prefix(name, "expectedFailure"))
        return DECORATOR_OWN_XFAIL;
    return DECORATOR_UNKNOWN;
}

Decorator decorator_of(const Decoration *decoration)
{
    const PyNode *node = decoration_argument(decoration, "decorators");
    if (!node)
        node = decoration->node;
    else if (py_is_display(node) && node->items->len == 1)
        node = py_item(node, 0);
    return (Decorator){.kind = kind_of(node), .node = node};
}

const char *decorator_reason(Decorator decorator)
{
    const PyNode *reason = py_argument(decorator.node, "reason", decorator.kind == DECORATOR_SKIP ? 0 : 1);
    if (!reason || reason->kind != PY_STRING)
        return NULL;
    bool says_nothing = g_regex_match_simple("^(skip(ped|ping)?)?\\W*$", reason->text, G_REGEX_CASELESS, 0);
    return says_nothing ? NULL : reason->text;
}

const PyNode *decorator_tolerances(Decorator decorator)
{
    const PyNode *argument = py_argument(decorator.node, "d", 0);
    return argument ? argument : decorator.node;
}

static void loosen(double *tolerance, const PyNode *number)
{
    if (!number || number->kind != PY_NUMBER)
        return;
    char *end;
    double value = g_ascii_strtod(number->text, &end);
    if (!*end && value < G_MAXDOUBLE)
        *tolerance = MAX(*tolerance, value);
}

Relaxation decorator_relaxation(Decorator decorator)
{
    Relaxation relaxation = RELAXATION_NONE;
    const PyNode *tolerances = decorator_tolerances(decorator);
    for (guint i = 0; i < tolerances->items->len; i++) {
        if (py_item(tolerances, i)->kind != PY_PAIR)
            continue;
        const PyNode *value = py_item(py_item(tolerances, i), 1);
        loosen(&relaxation.atol, value);
        loosen(&relaxation.atol, py_argument(value, "atol", 0));
        loosen(&relaxation.rtol, py_argument(value, "rtol", 1));
    }
    return relaxation;
}
