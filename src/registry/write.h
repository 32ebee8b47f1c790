/* Entries and their parts as YAML that every reader takes back as the same text. */
#pragma once

#include "model/match/registry.h"

void write_scalar(GString *out, const char *text);
/* For the facet `key`, or "": one value, or a list in brackets. With an `indent` a long list is folded onto
 * lines that start with it. */
void write_patterns(GString *out, const char *key, const GPtrArray *patterns, const char *indent);
/* In braces. */
void write_selector(GString *out, const Selector *selector, const char *indent);
/* As an item of a block list whose dashes come after `indent`; for NULL, in braces. */
void write_entry(GString *out, const Entry *entry, const char *indent);

/* A registry with the entries, and the facets that their lists need. */
char *write_registry(const Registry *registry);
