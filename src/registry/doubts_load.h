/* Reads the words that raise doubts: those of registry/doubts.yaml, and a registry's `policy.doubts`. */
#pragma once

#include "model/match/doubt_words.h"
#include "registry/fields.h"

/* `added` may be NULL. */
bool doubts_load(const Fields *fields, const YamlNode *added, DoubtWords *words);
