/* The server's table of tests, which gives each the number by which blocks of results refer to it. */
#pragma once

#include "model/history/history.h"
#include "model/match/facet_rules.h"
#include "remote/postgres/connection.h"

typedef struct {
    Connection *connection;
    const char *scope;
} ScopedConnection;

/* Gives the server's number of each of the history's tests, and adds those that it lacks. `rules` give the
 * facets that the views show. The caller has locked the scope. */
guint32 *test_table_intern(const ScopedConnection *server, const History *history, const FacetRules *rules,
                           GError **error);

typedef void TestVisitor(void *data, guint32 number, const Test *test);
/* Leaves out a test that is missing, damaged, or past the limit on names. */
bool test_table_visit(const ScopedConnection *server, const TestSet *numbers, TestVisitor *visit, void *data,
                      GError **error);
