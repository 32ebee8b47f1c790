#include "import/syntax/jsonc.h"

#include "base/json.h"
#include "base/text.h"

enum { MOST_DEPTH = 32 };

typedef struct {
    const char *path, *text, *at;
    unsigned line;
    JsoncNode *previous; /* the value that ended on this line, if any */
    char *comment;       /* not yet given to a value */
    bool saw_blank_line;
    GError **error;
} JsoncParser;

void jsonc_free(JsoncNode *node)
{
    g_clear_pointer(&node->items, g_ptr_array_unref);
    g_free(node->key);
    g_free(node->text);
    g_free(node->comment_above);
    g_free(node->comment_beside);
    g_free(node);
}

static bool expected(JsoncParser *parser, const char *what)
{
    g_autofree char *found = text_summary(parser->at, 30);
    if (!*parser->at)
        return fail_at(parser->error, parser->path, parser->line, "bad JSON: expected %s, but the file ends",
                       what);
    return fail_at(parser->error, parser->path, parser->line, "bad JSON: expected %s at '%s'", what, found);
}

static void take_comment(JsoncParser *parser, const char *start, size_t length)
{
    char **into = parser->previous ? &parser->previous->comment_beside : &parser->comment;
    g_autofree char *words = g_strstrip(g_strndup(start, length));
    g_autofree char *before = *into;
    *into = !*words ? g_strdup(before) : before ? g_strconcat(before, " ", words, NULL) : g_strdup(words);
}

static void skip_space(JsoncParser *parser)
{
    for (bool line_is_empty = false;;) {
        parser->at += strspn(parser->at, " \t");
        const char *at = parser->at += strncmp(parser->at, "\r\n", 2) == 0, *close;
        if (text_is_line_end(at)) {
            if (line_is_empty) {
                parser->saw_blank_line = true;
                g_clear_pointer(&parser->comment, g_free);
            }
            parser->previous = NULL;
            parser->line++;
            parser->at++;
        } else if (g_str_has_prefix(at, "//")) {
            parser->at += strcspn(at, "\r\n");
            take_comment(parser, at + 2, (size_t)(parser->at - at - 2));
        } else if (g_str_has_prefix(at, "/*") && (close = strstr(at + 2, "*/"))) {
            take_comment(parser, at + 2, (size_t)(close - at - 2));
            parser->line += text_line_at(at, (size_t)(close - at)) - 1;
            parser->at = close + 2;
        } else {
            return;
        }
        line_is_empty = text_is_line_end(at);
    }
}

static bool take(JsoncParser *parser, char symbol)
{
    skip_space(parser);
    bool found = *parser->at == symbol;
    parser->at += found;
    return found;
}

static bool parse_string(JsoncParser *parser, char **text)
{
    const char *end = parser->at;
    if (*end++ != '"')
        return expected(parser, "a string in double quotes");
    while (*end && *end != '"' && !text_is_line_end(end))
        end += *end == '\\' && end[1] ? 2 : 1;
    g_autofree char *literal = g_strndup(parser->at, (size_t)(end + (*end == '"') - parser->at));
    g_autoptr(Json) decoded = *end == '"' ? json_tokener_parse(literal) : NULL;
    if (!decoded)
        return expected(parser, "a closed string with valid escapes");
    *text = g_strdup(json_text(decoded));
    parser->at = end + 1;
    return true;
}

static JsoncNode *parse_item(JsoncParser *parser, bool has_key, int depth);

static bool parse_items(JsoncParser *parser, JsoncNode *node, int depth)
{
    if (depth > MOST_DEPTH)
        return fail_at(parser->error, parser->path, parser->line,
                       "the JSON nests deeper than the limit of %d", MOST_DEPTH);
    node->kind = *parser->at++ == '{' ? JSONC_OBJECT : JSONC_ARRAY;
    node->items = g_ptr_array_new_with_free_func((GDestroyNotify)jsonc_free);
    char close = node->kind == JSONC_OBJECT ? '}' : ']';
    parser->previous = NULL;
    while (!take(parser, close)) {
        JsoncNode *item = parse_item(parser, node->kind == JSONC_OBJECT, depth + 1);
        if (!item)
            return false;
        bool repeated = item->key && jsonc_member(node, item->key);
        g_ptr_array_add(node->items, item);
        if (repeated)
            return fail_at(parser->error, parser->path, item->line, "repeated key '%s'", item->key);
        if (!take(parser, ',') && *parser->at != close)
            return expected(parser, close == '}' ? "',' or '}'" : "',' or ']'");
    }
    g_clear_pointer(&parser->comment, g_free);
    return true;
}

static bool parse_value(JsoncParser *parser, JsoncNode *node, int depth)
{
    skip_space(parser);
    if (*parser->at == '{' || *parser->at == '[')
        return parse_items(parser, node, depth);
    if (*parser->at == '"')
        return parse_string(parser, &node->text);
    node->kind = JSONC_LITERAL;
    node->text = g_strndup(parser->at, strspn(parser->at, G_CSET_a_2_z G_CSET_DIGITS "+-.E"));
    parser->at += strlen(node->text);
    return *node->text || expected(parser, "a value");
}

static JsoncNode *parse_item(JsoncParser *parser, bool has_key, int depth)
{
    skip_space(parser);
    g_autoptr(JsoncNode) node = g_new0(JsoncNode, 1);
    node->line = parser->line;
    node->start = (size_t)(parser->at - parser->text);
    node->comment_above = g_steal_pointer(&parser->comment);
    node->after_blank_line = parser->saw_blank_line;
    parser->saw_blank_line = false;
    if (has_key && !(parse_string(parser, &node->key) && (take(parser, ':') || expected(parser, "':'"))))
        return NULL;
    if (!parse_value(parser, node, depth))
        return NULL;
    node->end = (size_t)(parser->at - parser->text);
    return parser->previous = g_steal_pointer(&node);
}

JsoncNode *jsonc_parse(const char *path, const char *text, GError **error)
{
    JsoncParser parser = {path, text, text_skip_bom(text), 1, .error = error};
    g_autoptr(JsoncNode) root = parse_item(&parser, false, 0);
    if (root)
        skip_space(&parser);
    g_free(parser.comment);
    return root && (!*parser.at || expected(&parser, "the end of the file")) ? g_steal_pointer(&root) : NULL;
}

const JsoncNode *jsonc_member(const JsoncNode *object, const char *key)
{
    for (guint i = 0; object->kind == JSONC_OBJECT && i < object->items->len; i++)
        if (g_str_equal(((JsoncNode *)object->items->pdata[i])->key, key))
            return object->items->pdata[i];
    return NULL;
}

const char *jsonc_reason(const JsoncNode *item, const char **group_comment)
{
    /* A line with a comment of its own ends the group. */
    if (item->comment_above || item->after_blank_line || item->comment_beside)
        *group_comment = item->comment_beside ? NULL : item->comment_above;
    return item->comment_beside ? item->comment_beside : *group_comment;
}
