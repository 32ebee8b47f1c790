/* Reads the parts of a registry that are not entries: configs, remote, policy, facets and verify. */
#pragma once

#include "base/sources.h"
#include "model/match/registry.h"
#include "registry/fields.h"

bool settings_load(const Fields *fields, const YamlNode *root, Sources *sources, Registry *registry);
/* Only `facets`, which an included file may have too. */
bool settings_load_facets(const Fields *fields, const YamlNode *root, Sources *sources, Registry *registry);
bool settings_add_preset(const Fields *fields, const char *name, Registry *registry);
