/* A pytest or unittest mark, as it stands in the source. Which tests it covers cannot be read there, as marks
 * are inherited and copied: only pytest's collection can tell. */
#pragma once

#include "base/splice.h"

/* The comments tell what the span is. */
typedef enum {
    MARK_ON_DEFINITION, /* a decorator of a function or a class, without the `@` */
    MARK_ON_MODULE,     /* the value of `pytestmark`, in a module or a class, or one item of it */
    MARK_ON_PARAMETERS, /* the value of `marks=` in `pytest.param`, or one item of it */
    MARK_APPLIED,       /* a whole statement `request.applymarker(...)` or `....add_marker(...)` */
    MARK_CALLED,        /* a whole statement `pytest.skip(...)`, `pytest.xfail(...)`, `self.skipTest(...)` or
                           `raise SkipTest(...)` */
} MarkForm;

typedef struct {
    char *key; /* names it in histories; rewording or moving it within its file does not change this */
    MarkForm form;
    Span span;        /* an item may be one arm of a conditional expression */
    char *definition; /* "file:line" of the alias or the decorator that it uses, or NULL */

    /* Of the function that it is on or in. Without one, they are 0 and NULL. */
    unsigned function_line; /* that of its first decorator, as Python counts */
    char *function_digest;  /* of its text */

    char *module;      /* the name by which other files would import its file */
    bool is_shared;    /* another file does import that, so tests there may have the mark too */
    bool is_in_class;  /* so subclasses have it too */
    bool is_called;    /* other code calls its test, and is masked with it */
    bool is_traceable; /* lifting it can show its tests; not so for one in a plain helper function */

    /* These come from the history. */
    bool is_collected;     /* pytest has told which tests it covers, and the entry's `match` has them */
    const char *unlisted;  /* interned: a test that may have come under it since then, or NULL */
    GHashTable *positions; /* a test's id -> " dtype:0 axis:2 ", its index in each `parametrize`, by the first
                              argument name there; NULL until they are known */
} SourceMark;

SourceMark *source_mark_new(void);
void source_mark_free(SourceMark *mark);
