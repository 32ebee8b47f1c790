#include "model/match/condition.h"
#include "model/match/dtype.h"

enum { MOST_DEPTH = 64 };

typedef struct {
    const char *text;
    const char *at;
    int depth;
    GError **error;
} Parser;

static Condition *parse_or(Parser *parser);

static Condition *condition_new(ConditionKind kind)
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
    g_free(condition);
}

static Condition *negate(Condition *operand)
{
    if (!operand)
        return NULL;
    Condition *negation = condition_new(CONDITION_NOT);
    g_ptr_array_add(negation->operands, operand);
    return negation;
}

static void skip_space(Parser *parser)
{
    while (g_ascii_isspace(*parser->at))
        parser->at++;
}

static void *expected(Parser *parser, const char *what)
{
    skip_space(parser);
    if (*parser->at)
        error_set(parser->error, "bad condition '%s': expected %s at '%s'", parser->text, what, parser->at);
    else
        error_set(parser->error, "bad condition '%s': expected %s at the end", parser->text, what);
    return NULL;
}

static size_t word_length(const char *text)
{
    return strcspn(text, " \t\r\n()[],<>=!~&|'\"");
}

static bool take_symbol(Parser *parser, const char *symbol)
{
    skip_space(parser);
    bool found = g_str_has_prefix(parser->at, symbol);
    parser->at += found ? strlen(symbol) : 0;
    return found;
}

static bool take_keyword(Parser *parser, const char *keyword)
{
    skip_space(parser);
    return word_length(parser->at) == strlen(keyword) && take_symbol(parser, keyword);
}

static char *take_word(Parser *parser, const char *what)
{
    skip_space(parser);
    g_autofree char *word = g_strndup(parser->at, word_length(parser->at));
    if (!*word || g_strv_contains((const char *const[]){"and", "or", "not", "in", NULL}, word))
        return expected(parser, what);
    parser->at += strlen(word);
    return g_steal_pointer(&word);
}

/* Inside quotes only the quote itself is special, and is written twice, so regexes need no escaping. */
static char *take_value(Parser *parser)
{
    skip_space(parser);
    char quote = *parser->at;
    if (quote != '"' && quote != '\'')
        return take_word(parser, "a value");
    g_autoptr(GString) value = g_string_new(NULL);
    for (parser->at++; *parser->at; parser->at++) {
        if (*parser->at == quote && *++parser->at != quote)
            return g_string_free(g_steal_pointer(&value), FALSE);
        g_string_append_c(value, *parser->at);
    }
    return expected(parser, "a closing quote");
}

char *condition_quote(const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "\"", -1);
    g_autofree char *doubled = g_strjoinv("\"\"", parts);
    return g_strconcat("\"", doubled, "\"", NULL);
}

static const char *take_key(Parser *parser)
{
    const char *start = parser->at;
    g_autofree char *key = take_word(parser, "a facet");
    if (key && !facet_key_is_valid(key)) {
        parser->at = start;
        return expected(parser, "a facet");
    }
    return g_intern_string(key);
}

static Condition *parse_comparison(Parser *parser, const char *key, Relation relation)
{
    g_autofree char *value = take_value(parser);
    int order;
    if (!value)
        return NULL;
    if (relation > RELATION_NOT_EQUAL && !version_compare(key, value, value, &order)) {
        error_set(parser->error, "bad condition '%s': '%s' is not a number or a version", parser->text,
                  value);
        return NULL;
    }
    Condition *comparison = condition_new(CONDITION_COMPARE);
    comparison->key = key;
    comparison->relation = relation == RELATION_NOT_EQUAL ? RELATION_EQUAL : relation;
    comparison->value = g_str_equal(key, "test") ? test_id_parse(value)
                                                 : g_strdup(dtype_is_facet(key) ? dtype_unify(value) : value);
    return relation == RELATION_NOT_EQUAL ? negate(comparison) : comparison;
}

