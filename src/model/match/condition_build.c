#include "model/match/condition_syntax.h"
#include "model/match/dtype.h"

Condition *condition_new(ConditionKind kind)
{
    Condition *condition = g_new0(Condition, 1);
    condition->kind = kind;
    if (kind == CONDITION_AND || kind == CONDITION_OR || kind == CONDITION_NOT)
        condition->operands = g_ptr_array_new_with_free_func((GDestroyNotify)condition_free);
    return condition;
}

void condition_free(Condition *condition)
{
    if (!condition)
        return;
    g_clear_pointer(&condition->operands, g_ptr_array_unref);
    pattern_free(condition->regex);
    g_free(condition->value);
    g_free(condition->spelling.value);
    g_free(condition);
}

Condition *condition_copy(const Condition *condition)
{
    if (!condition)
        return NULL;
    Condition *copy = condition_new(condition->kind);
    copy->key = condition->key;
    copy->relation = condition->relation;
    copy->value = g_strdup(condition->value);
    copy->spelling = condition->spelling;
    copy->spelling.value = g_strdup(condition->spelling.value);
    if (condition->regex)
        copy->regex = pattern_copy(condition->regex);
    for (guint i = 0; condition->operands && i < condition->operands->len; i++)
        g_ptr_array_add(copy->operands, condition_copy(condition_operand(condition, i)));
    return copy;
}

bool condition_equal(const Condition *a, const Condition *b)
{
    if (a == b)
        return true;
    if (!a || !b || a->kind != b->kind)
        return false;
    if (!a->operands)
        return a->key == b->key && a->relation == b->relation && g_strcmp0(a->value, b->value) == 0;
    if (a->operands->len != b->operands->len)
        return false;
    for (guint i = 0; i < a->operands->len; i++)
        if (!condition_equal(condition_operand(a, i), condition_operand(b, i)))
            return false;
    return true;
}

static bool can_name(const char *key)
{
    return facet_key_is_valid(key) && !condition_is_keyword(key);
}

/* The value as a subject would have it. */
static char *normalise_value(const char *key, const char *value)
{
    if (g_str_equal(key, "test"))
        return test_id_parse(value);
    return g_strdup(dtype_is_facet(key) ? dtype_unify(value) : value);
}

/* Takes a leaf that the parser would refuse, and keeps its text. */
static Condition *make_unknown(Condition *leaf)
{
    g_autofree char *text = condition_print(leaf);
    condition_free(leaf);
    return condition_unknown(text);
}

Condition *condition_compare(const char *key, Relation relation, const char *value)
{
    if (relation == RELATION_NOT_EQUAL)
        return condition_not(condition_compare(key, RELATION_EQUAL, value));
    Condition *comparison = condition_new(CONDITION_COMPARE);
    comparison->key = g_intern_string(key);
    comparison->relation = relation;
    comparison->value = normalise_value(key, value);
    if (!g_str_equal(comparison->value, value))
        comparison->spelling.value = g_strdup(value);
    if (!can_name(key) || (relation_is_order(relation) && !version_has_order(key, value)))
        return make_unknown(comparison);
    return comparison;
}

Condition *condition_among(const char *key, const char *const *values)
{
    Condition *list = condition_new(CONDITION_OR);
    list->spelling.is_list = true;
    for (const char *const *value = values; *value; value++)
        g_ptr_array_add(list->operands, condition_compare(key, RELATION_EQUAL, *value));
    if (can_name(key))
        return list;
    list->spelling.is_list = false;
    return make_unknown(list);
}

Condition *condition_search(const char *key, const char *regex, GError **error)
{
    Pattern *pattern = pattern_new(PATTERN_REGEX, regex, error);
    if (!pattern)
        return NULL;
    Condition *search = condition_new(CONDITION_SEARCH);
    search->key = g_intern_string(key);
    search->value = g_strdup(regex);
    search->regex = pattern;
    search->spelling.quotes = QUOTES_DOUBLE;
    return can_name(key) ? search : make_unknown(search);
}

Condition *condition_defined(const char *key)
{
    Condition *defined = condition_new(CONDITION_DEFINED);
    defined->key = g_intern_string(key);
    return can_name(key) ? defined : make_unknown(defined);
}

Condition *condition_unknown(const char *text)
{
    Condition *unknown = condition_new(CONDITION_OPAQUE);
    unknown->value = g_strdup(text);
    unknown->spelling.quotes = QUOTES_DOUBLE;
    return unknown;
}

static bool is_open_chain(const Condition *condition, ConditionKind kind)
{
    return condition->kind == kind && !condition->spelling.has_parentheses && !condition->spelling.is_list;
}

/* `a and b` joined with `c` is one chain of three, as the parser makes of its text. */
static Condition *join(ConditionKind kind, Condition *left, Condition *right)
{
    Condition *chain = left;
    if (!is_open_chain(left, kind)) {
        chain = condition_new(kind);
        g_ptr_array_add(chain->operands, left);
    }
    if (is_open_chain(right, kind)) {
        g_ptr_array_extend_and_steal(chain->operands, g_steal_pointer(&right->operands));
        condition_free(right);
    } else {
        g_ptr_array_add(chain->operands, right);
    }
    return chain;
}

Condition *condition_and(Condition *left, Condition *right)
{
    if (!left)
        return right;
    if (!right)
        return left;
    return join(CONDITION_AND, left, right);
}

Condition *condition_or(Condition *left, Condition *right)
{
    return join(CONDITION_OR, left, right);
}

Condition *condition_not(Condition *operand)
{
    Condition *negation = condition_new(CONDITION_NOT);
    g_ptr_array_add(negation->operands, operand);
    return negation;
}

Condition *condition_with_quotes(Condition *condition, Quotes quotes)
{
    condition->spelling.quotes = quotes;
    for (guint i = 0; condition->operands && i < condition->operands->len; i++)
        condition_with_quotes(condition->operands->pdata[i], quotes);
    return condition;
}
