#include "import/described/places.h"

#include "base/text.h"

#define CALL_MARK "()"

static bool has_name(const char *place, const char *dotted_name)
{
    bool has_stars = strchr(place, '*');
    for (const char *name = dotted_name; name; name = strchr(name, '.')) {
        name += *name == '.';
        if (has_stars ? g_pattern_match_simple(place, name) : g_str_equal(place, name))
            return true;
    }
    return false;
}

static char *without_call_mark(const char *place)
{
    return g_strndup(place, strlen(place) - (g_str_has_suffix(place, CALL_MARK) ? strlen(CALL_MARK) : 0));
}

bool place_is_variable(const ListPart *part, const char *dotted_name)
{
    return dotted_name && has_name(part->place, dotted_name);
}

bool place_is_call(const ListPart *part, const char *dotted_name)
{
    g_autofree char *place = without_call_mark(part->place);
    return dotted_name && has_name(place, dotted_name);
}

const ListPart *place_find_part(const ListScan *scan, const char *dotted_name, PlaceTest is_place)
{
    for (guint i = 0; i < scan->parts->len; i++)
        if (is_place(scan->parts->pdata[i], dotted_name))
            return scan->parts->pdata[i];
    return NULL;
}

char *place_last_name(const ListPart *part)
{
    const char *dot = strrchr(part->place, '.');
    return without_call_mark(dot ? dot + 1 : part->place);
}

static bool report_missing(ListScan *scan, const ListPart *part, const char *const *variables, GError **error)
{
    if (g_str_has_suffix(part->place, CALL_MARK))
        return true;
    g_autofree char *name = place_last_name(part);
    const char *nearest = strchr(part->place, '.') ? NULL : text_nearest(name, variables);
    if (nearest)
        return list_scan_fail(scan, part, error, "%s has no variable or call named '%s'; did you mean '%s'?",
                              scan->path, part->place, nearest);
    if (!strpbrk(name, G_CSET_a_2_z) || scan->description->preset)
        return list_scan_fail(scan, part, error, "%s has no variable named '%s'", scan->path, part->place);
    g_ptr_array_add(
        scan->warnings,
        g_strdup_printf("%s has no variable or call named '%s'; if all such calls are gone, write '%s()'",
                        scan->path, part->place, part->place));
    return true;
}

bool places_report_missing(ListScan *scan, GHashTable *found, const char *const *variables, GError **error)
{
    /* A preset has the names of several versions of its list. */
    if (scan->description->preset && g_hash_table_size(found))
        return true;
    for (guint i = 0; i < scan->parts->len; i++)
        if (!g_hash_table_contains(found, scan->parts->pdata[i]) &&
            !report_missing(scan, scan->parts->pdata[i], variables, error))
            return false;
    return true;
}
