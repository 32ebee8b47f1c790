/* Finds the variables and calls of Python or C++ that are given string literals. */
#pragma once

#include "base/error.h"
#include "import/guess/found_places.h"

bool source_places_of_python(const char *path, const char *text, FoundPlaces *places, GError **error);
bool source_places_of_cpp(const char *path, const char *text, FoundPlaces *places, GError **error);
