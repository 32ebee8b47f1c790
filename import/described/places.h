/* The `within` of a description: the name of a variable or of a call, with stars for any text. */
#pragma once

#include "import/described/list_scan.h"

/* The place may leave out the first parts of the dotted name. With `()` at its end it is only a call. */
bool place_is_variable(const ListPart *part, const char *dotted_name);
bool place_is_call(const ListPart *part, const char *dotted_name);
typedef bool (*PlaceTest)(const ListPart *part, const char *dotted_name);
/* The first part that passes one of those two tests, or NULL. */
const ListPart *place_find_part(const ListScan *scan, const char *dotted_name, PlaceTest is_place);
/* The last part of its name. */
char *place_last_name(const ListPart *part);

/* Reports the parts that are not in `found`. A misspelt variable is an error, but the last call of a name may
 * just have been deleted. `variables` are those of the file, and end with NULL. */
bool places_report_missing(ListScan *scan, GHashTable *found, const char *const *variables, GError **error);
