/* The loader of each format, for the table in import.c, and what they share. */
#pragma once

#include "model/include.h"

bool onnxruntime_load(const Include *include, const char *text, Registry *registry, GError **error);

/* Applies the include's `expect` and `config`, and hands the entry to the registry. */
bool import_add_entry(const Include *include, Registry *registry, Entry *entry, GError **error);
