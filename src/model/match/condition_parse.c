#include "model/match/condition_syntax.h"
#include "model/match/test_forms.h"

enum { MOST_DEPTH = 64 };

typedef struct {
    const char *text;
    const char *at;
    int depth;
    GError **error;
} ConditionParser;

static Condition *parse_or(ConditionParser *parser);
static Condition *parse_unary(ConditionParser *parser);

static void skip_space(ConditionParser *parser)
{
    while (g_ascii_isspace(*parser->at))
        parser->at++;
}

/* Sets the error, and returns NULL. */
static void *expected(ConditionParser *parser, const char *what)
{
    skip_space(parser);
    if (*parser->at)
        error_set(parser->error, "bad condition '%s': expected %s at '%s'", parser->text, what, parser->at);
    else
        error_set(parser->error, "bad condition '%s': expected %s at the end", parser->text, what);
    return NULL;
}

static bool take_symbol(ConditionParser *parser, const char *symbol)
{
    skip_space(parser);
    if (!g_str_has_prefix(parser->at, symbol))
        return false;
    parser->at += strlen(symbol);
    return true;
}

static bool take_keyword(ConditionParser *parser, const char *keyword)
{
    skip_space(parser);
    return condition_word_length(parser->at) == strlen(keyword) && take_symbol(parser, keyword);
}

static char *take_word(ConditionParser *parser, const char *what)
{
    skip_space(parser);
    g_autofree char *word = g_strndup(parser->at, condition_word_length(parser->at));
    if (!*word || condition_is_keyword(word))
        return expected(parser, what);
    parser->at += strlen(word);
    return g_steal_pointer(&word);
}

static Quotes peek_quotes(ConditionParser *parser)
{
    skip_space(parser);
    switch (*parser->at) {
    case '"': return QUOTES_DOUBLE;
    case '\'': return QUOTES_SINGLE;
    default: return QUOTES_IF_NEEDED;
    }
}

/* Inside quotes only the quote itself is special, and is written twice, so regexes need no escaping. */
static char *take_value(ConditionParser *parser)
{
    if (peek_quotes(parser) == QUOTES_IF_NEEDED)
        return take_word(parser, "a value");
    char quote = *parser->at;
    g_autoptr(GString) value = g_string_new(NULL);
    for (parser->at++; *parser->at; parser->at++) {
        if (*parser->at == quote) {
            parser->at++;
            if (*parser->at != quote)
                return g_string_free(g_steal_pointer(&value), FALSE);
        }
        g_string_append_c(value, *parser->at);
    }
    return expected(parser, "a closing quote");
}

static char *take_key(ConditionParser *parser)
{
    const char *start = parser->at;
    g_autofree char *key = take_word(parser, "a facet");
    if (key && !facet_key_is_valid(key)) {
        parser->at = start;
        return expected(parser, "a facet");
    }
    if (key && test_form_is_key(key)) {
        parser->at = start;
        return expected(parser, "a facet other than a form of the test's name, which is for 'match'");
    }
    return g_steal_pointer(&key);
}

/* Takes `inner`, which is NULL after an error. */
static Condition *close_parenthesis(ConditionParser *parser, Condition *inner)
{
    if (!inner || take_symbol(parser, ")"))
        return inner;
    condition_free(inner);
    return expected(parser, "')'");
}

static Condition *parse_comparison(ConditionParser *parser, const char *key, Relation relation)
{
    Quotes quotes = peek_quotes(parser);
    g_autofree char *value = take_value(parser);
    if (!value)
        return NULL;
    if (relation_is_order(relation) && !version_has_order(key, value)) {
        error_set(parser->error, "bad condition '%s': '%s' is not a number or a version", parser->text,
                  value);
        return NULL;
    }
    return condition_with_quotes(condition_compare(key, relation, value), quotes);
}

