#include "model/edit/match_cost.h"

#include "base/text.h"

int match_value_cost(const char *key)
{
    return g_strv_contains((const char *const[]){"test", "name", "case", NULL}, key) ? COST_OF_NAME
                                                                                     : COST_OF_VALUE;
}

int match_cost(const Selector *selector)
{
    int cost = 0;
    for (guint i = 0; i < selector->clauses->len; i++)
        cost += COST_OF_CLAUSE + (int)selector_at(selector, i)->patterns->len *
                                     match_value_cost(selector_at(selector, i)->key);
    return cost;
}

static bool parse_opset(const char *text, gint64 *opset)
{
    return g_ascii_string_to_signed(text, 10, 0, G_MAXINT, opset, NULL);
}

static char *describe_range(const char *const *values, GHashTable *barred, bool closed)
{
    gint64 least = G_MAXINT, most = 0, opset;
    for (; *values; values++) {
        if (!parse_opset(*values, &opset))
            return NULL;
        least = MIN(least, opset);
        most = MAX(most, opset);
    }
    bool has_floor = closed, has_ceiling = closed;
    g_autofree const char **others = (const char **)g_hash_table_get_keys_as_array(barred, NULL);
    for (const char **other = others; *other; other++) {
        if (!parse_opset(*other, &opset) || (opset >= least && opset <= most))
            return NULL;
        has_floor |= opset < least;
        has_ceiling |= opset > most;
    }
    if (has_floor == has_ceiling)
        return g_strdup_printf(">=%d,<=%d", (int)least, (int)most);
    return has_floor ? g_strdup_printf(">=%d", (int)least) : g_strdup_printf("<=%d", (int)most);
}

void match_add_values(Selector *selector, const char *key, GHashTable *values, GHashTable *barred,
                      bool closed)
{
    guint count;
    g_autofree const char **sorted = (const char **)g_hash_table_get_keys_as_array(values, &count);
    qsort(sorted, count, sizeof *sorted, text_compare_indirect);
    g_autofree char *range =
        barred && count > 1 && g_str_equal(key, "opset") ? describe_range(sorted, barred, closed) : NULL;
    if (range)
        selector_add(selector, key, PATTERN_RANGE, range, NULL);
    for (guint i = 0; !range && i < count; i++)
        selector_add(selector, key, PATTERN_EXACT, sorted[i], NULL);
}
