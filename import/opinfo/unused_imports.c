#include "import/opinfo/unused_imports.h"

#include "import/syntax/python_strings.h"
#include "import/syntax/python_tokens.h"

/* How often each word occurs. */
typedef struct {
    GHashTable *before, *after;
} WordCounts;

static guint count_of(GHashTable *counts, const char *word)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, word));
}

/* Strings count too, for `__all__` and the fields of f-strings. */
static void count_in_token(GHashTable *counts, const char *text, Span span)
{
    for (size_t at = span.start; at < span.end; at += MAX(python_word_length(text + at), 1)) {
        if (!python_word_length(text + at))
            continue;
        char *word = g_strndup(text + at, python_word_length(text + at));
        g_hash_table_insert(counts, word, GUINT_TO_POINTER(count_of(counts, word) + 1));
    }
}

/* NULL if the text cannot be read. */
static GHashTable *count_words(const char *text)
{
    g_autoptr(GArray) tokens = python_tokenize("", text, NULL);
    if (!tokens)
        return NULL;
    GHashTable *counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i + 1 < tokens->len; i++) {
        const Token *token = &g_array_index(tokens, Token, i);
        bool is_attribute = i > 0 && token_is(token - 1, ".");
        bool is_keyword = token->depth > 0 && token_is(token + 1, "=") && !token_is(token - 1, ":");
        if (token->kind == TOKEN_STRING || (token->kind == TOKEN_NAME && !is_attribute && !is_keyword))
            count_in_token(counts, text, token->span);
    }
    return counts;
}

static bool became_unused(const WordCounts *counts, const char *name)
{
    return count_of(counts->before, name) > 1 && count_of(counts->after, name) == 1;
}

/* One that shares its line with another statement stays. */
static void delete_statement(const PyNode *statement, Splices *splices)
{
    const char *text = splices->text;
    Span span = statement->span;
    if (span_starts_line(text, span.start) && text[span.end + strspn(text + span.end, " \t")] != ';')
        splices_delete(splices,
                       (Span){span_line(text, span.start).start, span_whole_line(text, span.end).end});
}

static void delete_names(const PyNode *statement, const WordCounts *counts, Splices *splices)
{
    size_t end = statement->span.end;
    bool is_bracketed = splices->text[end - 1] == ')';
    g_auto(Listing) names = listing_with_commas("#", is_bracketed ? end - 1 : end);
    guint going = 0;
    for (guint i = 0; i < statement->items->len; i++) {
        bool goes = became_unused(counts, py_item(statement, i)->text);
        listing_add(&names, py_item(statement, i)->span, goes);
        going += goes;
    }
    g_autofree char *source = span_text(splices->text, statement->span);
    if (going > 0 && going == statement->items->len)
        delete_statement(statement, splices);
    else if (going > 0 && (is_bracketed || !strchr(source, '\\')))
        listing_edit(&names, NULL, splices);
}

void unused_imports_delete(const PyTree *tree, Splices *splices)
{
    g_autofree char *edited = splices_apply(splices);
    g_autoptr(GHashTable) before = count_words(splices->text);
    g_autoptr(GHashTable) after = count_words(edited);
    WordCounts counts = {.before = before, .after = after};
    for (guint i = 0; before && after && i < tree->root->items->len; i++) {
        const PyNode *statement = py_item(tree->root, i);
        if (statement->kind != PY_IMPORT && statement->kind != PY_OTHER)
            continue;
        Span lines = {statement->span.start, span_line(splices->text, statement->span.end).end};
        g_autofree char *with_comment = span_text(splices->text, lines);
        g_autofree char *source = py_source(tree, statement);
        if (strstr(with_comment, "noqa"))
            continue;
        if (statement->kind == PY_IMPORT)
            delete_names(statement, &counts, splices);
        else if (g_str_has_prefix(source, "import ") && became_unused(&counts, source + strlen("import ")))
            delete_statement(statement, splices);
    }
}
