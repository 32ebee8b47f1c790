/* Finds the paths of a YAML or JSON file that lead to strings, and the keys beside them that give fields. */
#pragma once

#include "base/error.h"
#include "import/guess/found_places.h"

bool data_places_find(const char *path, const char *text, FoundPlaces *places, GError **error);
