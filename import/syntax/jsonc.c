#include "import/syntax/jsonc.h"

#include "base/comment_text.h"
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
    g_autofree char *words = g_strstrip(g_strndup(start, length));
    if (!*words)
        return;
    char **comment = parser->previous ? &parser->previous->comment_beside : &parser->comment;
    g_autofree char *before = *comment;
    if (before)
        *comment = g_strconcat(before, " ", words, NULL);
    else
        *comment = g_steal_pointer(&words);
}

static void skip_space(JsoncParser *parser)
{
    for (bool line_is_empty = false;;) {
        parser->at += strspn(parser->at, " \t");
        if (g_str_has_prefix(parser->at, "\r\n"))
            parser->at++;
        const char *at = parser->at;
        const char *close = g_str_has_prefix(at, "/*") ? strstr(at + 2, "*/") : NULL;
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
        } else if (close) {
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
    if (*parser->at != symbol)
        return false;
    parser->at++;
    return true;
}

static bool parse_string(JsoncParser *parser, char **text)
{
    if (*parser->at != '"')
        return expected(parser, "a string in double quotes");
    const char *end = parser->at + 1;
    while (*end && *end != '"' && !text_is_line_end(end))
        end += *end == '\\' && end[1] ? 2 : 1;
    g_autoptr(Json) decoded = NULL;
    if (*end == '"') {
        g_autofree char *literal = g_strndup(parser->at, (size_t)(end + 1 - parser->at));
        decoded = json_tokener_parse(literal);
    }
    if (!decoded)
        return expected(parser, "a closed string with valid escapes");
    *text = g_strdup(json_text(decoded));
    parser->at = end + 1;
    return true;
}

static JsoncNode *parse_item(JsoncParser *parser, const JsoncNode *parent, int depth);

static bool parse_items(JsoncParser *parser, JsoncNode *node, int depth)
{
    if (depth > MOST_DEPTH)
        return fail_at(parser->error, parser->path, parser->line,
                       "the JSON nests deeper than the limit of %d", MOST_DEPTH);
    node->kind = *parser->at == '{' ? JSONC_OBJECT : JSONC_ARRAY;
    parser->at++;
    node->items = g_ptr_array_new_with_free_func((GDestroyNotify)jsonc_free);
    char close = node->kind == JSONC_OBJECT ? '}' : ']';
    parser->previous = NULL;
    while (!take(parser, close)) {
        JsoncNode *item = parse_item(parser, node, depth + 1);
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
    node->value_start = (size_t)(parser->at - parser->text);
    if (*parser->at == '{' || *parser->at == '[')
        return parse_items(parser, node, depth);
    if (*parser->at == '"')
        return parse_string(parser, &node->text);
    node->kind = JSONC_LITERAL;
    node->text = g_strndup(parser->at, strspn(parser->at, G_CSET_a_2_z G_CSET_DIGITS "+-.E"));
    parser->at += strlen(node->text);
    return *node->text || expected(parser, "a value");
}

static bool parse_key(JsoncParser *parser, JsoncNode *node)
{
    if (!parse_string(parser, &node->key))
        return false;
    node->key_end = (size_t)(parser->at - parser->text);
    return take(parser, ':') || expected(parser, "':'");
}

/* `parent` is NULL for the root. */
static JsoncNode *parse_item(JsoncParser *parser, const JsoncNode *parent, int depth)
{
    skip_space(parser);
    g_autoptr(JsoncNode) node = g_new0(JsoncNode, 1);
    node->line = parser->line;
    node->start = (size_t)(parser->at - parser->text);
    node->comment_above = g_steal_pointer(&parser->comment);
    node->after_blank_line = parser->saw_blank_line;
    parser->saw_blank_line = false;
    if (parent && parent->kind == JSONC_OBJECT && !parse_key(parser, node))
        return NULL;
    if (!parse_value(parser, node, depth))
        return NULL;
    node->end = (size_t)(parser->at - parser->text);
    parser->previous = node;
    return g_steal_pointer(&node);
}

JsoncNode *jsonc_parse(const char *path, const char *text, GError **error)
{
    JsoncParser parser = {.path = path, .text = text, .at = text_skip_bom(text), .line = 1, .error = error};
    g_autoptr(JsoncNode) root = parse_item(&parser, NULL, 0);
    if (root)
        skip_space(&parser);
    g_free(parser.comment);
    if (root && *parser.at) {
        expected(&parser, "the end of the file");
        return NULL;
    }
    return g_steal_pointer(&root);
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
    if (item->comment_beside) {
        *group_comment = NULL;
        return item->comment_beside;
    }
    if (item->comment_above || item->after_blank_line)
        *group_comment = item->comment_above;
    return *group_comment;
}

char *jsonc_comments(const JsoncNode *item, const char *reason)
{
    char *comments = g_strdup(item->comment_above);
    if (reason != item->comment_above)
        comment_text_add(&comments, reason);
    return comments;
}

Listing jsonc_listing(const JsoncNode *node)
{
    Listing listing = listing_with_commas("//", node->end - 1);
    for (guint i = 0; i < node->items->len; i++) {
        const JsoncNode *item = node->items->pdata[i];
        listing_add(&listing, (Span){item->start, item->end}, false);
    }
    return listing;
}

char *jsonc_quote(const char *text)
{
    g_autoptr(Json) string = json_from_text(text);
    GString *literal = g_string_new(json_line(string));
    if (strstr(literal->str, "//"))
        g_string_replace(literal, "/", "\\/", 0);
    /* Some readers take these for line ends. */
    g_string_replace(literal, "\xC2\x85", "\\u0085", 0);
    g_string_replace(literal, "\u2028", "\\u2028", 0);
    g_string_replace(literal, "\u2029", "\\u2029", 0);
    return g_string_free(literal, FALSE);
}
