/* Names a test as the other lines of a list do, since that is what their harness reads. */
#pragma once

#include "model/edit/list_addition.h"

typedef struct {
    bool node_id;  /* a/b.py::Class::test_x */
    bool lit;      /* suite :: a/b.ll */
    bool identity; /* suite::name */
    bool dotted;   /* Suite.Case */
    bool bare;     /* test_x */
} LineSpellings;

/* Those that the names use. */
LineSpellings line_spellings_of(const GPtrArray *names);
/* The test in the most exact of the spellings. NULL if only a node id will do, and that is not known. */
char *line_spell(const Test *test, LineSpellings spellings, const GPtrArray *names,
                 const ListAddition *addition);
