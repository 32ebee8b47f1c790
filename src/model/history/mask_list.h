/* What each skip, xfail and flaky entry of a registry covered at some time. A run keeps this, so that its
 * masked tests can be counted after the entries are gone, and no test has to be matched while it is stored.
 * docs/remote-format.md describes the bytes. */
#pragma once

#include "model/match/registry.h"

/* The file of the entries that are read from a list. */
#define MASK_LIST_FILE "(an earlier registry)"

/* Compressed. */
GBytes *mask_list_of(const Registry *registry);
/* A line for each entry, or NULL if the list is garbled. */
char **mask_list_lines(GBytes *list);
/* An entry that covers what that of the line did, or NULL if the line is garbled. */
Entry *mask_list_read_entry(const char *line);
