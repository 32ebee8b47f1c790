/* The facets of a sample, from its subtest's parameters as Python prints them. docs/formats.md lists them. */
#pragma once

#include "model/match/facets.h"

/* Its values are the arguments that could not be read, so whose facets are unknown rather than absent. */
#define UNREAD_KEY "unread"

/* So many arguments, and sizes of a shape, are also counted from the end: args.-1, input.shape.-1. */
enum { SAMPLE_MOST_FROM_END = 3 };

/* `parameters` is an object, or NULL. */
void sample_add_parameters(Facets *facets, Json *parameters);
/* Sets `sample`, unless a parameter has: to the label, or to the index if that is NULL. */
void sample_add_label(Facets *facets, const char *label, guint index);
/* Whether `key` belongs to an argument that could not be read. */
bool sample_is_unread(const Facets *facets, const char *key);
/* The value of the Python string that `text` starts with, as far as it goes. */
char *sample_unquote(const char *text);
