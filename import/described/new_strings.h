/* Puts new strings into a list, in the style of those that it has. */
#pragma once

#include "import/described/meaning.h"

/* The sites that can take a string which always holds: the last of each kind. */
GPtrArray *new_strings_find_sites(const ListScan *scan);
/* What the text would mean there. */
StringMeaning new_string_meaning(const ListScan *scan, const Site *site, const char *text);
/* Hands the texts to the site's holder, or writes them in its vacancy. Each has its reason, for a field that
 * takes one. Else `remark`, which may be NULL, becomes a comment over them. */
void new_strings_write(const ListScan *scan, const Site *site, const GPtrArray *texts,
                       const GPtrArray *reasons, const char *remark, Splices *splices);
/* The item with `inner`, which lies in it, replaced. */
char *item_with(const char *text, Span item, Span inner, const char *replacement);
