/* Changes to YAML lists and mappings, in the style that they are written in. The tree must have spans. */
#pragma once

#include "base/listing.h"
#include "base/yaml_tree.h"

/* Where a key's value is written; false if the mapping lacks it, or has it only from a merge. */
bool yaml_find_value(const YamlNode *map, const char *key, Span *span);

/* NULL unless the key's value is written in the mapping itself, and is no alias. */
const YamlNode *yaml_own_value(const YamlNode *map, const char *key);

/* The indent of the lines that carry on a value of this mapping. */
char *yaml_folding_indent(const YamlNode *map, const char *text);

/* Replaces a key's value by flow text, or else adds the key after `neighbour`, or last. */
void yaml_set(const YamlNode *map, const char *key, const char *value, const char *neighbour,
              Splices *splices);

/* Writes `before` and `after` around the text of a key's own value, inside any quotes. Returns false, with no
 * change, if the value has an anchor or a tag, or if its style would need escapes for them. */
bool yaml_extend_text(const YamlNode *map, const char *key, const char *before, const char *after,
                      Splices *splices);

/* The items of a list, or the pairs that are written in a mapping, none of which goes. */
Listing yaml_listing(const YamlNode *node, const char *text);

/* Takes out the items for which `goes` (may be NULL) is set, and appends `added` (flow texts, or NULL). */
void yaml_edit_list(const YamlNode *list, const bool *goes, const char *const *added, Splices *splices);

/* The spaces before the dashes of a block list. */
char *yaml_list_indent(const YamlNode *list, const char *text);
