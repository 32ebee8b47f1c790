/* Keeps what aliases stand for while the values that they name are edited or deleted. */
#pragma once

#include "base/yaml_tree.h"

/* Moves the anchor of each value that `splices` touch, with the old value, to its first alias that stays. */
void yaml_move_anchors(const YamlTree *tree, Splices *splices);
