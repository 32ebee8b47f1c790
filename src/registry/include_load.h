/* Reads one item of a registry's `include`. */
#pragma once

#include "model/match/include.h"
#include "registry/fields.h"

typedef struct {
    Include include; /* without its sources; its texts are interned */
    Description *description;
} LoadedInclude;

bool include_load(const Fields *fields, const YamlNode *node, const Importer *importer,
                  LoadedInclude *loaded);
/* The importer's formats and the presets for lists, ending with NULL. The array lends them. */
GPtrArray *include_format_names(const Importer *importer);

static inline void loaded_include_clear(LoadedInclude *loaded)
{
    g_clear_pointer(&loaded->description, description_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LoadedInclude, loaded_include_clear)
