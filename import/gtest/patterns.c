#include "import/gtest/patterns.h"

#include "base/text.h"
#include "model/match/disabled_name.h"

enum { MOST_FORMS = 4 };

/* {S} is the suite and {N} the name or the instantiation's prefix. ctest's names, which have no DISABLED_,
 * are written with {s} and {n}. An instantiation may have an empty prefix. */
static const char *const test_forms[][MOST_FORMS] = {
    [SHAPE_PLAIN] = {"{S}::{N}", "{s}.{n}::{s}.{n}"},
    [SHAPE_VALUES] = {"*/{S}::{N}/*", "{S}::{N}/*", "*/{s}.{n}/*::*", "{s}.{n}/*::*"},
    [SHAPE_TYPED] = {"{S}/*::{N}", "{s}.{n}<*::*"},
    [SHAPE_TYPED_PATTERN] = {"*/{S}/*::{N}", "{S}/*::{N}"},
};
static const char *const instantiation_forms[][MOST_FORMS] = {
    [SHAPE_VALUES] = {"{N}/{S}::*", "{n}/{S}.*::*"},
    [SHAPE_TYPED_PATTERN] = {"{N}/{S}/*::*"},
};

static const char *without_prefix(const char *name)
{
    return g_str_has_prefix(name, DISABLED_PREFIX) ? name + strlen(DISABLED_PREFIX) : name;
}

static void add_forms(const GtestDefinition *definition, const char *suite, const char *name,
                      GPtrArray *texts)
{
    const char *const *forms = test_forms[definition->shape];
    if (definition->is_instantiation)
        forms = instantiation_forms[definition->shape];
    for (size_t i = 0; i < MOST_FORMS && forms[i]; i++) {
        GString *text = g_string_new(forms[i]);
        g_string_replace(text, "{S}", suite, 0);
        g_string_replace(text, "{N}", name, 0);
        g_string_replace(text, "{s}", without_prefix(suite), 0);
        g_string_replace(text, "{n}", without_prefix(name), 0);
        texts_add_once(texts, g_string_free(text, FALSE));
    }
}

static GPtrArray *spellings_under(const CppSource *source, const GtestMark *mark, const CppToken *name)
{
    if (!mark->define || !gtest_alias_value(mark->define, name->text))
        return gtest_spellings(source, name);
    GPtrArray *own = g_ptr_array_new();
    g_ptr_array_add(own, (char *)mark->token->text);
    return own;
}

void gtest_patterns_add(const CppSource *source, const GtestMark *mark, Selector *match)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < mark->definitions->len; i++) {
        const GtestDefinition *definition = gtest_mark_definition(mark, i);
        g_autoptr(GPtrArray) suites = spellings_under(source, mark, definition->suite);
        g_autoptr(GPtrArray) names = spellings_under(source, mark, definition->name);
        for (guint s = 0; s < suites->len; s++)
            for (guint n = 0; n < names->len; n++)
                add_forms(definition, suites->pdata[s], names->pdata[n], texts);
    }
    for (guint i = 0; i < texts->len; i++) {
        const char *text = texts->pdata[i];
        selector_add(match, "test", strchr(text, '*') ? PATTERN_GLOB : PATTERN_EXACT, text, NULL);
    }
}
