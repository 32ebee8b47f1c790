/* Items under texts, found by a text that equals theirs or starts with it. Names share long starts, so a
 * stretch without a fork is one step. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct PrefixTree PrefixTree;

PrefixTree *prefix_tree_new(void);
void prefix_tree_free(PrefixTree *tree);
void prefix_tree_add(PrefixTree *tree, const char *text, bool is_whole, void *item);
/* Calls `visit` with each array of items that fit. */
void prefix_tree_find(const PrefixTree *tree, const char *text,
                      void (*visit)(const GPtrArray *items, void *data), void *data);
/* The same from each place in the text, so it finds the texts that this one contains. */
void prefix_tree_find_inside(const PrefixTree *tree, const char *text,
                             void (*visit)(const GPtrArray *items, void *data), void *data);
