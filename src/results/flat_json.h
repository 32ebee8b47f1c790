/* A JSON value as one array, in which each container is followed by what it holds. Nothing is allocated for a
 * value, which makes a line several times as quick to read as a tree of json-c's. */
#pragma once

#include "base/json.h"

typedef struct {
    json_type type;
    guint32 size;    /* how many places of the array it takes, with all that it holds */
    const char *key; /* NULL unless it is a member of an object */
    size_t key_length;
    const char *text; /* a string, or how a number, `true` or `false` is spelt */
    Json *tree;       /* NULL unless it was made from one */
} FlatValue;

/* Holds one value at a time. */
typedef struct FlatJson FlatJson;

FlatJson *flat_json_new(void);
void flat_json_free(FlatJson *json);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlatJson, flat_json_free)

/* Reads scrubbed text that is one object in strict JSON. Gives NULL for anything else, and for a few rare
 * forms, so that json-c alone says what is malformed. The text only gets more room. */
const FlatValue *flat_json_parse(FlatJson *json, GString *text);
/* Takes the tree. */
const FlatValue *flat_json_from_tree(FlatJson *json, Json *tree);
