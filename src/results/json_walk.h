/* Walks a JSON document in flat memory: json-c parses one test at a time, and the containers around the tests
 * are followed by hand. A path names a place in the document, as in "testsuites[].testsuite[]". */
#pragma once

#include "results/text_reader.h"

typedef struct JsonWalk JsonWalk;

typedef struct {
    const char *path; /* "" is the document */
    bool whole;       /* without this, the object holds only its scalars, and null for each container */
    bool (*visit)(void *data, Json *object, const JsonWalk *walk, GError **error);
} JsonVisit;

/* Visits each object at a path of `visits`, which ends with a NULL path. An error gets the file and line. */
bool json_walk(Stream *stream, const JsonVisit *visits, void *data, GError **error);
/* An enclosing object, with the scalars read so far; 0 is the document. */
Json *json_walk_outer(const JsonWalk *walk, guint index);
/* Reads any number of JSON values, only to find whether they are well formed. */
bool json_walk_check(Stream *stream, GError **error);

/* The set of paths in the first value, as far as the stream's head shows them; nothing is consumed. */
GHashTable *json_head_paths(Stream *stream);
