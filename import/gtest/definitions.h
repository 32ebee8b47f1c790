/* The tests and instantiations that a C++ file defines. */
#pragma once

#include "import/syntax/cpp.h"

typedef enum { SHAPE_PLAIN, SHAPE_VALUES, SHAPE_TYPED, SHAPE_TYPED_PATTERN } TestShape;

/* The numbers are indexes of tokens. */
typedef struct {
    TestShape shape;
    bool is_instantiation; /* then `name` is its prefix */
    bool has_fixture;
    guint macro;
    const CppToken *suite, *name;
    guint body, body_end; /* its braces; both 0 if they are not plain to see */
} GtestDefinition;

/* An array of GtestDefinition. */
GArray *gtest_definitions_find(const CppSource *source);
/* The directive's one token if it is `#define NAME token`, else NULL. */
const CppToken *gtest_alias_value(const CppDirective *directive, const char *name);
/* What the name stands for: itself, or each value of the macro that it is. The strings are lent. */
GPtrArray *gtest_spellings(const CppSource *source, const CppToken *name);

static inline const GtestDefinition *gtest_definition_at(const GArray *definitions, guint index)
{
    return &g_array_index(definitions, GtestDefinition, index);
}
