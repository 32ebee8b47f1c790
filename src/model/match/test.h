/* A test's identity: "suite::name", or the name alone. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { TEST_MOST_BYTES = 64 * 1024 };

typedef struct {
    const char *id;
    const char *suite; /* "" if there is none */
    const char *name;
    const char *address; /* what the runner calls it, if that is known and differs */
} Test;

/* A test's suite and name, owned. */
typedef struct {
    char *suite;
    char *name;
} TestName;

void test_name_clear(TestName *name);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestName, test_name_clear)

/* Replaces the contents of `id`. */
void test_format_id(GString *id, const char *suite, const char *name);
bool test_is_node_id(const char *text);
/* pytest-xdist's --dist=loadgroup appends "@group" to a test. An @ inside brackets is part of the name. */
size_t test_name_length_without_group(const char *name);
char *test_node_id_without_group(const char *node_id);
/* What pytest writes in JUnit for this node id, without any group. */
TestName test_name_from_node_id(const char *given);
/* What lit writes in JUnit for "suite :: dir/file". */
TestName test_name_from_lit(const char *lit_name);
/* Where the name starts in an identity. NULL if the text is a pytest node id or a lit name. */
const char *test_name_in_id(const char *text);
/* A test as a person or a list writes it: an identity, a pytest node id or a lit name. */
TestName test_name_parse(const char *text);
/* The identity of the test that test_name_parse() reads. */
char *test_id_parse(const char *text);
