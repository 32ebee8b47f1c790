/* The descriptions of well-known lists, in registry/lists/. A registry names one as an include's `format`. */
#pragma once

#include "base/yaml_tree.h"

/* Ends with NULL. */
const char *const *list_preset_names(void);
/* The preset's keys; NULL if there is no preset of that name. It lives as long as the program. */
const YamlTree *list_preset_find(const char *name);

/* The preset for the file or folder at this path, or NULL. `relative` is the same path from the top of its
 * checkout. It reads the file if a preset is known by its text. */
const char *list_preset_recognise(const char *relative, const char *path);
