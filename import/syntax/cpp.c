#include "import/syntax/cpp.h"

#include "base/text.h"

enum { STRING_CHUNK_BYTES = 16 * 1024, MOST_NESTED_BRANCHES = 64 };

typedef struct {
    CppSource *source;
    CppDirective *directive; /* the one that is being read, or NULL */
    GPtrArray *open;         /* of CppBranch, the innermost last */
} CppParser;

static void directive_free(void *directive)
{
    g_array_unref(((CppDirective *)directive)->tokens);
    g_free(directive);
}

void cpp_source_free(CppSource *source)
{
    g_array_unref(source->tokens);
    g_ptr_array_unref(source->directives);
    g_array_unref(source->comments);
    g_ptr_array_unref(source->branches);
    g_string_chunk_free(source->strings);
    g_free(source);
}

static CppBranch *innermost(const CppParser *parser)
{
    return parser->open->len ? parser->open->pdata[parser->open->len - 1] : NULL;
}

static void start_directive(CppParser *parser, const CppToken *hash)
{
    parser->directive = g_new(CppDirective, 1);
    *parser->directive = (CppDirective){
        .name = "",
        .tokens = g_array_new(FALSE, FALSE, sizeof(CppToken)),
        .span = hash->span,
        .line = hash->line,
        .index = parser->source->directives->len,
        .branch = innermost(parser),
    };
    g_ptr_array_add(parser->source->directives, parser->directive);
}

static bool follow_branches(CppParser *parser, GError **error)
{
    static const char *const first[] = {"if", "ifdef", "ifndef", NULL};
    static const char *const later[] = {"elif", "elifdef", "elifndef", "else", NULL};
    CppDirective *directive = parser->directive;
    CppBranch *previous = NULL;
    if (g_strv_contains(later, directive->name) || g_str_equal(directive->name, "endif")) {
        if (!parser->open->len)
            return fail(error, "#%s has no #if", directive->name);
        previous = g_ptr_array_steal_index(parser->open, parser->open->len - 1);
        previous->end = directive;
        directive->branch = innermost(parser);
    }
    if (!g_strv_contains(first, directive->name) && !g_strv_contains(later, directive->name))
        return true;
    CppBranch *branch = g_new(CppBranch, 1);
    *branch = (CppBranch){.start = directive, .previous = previous};
    g_ptr_array_add(parser->source->branches, branch);
    g_ptr_array_add(parser->open, branch);
    return parser->open->len <= MOST_NESTED_BRANCHES ||
           fail(error, "#if nests deeper than the limit of %d", MOST_NESTED_BRANCHES);
}

static bool add_token(CppParser *parser, CppToken *token, bool starts_line, GError **error)
{
    token->branch = innermost(parser);
    if (starts_line)
        parser->directive = NULL;
    CppDirective *directive = parser->directive;
    if (starts_line && g_str_equal(token->text, "#")) {
        start_directive(parser, token);
        return true;
    }
    if (!directive) {
        g_array_append_vals(parser->source->tokens, token, 1);
        return true;
    }
    directive->span.end = token->span.end;
    if (*directive->name) {
        g_array_append_vals(directive->tokens, token, 1);
        return true;
    }
    directive->name = token->text;
    return follow_branches(parser, error);
}

CppSource *cpp_parse(const char *path, const char *text, GError **error)
{
    g_autoptr(CppSource) source = g_new(CppSource, 1);
    *source = (CppSource){
        .text = text,
        .tokens = g_array_new(FALSE, FALSE, sizeof(CppToken)),
        .directives = g_ptr_array_new_with_free_func(directive_free),
        .comments = g_array_new(FALSE, FALSE, sizeof(Span)),
        .branches = g_ptr_array_new_with_free_func(g_free),
        .strings = g_string_chunk_new(STRING_CHUNK_BYTES),
    };
    g_autoptr(GString) word = g_string_new(NULL);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    CppLexer lexer = {
        .text = text,
        .comments = source->comments,
        .strings = source->strings,
        .at = text_skip_bom(text),
        .line = 1,
        .word = word,
    };
    CppParser parser = {.source = source, .open = open};
    CppToken token;
    do {
        bool ok = cpp_lexer_next(&lexer, &token, error);
        if (!ok || (token.kind != CPP_END && !add_token(&parser, &token, lexer.starts_line, error))) {
            error_locate(error, path, token.line);
            return NULL;
        }
    } while (token.kind != CPP_END);
    if (!open->len)
        return g_steal_pointer(&source);
    const CppDirective *start = innermost(&parser)->start;
    error_set(error, "#%s has no #endif", start->name);
    error_locate(error, path, start->line);
    return NULL;
}

const CppToken *cpp_token(const GArray *tokens, guint index)
{
    static const CppToken end = {.kind = CPP_END, .text = ""};
    return index < tokens->len ? &g_array_index(tokens, CppToken, index) : &end;
}

guint cpp_find_closing(const GArray *tokens, guint open)
{
    const char *opening = cpp_token(tokens, open)->text;
    const char *closing = *opening == '(' ? ")" : "}";
    guint depth = 0;
    for (guint i = open; i < tokens->len; i++) {
        depth += cpp_is(tokens, i, opening);
        if (cpp_is(tokens, i, closing) && --depth == 0)
            return i;
    }
    return tokens->len;
}

char *cpp_string_value(const CppToken *token)
{
    const char *quote = strchr(token->text, '"');
    size_t length = strlen(quote);
    if (quote > token->text && quote[-1] == 'R') {
        size_t fence = strcspn(quote, "(") + 1;
        return g_strndup(quote + fence, length - 2 * fence);
    }
    g_autoptr(GString) value = g_string_new(NULL);
    for (const char *at = quote + 1; at < quote + length - 1; at++) {
        static const char escapes[] = "\"'?\\nrt", meanings[] = "\"'?\\\n\r\t";
        const char *escape = *at == '\\' ? strchr(escapes, at[1]) : NULL;
        if (escape)
            at++;
        g_string_append_c(value, escape ? meanings[escape - escapes] : *at);
    }
    return g_strdup(value->str);
}
