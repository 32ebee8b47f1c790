/* Reads the parts of a registry that are not entries: configs, policy, facets and verify. */
#pragma once

#include "base/sources.h"
#include "model/registry.h"
#include "registry/fields.h"

bool settings_load(const Fields *fields, const YamlNode *root, Sources *sources, Registry *registry);
