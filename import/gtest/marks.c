#include "import/gtest/marks.h"

#include "base/order.h"
#include "model/match/disabled_name.h"

static void mark_free(void *data)
{
    GtestMark *mark = data;
    g_ptr_array_unref(mark->definitions);
    g_free(mark->message);
    g_free(mark);
}

static void oddity_clear(void *oddity)
{
    g_free(((GtestOddity *)oddity)->what);
}

void gtest_file_free(GtestFile *file)
{
    cpp_source_free(file->source);
    g_array_unref(file->definitions);
    g_ptr_array_unref(file->marks);
    g_array_unref(file->oddities);
    g_free(file);
}

static GtestMark *add_mark(GtestFile *file, GtestMarkKind kind, const CppToken *token, Span span)
{
    GtestMark *mark = g_new(GtestMark, 1);
    *mark = (GtestMark){.kind = kind, .token = token, .span = span, .definitions = g_ptr_array_new()};
    g_ptr_array_add(file->marks, mark);
    return mark;
}

static void add_oddity(GtestFile *file, const CppToken *token, const char *why)
{
    GtestOddity oddity = {.line = token->line, .what = g_strconcat(token->text, " ", why, NULL)};
    g_array_append_val(file->oddities, oddity);
}

static bool is_disabled(const CppToken *name)
{
    return g_str_has_prefix(name->text, DISABLED_PREFIX) && name->text[strlen(DISABLED_PREFIX)];
}

static bool is_skip(const CppToken *token)
{
    return g_str_equal(token->text, "GTEST_SKIP") || g_str_equal(token->text, "GTEST_SKIP_");
}

static Span span_of_head(const GtestFile *file, const GtestDefinition *definition)
{
    return (Span){cpp_token(file->source->tokens, definition->macro)->span.start,
                  MAX(definition->name->span.end, definition->suite->span.end)};
}

static void add_to_suite(GtestFile *file, const GtestDefinition *test)
{
    GtestMark *suite = NULL;
    for (guint i = 0; i < file->marks->len && !suite; i++) {
        GtestMark *mark = file->marks->pdata[i];
        if (mark->kind == GTEST_MARK_SUITE && g_str_equal(mark->token->text, test->suite->text))
            suite = mark;
    }
    if (!suite)
        suite = add_mark(file, GTEST_MARK_SUITE, test->suite, span_of_head(file, test));
    g_ptr_array_add(suite->definitions, (GtestDefinition *)test);
}

static void find_alias(GtestFile *file, const CppDirective *directive)
{
    const char *alias = cpp_token(directive->tokens, 0)->text;
    const CppToken *value = gtest_alias_value(directive, alias);
    GtestMark *mark = NULL;
    for (guint i = 0; value && is_disabled(value) && i < file->definitions->len; i++) {
        const GtestDefinition *user = gtest_definition_at(file->definitions, i);
        bool is_suite = !user->is_instantiation && g_str_equal(user->suite->text, alias);
        if (user->name->span.start < value->span.start || !(is_suite || g_str_equal(user->name->text, alias)))
            continue;
        if (!mark)
            mark = add_mark(file, GTEST_MARK_ALIAS, value, directive->span);
        mark->define = directive;
        g_ptr_array_add(mark->definitions, (GtestDefinition *)user);
    }
}

/* The index of the `;` of the statement, or 0 if that is not plain to see. */
static guint find_statement_end(const GArray *tokens, guint start, guint limit)
{
    for (guint i = start; i < limit && cpp_token(tokens, i)->branch == cpp_token(tokens, start)->branch;
         i++) {
        if (cpp_is(tokens, i, ";"))
            return i;
        if (cpp_is(tokens, i, "("))
            i = cpp_find_closing(tokens, i);
    }
    return 0;
}

static char *join_strings(const GArray *tokens, guint start, guint end)
{
    GString *message = g_string_new(NULL);
    for (guint i = start; i < end; i++) {
        if (cpp_token(tokens, i)->kind != CPP_STRING)
            continue;
        g_autofree char *part = cpp_string_value(cpp_token(tokens, i));
        g_string_append(message, part);
    }
    return g_string_free(message, message->len == 0);
}

static void add_skip(GtestFile *file, const GtestDefinition *test, guint start)
{
    const GArray *tokens = file->source->tokens;
    guint end = find_statement_end(tokens, start, test->body_end);
    if (!end)
        return;
    Span span = {cpp_token(tokens, start)->span.start, cpp_token(tokens, end)->span.end};
    GtestMark *mark = add_mark(file, GTEST_MARK_SKIP, cpp_token(tokens, start), span);
    mark->message = join_strings(tokens, start, end);
    g_ptr_array_add(mark->definitions, (GtestDefinition *)test);
}

/* A skip is unconditional if it is a statement of the body itself, and nothing before it returns. */
static void find_skips(GtestFile *file, const GtestDefinition *test)
{
    const GArray *tokens = file->source->tokens;
    int depth = 0;
    for (guint i = test->body + 1; i < test->body_end; i++) {
        if (cpp_is(tokens, i, "return") || cpp_is(tokens, i, "goto"))
            return;
        depth += cpp_is(tokens, i, "{") + cpp_is(tokens, i, "(");
        depth -= cpp_is(tokens, i, "}") + cpp_is(tokens, i, ")");
        bool starts_statement =
            i == test->body + 1 || cpp_is(tokens, i - 1, ";") || cpp_is(tokens, i - 1, "}");
        if (depth == 0 && starts_statement && is_skip(cpp_token(tokens, i)))
            add_skip(file, test, i);
    }
}

