/* The descriptions of well-known lists, in registry/lists/. A registry names one as an include's `format`. */
#pragma once

#include "base/yaml_tree.h"

/* Ends with NULL. */
const char *const *list_preset_names(void);
/* The preset's keys; NULL if there is no preset of that name. It lives as long as the program. */
const YamlTree *list_preset_find(const char *name);
/* Whether the format is `base`, or a preset that leads to it. */
bool list_preset_is_based_on(const char *format, const char *base);

/* The preset for the file or folder at this path, or NULL. `relative` is the same path from the top of its
 * checkout. It reads the file if a preset is known by its text. */
const char *list_preset_recognise(const char *relative, const char *path);
/* The path of a list that was recognised so, with a star for the group `star` of the preset's `usual_path`.
 */
char *list_preset_path_pattern(const char *name, const char *relative);