static Condition *parse_list(Parser *parser, const char *key)
{
    if (!take_symbol(parser, "["))
        return expected(parser, "'['");
    g_autoptr(Condition) any = condition_new(CONDITION_OR);
    do {
        Condition *equal = parse_comparison(parser, key, RELATION_EQUAL);
        if (!equal)
            return NULL;
        g_ptr_array_add(any->operands, equal);
    } while (take_symbol(parser, ","));
    return take_symbol(parser, "]") ? g_steal_pointer(&any) : expected(parser, "',' or ']'");
}

static Condition *parse_search(Parser *parser, const char *key)
{
    g_autoptr(Condition) search = condition_new(CONDITION_SEARCH);
    search->key = key;
    search->value = take_value(parser);
    search->regex = search->value ? pattern_new(PATTERN_REGEX, search->value, parser->error) : NULL;
    return search->regex ? g_steal_pointer(&search) : NULL;
}

static Condition *parse_call(Parser *parser, ConditionKind kind)
{
    g_autoptr(Condition) call = condition_new(kind);
    if (kind == CONDITION_DEFINED)
        call->key = take_key(parser);
    else
        call->value = take_value(parser);
    if (!call->key && !call->value)
        return NULL;
    return take_symbol(parser, ")") ? g_steal_pointer(&call) : expected(parser, "')'");
}

static Condition *parse_leaf(Parser *parser)
{
    if (take_symbol(parser, "defined("))
        return parse_call(parser, CONDITION_DEFINED);
    if (take_symbol(parser, "unknown("))
        return parse_call(parser, CONDITION_OPAQUE);
    const char *key = take_key(parser);
    if (!key)
        return NULL;
    if (take_keyword(parser, "not"))
        return take_keyword(parser, "in") ? negate(parse_list(parser, key)) : expected(parser, "'in'");
    if (take_keyword(parser, "in"))
        return parse_list(parser, key);
    if (take_symbol(parser, "=~"))
        return parse_search(parser, key);
    Relation relation;
    if (relation_parse(&parser->at, &relation))
        return parse_comparison(parser, key, relation);
    return expected(parser, "==, !=, <, <=, >, >=, =~ or 'in'");
}

static Condition *parse_group(Parser *parser)
{
    g_autoptr(Condition) inner = parse_or(parser);
    if (!inner)
        return NULL;
    return take_symbol(parser, ")") ? g_steal_pointer(&inner) : expected(parser, "')'");
}

static Condition *parse_unary(Parser *parser)
{
    if (++parser->depth > MOST_DEPTH) {
        error_set(parser->error, "bad condition: it nests deeper than the limit of %d", MOST_DEPTH);
        return NULL;
    }
    Condition *condition = take_keyword(parser, "not") ? negate(parse_unary(parser))
                           : take_symbol(parser, "(")  ? parse_group(parser)
                                                       : parse_leaf(parser);
    parser->depth--;
    return condition;
}

static Condition *parse_chain(Parser *parser, ConditionKind kind, const char *keyword,
                              Condition *(*parse_operand)(Parser *))
{
    g_autoptr(Condition) chain = condition_new(kind);
    do {
        Condition *operand = parse_operand(parser);
        if (!operand)
            return NULL;
        g_ptr_array_add(chain->operands, operand);
    } while (take_keyword(parser, keyword));
    return chain->operands->len == 1 ? g_ptr_array_steal_index(chain->operands, 0) : g_steal_pointer(&chain);
}

static Condition *parse_and(Parser *parser)
{
    return parse_chain(parser, CONDITION_AND, "and", parse_unary);
}

static Condition *parse_or(Parser *parser)
{
    return parse_chain(parser, CONDITION_OR, "or", parse_and);
}

Condition *condition_parse(const char *text, GError **error)
{
    Parser parser = {text, text, 0, error};
    g_autoptr(Condition) condition = parse_or(&parser);
    if (condition && *parser.at)
        return expected(&parser, "'and' or 'or'");
    return g_steal_pointer(&condition);
}
