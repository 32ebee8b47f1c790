/* Reads the keys of an include that describe its list, on top of those of a preset. */
#pragma once

#include "model/match/description.h"
#include "registry/fields.h"

/* Those besides path, format, config and expect. Ends with NULL. */
extern const char *const description_keys[];

/* Whether an include of this format, which may be a preset, has a description. */
bool description_is_for(const char *format);
/* `*format` is such a format, and becomes the one that a preset stands for. NULL on failure. */
Description *description_load(const Fields *fields, const YamlNode *include, const char **format);
