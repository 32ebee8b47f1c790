/* The `verify` section of a registry. */
#pragma once

#include "model/match/registry.h"
#include "registry/fields.h"

/* `node` may be NULL. */
bool verify_load(const Fields *fields, const YamlNode *node, VerifySettings *verify);
