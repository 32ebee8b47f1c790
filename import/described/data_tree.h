/* A YAML or JSON file as one kind of tree, and the ways to write into it. */
#pragma once

#include "base/yaml_tree.h"
#include "import/described/list_scan.h"

bool data_is_json(const char *path);
/* With spans. JSON comes as flow YAML would. */
YamlTree *data_tree_parse(const char *path, const char *text, GError **error);
/* For the items of a list, or the pairs of a mapping. `key` is where the key of `node` is written, or empty.
 */
Holder *data_add_holder(ListScan *scan, const YamlNode *node, Span key);

char *data_quote_yaml(const char *text, const ListedString *like, const char *value);
char *data_quote_json(const char *text, const ListedString *like, const char *value);
