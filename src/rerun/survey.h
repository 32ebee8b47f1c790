/* What a runner has to learn about a project before it can choose among its tests. */
#pragma once

#include <glib.h>

/* A googletest program that lit runs in shards. */
typedef struct {
    char *lit_name; /* "suite :: folder/program" */
    char *suite;    /* how the suite of each of its tests starts */
    char *path;
} ShardedProgram;

typedef struct {
    char *root;
    char **features;
} LitSuite;

typedef struct {
    char *build_folder;    /* ctest's */
    GHashTable *lit_names; /* by test id, except for the tests of `programs` */
    GPtrArray *programs;   /* of ShardedProgram */
    GPtrArray *lit_suites; /* of LitSuite */
} Survey;

Survey *survey_new(void);
void survey_free(Survey *survey);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)
