/* Reads one item of `entries`. */
#pragma once

#include "model/match/entry.h"
#include "registry/fields.h"

Entry *entry_load(const Fields *fields, const YamlNode *node);