static bool is_defined_elsewhere(const GtestFile *file, const CppToken *name)
{
    if (!g_str_has_prefix(name->text, "MAYBE_"))
        return false;
    g_autoptr(GPtrArray) spellings = gtest_spellings(file->source, name);
    return spellings->pdata[0] == name->text;
}

static void find_in_definition(GtestFile *file, const GtestDefinition *definition)
{
    if (is_disabled(definition->suite) && !definition->is_instantiation)
        add_to_suite(file, definition);
    if (is_disabled(definition->name)) {
        GtestMark *mark = add_mark(file, GTEST_MARK_NAME, definition->name, span_of_head(file, definition));
        g_ptr_array_add(mark->definitions, (GtestDefinition *)definition);
    }
    const CppToken *names[] = {definition->suite, definition->name};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (is_defined_elsewhere(file, names[i]))
            add_oddity(file, names[i], "is not defined as a name in this file");
    find_skips(file, definition);
}

static bool may_disable(const GArray *tokens, guint index)
{
    const CppToken *token = cpp_token(tokens, index);
    if (token->kind == CPP_STRING)
        return g_str_has_prefix(token->text, "\"" DISABLED_PREFIX);
    if (g_str_has_prefix(token->text, "MAYBE_") || g_str_equal(token->text, "MAYBE"))
        return cpp_is(tokens, index + 1, "(") && cpp_is(tokens, index - 1, ",");
    if (!g_str_has_prefix(token->text, DISABLED_PREFIX))
        return false;
    /* A constant such as DISABLED_BY_POLICY is no test's name. */
    return !is_disabled(token) || strpbrk(token->text, G_CSET_a_2_z) || cpp_is(tokens, index + 1, "(");
}

/* `known` has the tokens of the marks, and `known_names` the texts of those that are names. */
static void find_oddities_in(GtestFile *file, const GArray *tokens, GHashTable *known,
                             GHashTable *known_names)
{
    for (guint i = 0; i < tokens->len; i++) {
        const CppToken *token = cpp_token(tokens, i);
        if (is_skip(token) && !g_hash_table_contains(known, token))
            add_oddity(file, token, "depends on a condition, or is outside a test's body");
        else if (token->kind == CPP_NAME && strstr(token->text, "GTEST_SKIP") && !is_skip(token))
            add_oddity(file, token, "is not googletest's own macro");
        else if (may_disable(tokens, i) && !g_hash_table_contains(known_names, token->text))
            add_oddity(file, token, "may disable a test whose name is not plain to see");
    }
}

static bool is_argument_of_statement(const GArray *tokens, guint index)
{
    return cpp_is(tokens, index + 1, ")") && cpp_is(tokens, index + 2, "{") && cpp_is(tokens, index - 1, ",");
}

/* Another macro may define a test with the very name of one that is known. */
static void find_unknown_macros(GtestFile *file, GHashTable *known, GHashTable *known_names)
{
    const GArray *tokens = file->source->tokens;
    for (guint i = 0; i < tokens->len; i++) {
        const CppToken *token = cpp_token(tokens, i);
        bool is_told = may_disable(tokens, i) && !g_hash_table_contains(known_names, token->text);
        if (is_disabled(token) && !is_told && !g_hash_table_contains(known, token) &&
            is_argument_of_statement(tokens, i))
            add_oddity(file, token, "is in a macro that is not known to define a test");
    }
}

static void find_oddities(GtestFile *file)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) known_names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < file->marks->len; i++) {
        const GtestMark *mark = file->marks->pdata[i];
        g_hash_table_add(known, (CppToken *)mark->token);
        g_hash_table_add(known_names, (char *)mark->token->text);
    }
    find_oddities_in(file, file->source->tokens, known, known_names);
    find_unknown_macros(file, known, known_names);
    for (guint i = 0; i < file->source->directives->len; i++) {
        const CppDirective *directive = file->source->directives->pdata[i];
        if (g_str_equal(directive->name, "define"))
            find_oddities_in(file, directive->tokens, known, known_names);
    }
}

static int compare_marks(const void *a, const void *b)
{
    return order_numbers((gint64)(*(GtestMark *const *)a)->token->span.start,
                         (gint64)(*(GtestMark *const *)b)->token->span.start);
}

GtestFile *gtest_file_read(const char *path, const char *text, GError **error)
{
    CppSource *source = cpp_parse(path, text, error);
    if (!source)
        return NULL;
    GtestFile *file = g_new(GtestFile, 1);
    *file = (GtestFile){
        .source = source,
        .definitions = gtest_definitions_find(source),
        .marks = g_ptr_array_new_with_free_func(mark_free),
        .oddities = g_array_new(FALSE, FALSE, sizeof(GtestOddity)),
    };
    g_array_set_clear_func(file->oddities, oddity_clear);
    for (guint i = 0; i < file->definitions->len; i++)
        find_in_definition(file, gtest_definition_at(file->definitions, i));
    for (guint i = 0; i < source->directives->len; i++)
        find_alias(file, source->directives->pdata[i]);
    g_ptr_array_sort(file->marks, compare_marks);
    find_oddities(file);
    return file;
}
