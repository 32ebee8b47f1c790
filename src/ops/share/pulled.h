/* What a pull did. */
#pragma once

#include "ops/share/join.h"

typedef struct {
    char *name;
    char *why;
} UnreadRun;

typedef struct {
    Merged merged;
    guint64 results;       /* that were fetched, with the samples */
    GHashTable *topped_up; /* the numbers of the partly pulled runs that got more results */
    guint unpulled_tests;  /* those whose results are still not all here */
    GArray *unread;        /* of UnreadRun */
} Pulled;

Pulled pulled_new(void);
void pulled_clear(Pulled *pulled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pulled, pulled_clear)

/* Once for each name. */
void pulled_add_unread(Pulled *pulled, const char *name, const char *why);
