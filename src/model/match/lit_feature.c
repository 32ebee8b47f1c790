#include "model/match/lit_feature.h"

#include <glib.h>

char *lit_feature_tag(const char *feature)
{
    GString *tag = g_string_new(LIT_TAG_PREFIX);
    g_string_append(tag, feature);
    /* A tag's name cannot have these. */
    g_string_replace(tag, "+", "_plus", 0);
    g_string_replace(tag, "=", "_is_", 0);
    return g_string_free(tag, FALSE);
}
