/* One version of a Python file that is being edited, with ways to get around in its tree and its tokens. */
#pragma once

#include "import/syntax/python.h"
#include "import/syntax/python_tokens.h"

typedef struct {
    char *text;
    PyTree *tree;
    GArray *tokens;

    /* The tree has no nodes within a comprehension or a `return`, where there may be parameter sets. */
    GHashTable *grafts; /* a PY_OTHER -> a GPtrArray of the expressions in it */
    GPtrArray *graft_trees;
} ParsedFile;

ParsedFile *parsed_file_new(const char *path, const char *text, GError **error);
void parsed_file_free(ParsedFile *file);

/* The innermost node with just this span, or NULL. */
const PyNode *file_find_node(const ParsedFile *file, Span span);
const PyNode *file_innermost_node(const ParsedFile *file, Span span);
/* NULL for the root. */
const PyNode *file_parent(const ParsedFile *file, const PyNode *node);
/* The innermost function or class whose body holds the offset; NULL at the top level. */
const PyNode *file_scope_at(const ParsedFile *file, size_t offset);
/* The innermost function that holds the offset, also in its decorators or parameters; else NULL. */
const PyNode *file_function_with_heading(const ParsedFile *file, size_t offset);
/* The statement `step` places from this one in its block, or NULL. */
const PyNode *file_sibling(const ParsedFile *file, const PyNode *statement, int step);

/* The first token that starts at the offset or later. The last token is always a TOKEN_END. */
const Token *file_token_from(const ParsedFile *file, size_t offset);
/* The token before that; the TOKEN_END if there is none. */
const Token *file_token_before(const ParsedFile *file, size_t offset);
bool file_token_is(const ParsedFile *file, const Token *token, const char *text);
bool file_has_token(const ParsedFile *file, Span span, const char *text);
bool file_has_comment(const ParsedFile *file, Span span);
/* Whether the statement is just this word, such as `pass`. */
bool file_is_word(const ParsedFile *file, const PyNode *statement, const char *word);
bool file_is_one_line(const ParsedFile *file, Span span);
bool file_is_in_parentheses(const ParsedFile *file, const PyNode *node);

static inline bool span_holds(Span outer, Span inner)
{
    return outer.start <= inner.start && inner.end <= outer.end;
}

static inline const PyNode *node_last_item(const PyNode *node)
{
    return node->items->len ? py_item(node, node->items->len - 1) : NULL;
}

static inline bool node_is_definition(const PyNode *node)
{
    return node && (node->kind == PY_FUNCTION || node->kind == PY_CLASS);
}

/* The argument with its name, or NULL. */
const PyNode *node_keyword(const PyNode *call, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ParsedFile, parsed_file_free)
