/* Paths with wildcards. A star is any text within one name, and a name that is two stars is any number of
 * folders. Neither stands for a hidden name, such as .git. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* One part for each level. The last part is never the one for any depth. */
char **path_pattern_split(const char *pattern);
bool path_pattern_is_any_depth(const char *part);
/* Whether two stars stand inside a longer name, where they mean no more than one. */
bool path_pattern_has_stray_stars(const char *pattern);

bool path_pattern_fits_name(const char *part, const char *name);
bool path_pattern_fits(char *const *parts, const char *path);
/* Appends the files on disk that fit, in no order and perhaps twice. A folder that cannot be listed is
 * appended too, so that reading it tells why. */
void path_pattern_find(const char *pattern, GPtrArray *paths);
