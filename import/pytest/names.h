/* What the names in a file stand for, at the point that a scan has reached. */
#pragma once

#include "import/pytest/scan_record.h"
#include "import/syntax/python.h"

typedef struct {
    PyTree *tree;
    MarkScan *scan;
    GHashTable *imports;   /* a local name -> the dotted name that it stands for */
    GHashTable *constants; /* a name at the top level -> its value; NULL if it has several */
    GPtrArray *fragments;  /* trees of text that the file's tree has no nodes for */

    /* In a function; else they are empty. */
    GHashTable *locals;        /* a name -> the value that it was last given */
    GHashTable *parameters;    /* the arguments, and the variables that depend on nothing else */
    GHashTable *flag_fixtures; /* the arguments that no `parametrize` here gives */
} Names;

void names_init(Names *names, PyTree *tree, MarkScan *scan);
void names_clear(Names *names);
/* Takes note of the statement if it is an import, and tells whether it is. */
bool names_note_import(Names *names, const PyNode *statement);
/* "pytest.mark.skip" for `mark.skip`, after `from pytest import mark`. NULL if the node is no dotted name. */
char *names_resolve(const Names *names, const PyNode *node);
/* The value of a variable that has just one; NULL for any other node. */
const PyNode *names_value_of(const Names *names, const PyNode *node);
/* Parses an expression that is part of a PY_OTHER. Its nodes have the file's offsets. NULL if it is none. */
const PyNode *names_parse_part(Names *names, const PyNode *whole, Span part);
/* What follows the keyword in a statement such as `return x`; NULL if the statement is of another kind. */
const PyNode *names_parse_after(Names *names, const PyNode *statement, const char *keyword);
bool node_starts_with_word(const PyTree *tree, const PyNode *node, const char *word);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Names, names_clear)
