/* JSON with comments and trailing commas, as a tree that keeps each value's place and comments. */
#pragma once

#include "base/error.h"
#include "base/listing.h"

typedef enum { JSONC_STRING, JSONC_LITERAL, JSONC_ARRAY, JSONC_OBJECT } JsoncKind;

typedef struct {
    JsoncKind kind;
    char *key;  /* in an object */
    char *text; /* a string's value, or a number, true, false or null as written */
    GPtrArray *items;
    unsigned line;
    size_t start, end; /* bytes, from the key if it has one */
    size_t key_end, value_start;
    char *comment_above; /* the comment lines directly over it; may be NULL */
    char *comment_beside;
    bool after_blank_line;
} JsoncNode;

JsoncNode *jsonc_parse(const char *path, const char *text, GError **error);
void jsonc_free(JsoncNode *node);
/* NULL if there is no such member. */
const JsoncNode *jsonc_member(const JsoncNode *object, const char *key);
/* Why an item is there: the comment beside it, else the one over the unbroken group of lines that it is in.
 * Call it on each item in turn, with `group_comment` NULL at first. NULL if there is none. */
const char *jsonc_reason(const JsoncNode *item, const char **group_comment);
/* That reason, which may be NULL, and the comment above the item; NULL if there is neither. */
char *jsonc_comments(const JsoncNode *item, const char *reason);
/* The items of an array or an object, none of which goes. */
Listing jsonc_listing(const JsoncNode *node);
/* A string literal that holds no `//`, at which ONNX Runtime's harness cuts each line. */
char *jsonc_quote(const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsoncNode, jsonc_free)
