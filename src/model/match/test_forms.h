/* The forms in which harnesses write a test, for entries whose patterns are meant for one of those. Each is a
 * built-in facet whose value is the test's identity, and whose patterns are tried on the form instead. An
 * identity does not show where a module ends and its classes begin, so a form gives every likely reading. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FORM_ANY "test.any"             /* the name, the identity, the dotted form or the node id */
#define FORM_NODE_ID "test.nodeid"      /* a/b.py::Class::name */
#define FORM_METHOD "test.method"       /* Class.name */
#define FORM_MODULE "test.module"       /* a.b::name */
#define FORM_DOTTED "test.dotted"       /* suite.name */
#define FORM_PARAMETER "test.parameter" /* each of its parameters, and each run of them */
#define FORM_KEYWORD "test.keyword"     /* what pytest's -k looks in, in lower case */

bool test_form_is_key(const char *key);
/* The test with that identity in the form `key`. The array is shared: unref it, and do not change it. */
GPtrArray *test_forms(const char *key, const char *id);
