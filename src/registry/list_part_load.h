/* Reads the keys of a description that may differ between the parts of one list. */
#pragma once

#include "model/match/description.h"
#include "registry/fields.h"

/* Changes what the mapping has keys for, and leaves the rest. */
bool list_part_load(const Fields *fields, const YamlNode *map, ListPart *part);
/* Adds a copy of `common` for each place under `key`. That is one place, a list of them, or a mapping from
 * each to its status or to keys of its own. */
bool list_parts_load(const Fields *fields, const YamlNode *map, const char *key, const ListPart *common,
                     GPtrArray *parts);
/* That a list of this format has what the parts take their fields from. */
bool list_parts_check_sources(const Fields *fields, const YamlNode *include, const char *format,
                              const GPtrArray *parts);