static Condition *parse_list(ConditionParser *parser, const char *key)
{
    if (!take_symbol(parser, "["))
        return expected(parser, "'['");
    g_autoptr(Condition) list = condition_new(CONDITION_OR);
    list->spelling.is_list = true;
    do {
        Condition *equal = parse_comparison(parser, key, RELATION_EQUAL);
        if (!equal)
            return NULL;
        g_ptr_array_add(list->operands, equal);
    } while (take_symbol(parser, ","));
    if (!take_symbol(parser, "]"))
        return expected(parser, "',' or ']'");
    return g_steal_pointer(&list);
}

static Condition *parse_not_in(ConditionParser *parser, const char *key)
{
    if (!take_keyword(parser, "in"))
        return expected(parser, "'in'");
    Condition *list = parse_list(parser, key);
    return list ? condition_not(list) : NULL;
}

static Condition *parse_search(ConditionParser *parser, const char *key)
{
    Quotes quotes = peek_quotes(parser);
    g_autofree char *regex = take_value(parser);
    if (!regex)
        return NULL;
    Condition *search = condition_search(key, regex, parser->error);
    return search ? condition_with_quotes(search, quotes) : NULL;
}

static Condition *parse_defined(ConditionParser *parser)
{
    g_autofree char *key = take_key(parser);
    return key ? close_parenthesis(parser, condition_defined(key)) : NULL;
}

static Condition *parse_unknown(ConditionParser *parser)
{
    Quotes quotes = peek_quotes(parser);
    g_autofree char *text = take_value(parser);
    if (!text)
        return NULL;
    return close_parenthesis(parser, condition_with_quotes(condition_unknown(text), quotes));
}

static Condition *parse_leaf(ConditionParser *parser)
{
    if (take_symbol(parser, "defined("))
        return parse_defined(parser);
    if (take_symbol(parser, "unknown("))
        return parse_unknown(parser);
    g_autofree char *key = take_key(parser);
    if (!key)
        return NULL;
    if (take_keyword(parser, "not"))
        return parse_not_in(parser, key);
    if (take_keyword(parser, "in"))
        return parse_list(parser, key);
    if (take_symbol(parser, "=~"))
        return parse_search(parser, key);
    Relation relation;
    if (relation_parse(&parser->at, &relation))
        return parse_comparison(parser, key, relation);
    return expected(parser, "==, !=, <, <=, >, >=, =~ or 'in'");
}

static Condition *parse_group(ConditionParser *parser)
{
    Condition *group = close_parenthesis(parser, parse_or(parser));
    if (group)
        group->spelling.has_parentheses = true;
    return group;
}

static Condition *parse_negation(ConditionParser *parser)
{
    Condition *operand = parse_unary(parser);
    if (!operand)
        return NULL;
    Condition *negation = condition_not(operand);
    negation->spelling.has_leading_not = true;
    return negation;
}

static Condition *parse_unary(ConditionParser *parser)
{
    if (parser->depth == MOST_DEPTH) {
        error_set(parser->error, "bad condition: it nests deeper than the limit of %d", MOST_DEPTH);
        return NULL;
    }
    parser->depth++;
    Condition *condition;
    if (take_keyword(parser, "not"))
        condition = parse_negation(parser);
    else if (take_symbol(parser, "("))
        condition = parse_group(parser);
    else
        condition = parse_leaf(parser);
    parser->depth--;
    return condition;
}

static Condition *parse_and(ConditionParser *parser)
{
    g_autoptr(Condition) all = NULL;
    do {
        Condition *operand = parse_unary(parser);
        if (!operand)
            return NULL;
        all = condition_and(all, operand);
    } while (take_keyword(parser, "and"));
    return g_steal_pointer(&all);
}

static Condition *parse_or(ConditionParser *parser)
{
    g_autoptr(Condition) any = parse_and(parser);
    while (any && take_keyword(parser, "or")) {
        Condition *operand = parse_and(parser);
        if (!operand)
            return NULL;
        any = condition_or(any, operand);
    }
    return g_steal_pointer(&any);
}

Condition *condition_parse(const char *text, GError **error)
{
    ConditionParser parser = {.text = text, .at = text, .error = error};
    g_autoptr(Condition) condition = parse_or(&parser);
    if (condition && *parser.at)
        return expected(&parser, "'and' or 'or'");
    return g_steal_pointer(&condition);
}
