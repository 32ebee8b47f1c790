#include "import/gtest/definitions.h"

/* From a macro's name: MACRO ( first , second ) { */
enum { FIRST_ARGUMENT = 2, SECOND_ARGUMENT = 4, AFTER_ARGUMENTS = 5, BODY = 6 };

static bool is_name(const CppToken *token)
{
    return token->kind == CPP_NAME && g_utf8_validate(token->text, -1, NULL);
}

static bool has_two_names(const GArray *tokens, guint macro)
{
    return cpp_is(tokens, macro + 1, "(") && is_name(cpp_token(tokens, macro + FIRST_ARGUMENT)) &&
           cpp_is(tokens, macro + FIRST_ARGUMENT + 1, ",") &&
           is_name(cpp_token(tokens, macro + SECOND_ARGUMENT));
}

/* Projects wrap the macros, as in IN_PROC_BROWSER_TEST_F. */
static bool is_test_macro(const char *name)
{
    return (g_str_has_suffix(name, "TEST") || g_str_has_suffix(name, "TEST_F") ||
            g_str_has_suffix(name, "TEST_P")) &&
           !strstr(name, "FRIEND");
}

static bool is_instantiating_macro(const char *name)
{
    return g_str_has_prefix(name, "INSTANTIATE_") &&
           (g_str_has_suffix(name, "_TEST_SUITE_P") || g_str_has_suffix(name, "_TEST_CASE_P"));
}

static TestShape shape_of(const char *macro)
{
    bool is_pattern = g_str_has_suffix(macro, "_P");
    if (strstr(macro, "TYPED_"))
        return is_pattern ? SHAPE_TYPED_PATTERN : SHAPE_TYPED;
    return is_pattern ? SHAPE_VALUES : SHAPE_PLAIN;
}

static bool read_definition(const GArray *tokens, guint index, GtestDefinition *definition)
{
    if (cpp_token(tokens, index)->kind != CPP_NAME || !has_two_names(tokens, index))
        return false;
    const char *macro = cpp_token(tokens, index)->text;
    const CppToken *first = cpp_token(tokens, index + FIRST_ARGUMENT);
    const CppToken *second = cpp_token(tokens, index + SECOND_ARGUMENT);
    *definition = (GtestDefinition){.shape = shape_of(macro), .macro = index, .suite = first, .name = second};
    if (is_instantiating_macro(macro)) {
        definition->is_instantiation = true;
        definition->suite = second;
        definition->name = first;
        return true;
    }
    definition->has_fixture = definition->shape != SHAPE_PLAIN || g_str_has_suffix(macro, "_F");
    return is_test_macro(macro) && cpp_is(tokens, index + AFTER_ARGUMENTS, ")") &&
           !cpp_is(tokens, index + BODY, ";");
}

/* The branches of an `#if` may each open a brace, and then a body seems to run into the next test. */
static void find_body(const GArray *tokens, guint limit, GtestDefinition *test)
{
    guint open = test->macro + BODY;
    if (test->is_instantiation || !cpp_is(tokens, open, "{") ||
        cpp_token(tokens, open)->branch != test->name->branch)
        return;
    guint close = cpp_find_closing(tokens, open);
    if (close < limit) {
        test->body = open;
        test->body_end = close;
    }
}

GArray *gtest_definitions_find(const CppSource *source)
{
    GArray *definitions = g_array_new(FALSE, FALSE, sizeof(GtestDefinition));
    for (guint i = 0; i < source->tokens->len; i++) {
        GtestDefinition definition;
        if (read_definition(source->tokens, i, &definition))
            g_array_append_val(definitions, definition);
    }
    guint limit = source->tokens->len;
    for (guint i = definitions->len; i-- > 0;) {
        find_body(source->tokens, limit, &g_array_index(definitions, GtestDefinition, i));
        limit = gtest_definition_at(definitions, i)->macro;
    }
    return definitions;
}

const CppToken *gtest_alias_value(const CppDirective *directive, const char *name)
{
    bool is_alias = directive->tokens->len == 2 && cpp_is(directive->tokens, 0, name) &&
                    g_str_equal(directive->name, "define");
    const CppToken *value = cpp_token(directive->tokens, 1);
    return is_alias && is_name(value) ? value : NULL;
}

GPtrArray *gtest_spellings(const CppSource *source, const CppToken *name)
{
    GPtrArray *spellings = g_ptr_array_new();
    for (guint i = 0; i < source->directives->len; i++) {
        const CppToken *value = gtest_alias_value(source->directives->pdata[i], name->text);
        if (value && value->span.start < name->span.start)
            g_ptr_array_add(spellings, (char *)value->text);
    }
    if (!spellings->len)
        g_ptr_array_add(spellings, (char *)name->text);
    return spellings;
}
