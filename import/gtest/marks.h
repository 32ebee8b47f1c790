/* The marks of one C++ file. */
#pragma once

#include "import/gtest/definitions.h"

typedef enum {
    GTEST_MARK_NAME,  /* on a test or an instantiation */
    GTEST_MARK_SUITE, /* one for all its tests in the file */
    GTEST_MARK_ALIAS, /* `#define MAYBE_X DISABLED_X` */
    GTEST_MARK_SKIP,
} GtestMarkKind;

typedef struct {
    GtestMarkKind kind;
    const CppToken *token;      /* the name with the prefix, or GTEST_SKIP */
    Span span;                  /* the macro's call, the directive or the statement */
    GPtrArray *definitions;     /* the GtestDefinitions that it masks; at least one */
    const CppDirective *define; /* of an alias */
    char *message;              /* of a skip, or NULL */
} GtestMark;

/* Something that may mask tests, and is no mark. */
typedef struct {
    unsigned line;
    char *what;
} GtestOddity;

typedef struct {
    CppSource *source;
    GArray *definitions;
    GPtrArray *marks;
    GArray *oddities;
} GtestFile;

/* Fails as cpp_parse() does. */
GtestFile *gtest_file_read(const char *path, const char *text, GError **error);
void gtest_file_free(GtestFile *file);

static inline const GtestDefinition *gtest_mark_definition(const GtestMark *mark, guint index)
{
    return mark->definitions->pdata[index];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GtestFile, gtest_file_free)
