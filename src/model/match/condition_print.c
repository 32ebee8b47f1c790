#include "model/match/condition_syntax.h"

/* From the loosest to the tightest. */
typedef enum { PRECEDENCE_OR, PRECEDENCE_AND, PRECEDENCE_UNARY } Precedence;

static void append_condition(GString *out, const Condition *condition, Precedence needed);

static void append_quoted(GString *out, const char *text, char quote)
{
    g_string_append_c(out, quote);
    for (const char *at = text; *at; at++) {
        if (*at == quote)
            g_string_append_c(out, quote);
        g_string_append_c(out, *at);
    }
    g_string_append_c(out, quote);
}

char *condition_quote(const char *text)
{
    GString *out = g_string_new(NULL);
    append_quoted(out, text, '"');
    return g_string_free(out, FALSE);
}

static bool needs_quotes(const char *value)
{
    if (!*value || value[condition_word_length(value)] || condition_is_keyword(value))
        return true;
    for (const char *at = value; *at; at++)
        if (g_ascii_iscntrl(*at))
            return true;
    return false;
}

static void append_value(GString *out, const Condition *leaf)
{
    const char *value = leaf->spelling.value ? leaf->spelling.value : leaf->value;
    if (leaf->spelling.quotes == QUOTES_SINGLE)
        append_quoted(out, value, '\'');
    else if (leaf->spelling.quotes == QUOTES_DOUBLE || needs_quotes(value))
        append_quoted(out, value, '"');
    else
        g_string_append(out, value);
}

static void append_key_and_sign(GString *out, const char *key, const char *sign)
{
    g_string_append(out, key);
    g_string_append_c(out, ' ');
    g_string_append(out, sign);
    g_string_append_c(out, ' ');
}

static void append_comparison(GString *out, const Condition *leaf, const char *sign)
{
    append_key_and_sign(out, leaf->key, sign);
    append_value(out, leaf);
}

static void append_list(GString *out, const Condition *list, const char *sign)
{
    append_key_and_sign(out, condition_operand(list, 0)->key, sign);
    g_string_append_c(out, '[');
    for (guint i = 0; i < list->operands->len; i++) {
        if (i > 0)
            g_string_append(out, ", ");
        append_value(out, condition_operand(list, i));
    }
    g_string_append_c(out, ']');
}

static void append_chain(GString *out, const Condition *chain, const char *separator, Precedence needed)
{
    for (guint i = 0; i < chain->operands->len; i++) {
        if (i > 0)
            g_string_append(out, separator);
        append_condition(out, condition_operand(chain, i), needed);
    }
}

static void append_negation(GString *out, const Condition *negation)
{
    const Condition *operand = condition_operand(negation, 0);
    bool may_fuse = !negation->spelling.has_leading_not && !operand->spelling.has_parentheses;
    if (may_fuse && operand->spelling.is_list) {
        append_list(out, operand, "not in");
    } else if (may_fuse && operand->kind == CONDITION_COMPARE && operand->relation == RELATION_EQUAL) {
        append_comparison(out, operand, "!=");
    } else {
        g_string_append(out, "not ");
        append_condition(out, operand, PRECEDENCE_UNARY);
    }
}

static void append_without_parentheses(GString *out, const Condition *condition)
{
    switch (condition->kind) {
    case CONDITION_AND: append_chain(out, condition, " and ", PRECEDENCE_UNARY); break;
    case CONDITION_OR:
        if (condition->spelling.is_list)
            append_list(out, condition, "in");
        else
            append_chain(out, condition, " or ", PRECEDENCE_AND);
        break;
    case CONDITION_NOT: append_negation(out, condition); break;
    case CONDITION_COMPARE: append_comparison(out, condition, relation_symbols[condition->relation]); break;
    case CONDITION_SEARCH: append_comparison(out, condition, "=~"); break;
    case CONDITION_DEFINED: g_string_append_printf(out, "defined(%s)", condition->key); break;
    case CONDITION_OPAQUE:
        g_string_append(out, "unknown(");
        append_value(out, condition);
        g_string_append_c(out, ')');
        break;
    }
}

static Precedence precedence_of(const Condition *condition)
{
    if (condition->kind == CONDITION_OR && !condition->spelling.is_list)
        return PRECEDENCE_OR;
    return condition->kind == CONDITION_AND ? PRECEDENCE_AND : PRECEDENCE_UNARY;
}

static void append_condition(GString *out, const Condition *condition, Precedence needed)
{
    bool has_parentheses = condition->spelling.has_parentheses || precedence_of(condition) < needed;
    if (has_parentheses)
        g_string_append_c(out, '(');
    append_without_parentheses(out, condition);
    if (has_parentheses)
        g_string_append_c(out, ')');
}

char *condition_print(const Condition *condition)
{
    GString *out = g_string_new(NULL);
    append_condition(out, condition, PRECEDENCE_OR);
    return g_string_free(out, FALSE);
}
