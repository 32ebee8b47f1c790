/* The comments on the items of a YAML list. */
#pragma once

#include "base/yaml_tree.h"

/* Those just above the item, in it and after it; NULL if there are none, or the tree has no spans. */
char *yaml_comments_of_item(const char *text, const YamlNode *list, guint index);
