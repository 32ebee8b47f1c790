#include "model/judge/open_doubt.h"

/* `cuda=12.4` and `asan=on` name their keys, and `cuda=none` does not. */
static bool is_switched_on(const char *value)
{
    g_autofree char *lower = g_ascii_strdown(value, -1);
    bool is_version = g_ascii_isdigit(*value) && !g_str_equal(value, "0");
    return is_version || g_strv_contains((const char *const[]){"true", "yes", "on", NULL}, lower);
}

static bool is_at_place(const Environment *environment, const DoubtWords *words, guint place)
{
    FACETS_EACH (tag, environment->tags) {
        if (doubt_words_name_place(words, tag.value, place))
            return true;
        if (is_switched_on(tag.value) && doubt_words_name_place(words, tag.key, place))
            return true;
    }
    return doubt_words_name_place(words, environment->config, place);
}

/* A test that fails there keeps its mask, so it leaves nothing open. Cells are in the order of their tests.
 */
static bool all_tests_ran_at(const GArray *cells, const DoubtWords *words, guint place)
{
    bool has_run = false;
    for (guint i = 0; i < cells->len; i++) {
        const Cell *cell = &g_array_index(cells, Cell, i);
        if (!has_run && (cell->state == CELL_FAILING || cell_is_proven(cell)))
            has_run = is_at_place(cell->environment, words, place);
        if (i + 1 < cells->len && cell[1].test == cell->test)
            continue;
        if (!has_run)
            return false;
        has_run = false;
    }
    return true;
}

static bool all_streaks_are_long(const GArray *cells)
{
    for (guint i = 0; i < cells->len; i++) {
        const Cell *cell = &g_array_index(cells, Cell, i);
        if (cell->state != CELL_FAILING && (cell->streak < STABILITY_WINDOW || !cell->spans_commits))
            return false;
    }
    return true;
}

static bool has_pass(const GArray *cells)
{
    for (guint i = 0; i < cells->len; i++)
        if (g_array_index(cells, Cell, i).state == CELL_PASSING)
            return true;
    return false;
}

static bool is_answered(const DoubtSign *sign, const GArray *cells, const DoubtWords *words)
{
    if (sign->kind == DOUBT_PLATFORM)
        return has_pass(cells) && all_tests_ran_at(cells, words, sign->place);
    return sign->kind == DOUBT_FLAKY && has_pass(cells) && all_streaks_are_long(cells);
}

const DoubtSign *open_doubt_find(const Entry *entry, const GArray *cells, const DoubtWords *words)
{
    const GPtrArray *signs = entry->doubt.signs;
    for (guint i = 0; signs && i < signs->len; i++)
        if (!is_answered(signs->pdata[i], cells, words))
            return signs->pdata[i];
    return NULL;
}
