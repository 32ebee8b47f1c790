#include "import/torch_mlir/guard.h"

#include "model/match/condition.h"

/* Each assignment under an `if` can double a condition. */
enum { LONGEST_GUARD = 20000 };

static const char *intern_taken(char *text)
{
    g_autofree char *owned = text;
    return g_intern_string(owned);
}

Guard guard_unknown(const char *text)
{
    g_autofree char *quoted = condition_quote(text);
    return (Guard){intern_taken(g_strdup_printf("unknown(%s)", quoted)),
                   intern_taken(g_strdup_printf("not unknown(%s)", quoted))};
}

Guard guard_among(const char *key, const GPtrArray *values)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < values->len; i++) {
        g_autofree char *value = condition_quote(values->pdata[i]);
        g_string_append_printf(list, "%s%s", i ? ", " : "", value);
    }
    return (Guard){intern_taken(g_strdup_printf("%s in [%s]", key, list->str)),
                   intern_taken(g_strdup_printf("%s not in [%s]", key, list->str))};
}

static char *conjunct(const char *text)
{
    return strstr(text, " or ") ? g_strdup_printf("(%s)", text) : g_strdup(text);
}

Guard guard_and(Guard a, Guard b)
{
    if (guard_is_always(a) || guard_is_never(b) || a.holds == b.holds)
        return b;
    if (guard_is_always(b) || guard_is_never(a))
        return a;
    if (a.holds == b.fails)
        return GUARD_NEVER;
    if (strlen(a.holds) + strlen(b.holds) > LONGEST_GUARD)
        return guard_unknown("a condition that is too long");
    g_autofree char *left = conjunct(a.holds), *right = conjunct(b.holds);
    return (Guard){intern_taken(g_strconcat(left, " and ", right, NULL)),
                   intern_taken(g_strconcat(a.fails, " or ", b.fails, NULL))};
}

Guard guard_choose(Guard condition, Guard a, Guard b)
{
    if (a.holds == b.holds)
        return a;
    if (guard_is_always(a))
        return guard_or(condition, b);
    if (guard_is_always(b))
        return guard_or(guard_not(condition), a);
    return guard_or(guard_and(condition, a), guard_and(guard_not(condition), b));
}

static bool is_torch_version(const PyNode *node)
{
    return node->kind == PY_CALL && node->items->len == 1 &&
           g_str_equal(py_callee(node), "torch_version_for_comparison");
}

/* The text in version.parse("2.5.0.dev"), or NULL. */
static const char *parsed_version(const PyNode *node)
{
    if (node->kind != PY_CALL || node->items->len != 2 || py_item(node, 1)->kind != PY_STRING ||
        !(g_str_equal(py_callee(node), "parse") || g_str_equal(py_callee(node), "Version")))
        return NULL;
    const char *version = py_item(node, 1)->text;
    int order;
    return version_compare("torch", version, version, &order) ? version : NULL;
}

static bool translate_comparison(const PyNode *node, Guard *guard)
{
    static const struct {
        const char *symbol, *mirrored, *negated;
    } relations[] = {{"<", ">", ">="},  {"<=", ">=", ">"},  {">", "<", "<="},
                     {">=", "<=", "<"}, {"==", "==", "!="}, {"!=", "!=", "=="}};
    bool is_mirrored = is_torch_version(py_item(node, 1));
    const char *version = parsed_version(py_item(node, !is_mirrored));
    if (!version || !is_torch_version(py_item(node, is_mirrored)))
        return false;
    bool is_plain = !version[strspn(version, G_CSET_DIGITS G_CSET_a_2_z ".")];
    g_autofree char *limit = is_plain ? g_strdup(version) : condition_quote(version);
    for (size_t i = 0; i < G_N_ELEMENTS(relations); i++) {
        if (g_str_equal(node->text, is_mirrored ? relations[i].mirrored : relations[i].symbol)) {
            *guard = (Guard){intern_taken(g_strdup_printf("torch %s %s", relations[i].symbol, limit)),
                             intern_taken(g_strdup_printf("torch %s %s", relations[i].negated, limit))};
            return true;
        }
    }
    return false;
}

Guard guard_translate(const PyTree *tree, const PyNode *condition)
{
    if (py_is(condition, PY_UNARY, "not"))
        return guard_not(guard_translate(tree, py_item(condition, 0)));
    if (py_is(condition, PY_BINARY, "and") || py_is(condition, PY_BINARY, "or")) {
        Guard a = guard_translate(tree, py_item(condition, 0)),
              b = guard_translate(tree, py_item(condition, 1));
        return g_str_equal(condition->text, "and") ? guard_and(a, b) : guard_or(a, b);
    }
    Guard guard;
    if (condition->kind == PY_BINARY && translate_comparison(condition, &guard))
        return guard;
    g_autofree char *source = py_source(tree, condition);
    return guard_unknown(source);
}
