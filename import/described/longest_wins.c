#include "import/described/longest_wins.h"

#include "import/described/field_conditions.h"
#include "import/described/test_selector.h"

typedef struct {
    const char *text;
    size_t length;
    size_t start_length; /* before the first wildcard */
    bool is_glob;
    guint order;      /* in the list, of the first line with this text */
    const char *tags; /* may be NULL */
    Entry *entry;
} Rival;

static int compare_texts(const void *a, const void *b)
{
    return strcmp(((const Rival *)a)->text, ((const Rival *)b)->text);
}

static GArray *collect_rivals(const ListScan *scan, const GArray *meanings)
{
    GArray *rivals = g_array_new(FALSE, FALSE, sizeof(Rival));
    for (guint i = 0; i < meanings->len; i++) {
        const StringMeaning *meaning = &g_array_index(meanings, StringMeaning, i);
        const ListedString *string = list_scan_string(scan, i);
        const char *text = meaning->entry ? string_fields_test(&meaning->fields, string) : NULL;
        Matching matches = string->site->part->matches;
        if (!text || string->site->when || (!matching_is_glob(matches) && matches != MATCHES_PREFIX))
            continue;
        Rival rival = {
            .text = text,
            .length = strlen(text),
            .start_length = matching_is_glob(matches) ? glob_start_length(matches, text) : strlen(text),
            .tags = facets_get(meaning->fields.values, "tags"),
            .entry = meaning->entry,
            .order = i,
        };
        rival.is_glob = matches == MATCHES_PREFIX || rival.start_length < rival.length;
        g_array_append_val(rivals, rival);
    }
    /* The sort is stable. */
    g_array_sort(rivals, compare_texts);
    Rival *all = (Rival *)rivals->data;
    for (guint i = 1; i < rivals->len; i++)
        if (g_str_equal(all[i].text, all[i - 1].text))
            all[i].order = all[i - 1].order;
    return rivals;
}

/* An exception can hold tags, but no other condition. */
static bool wins_over(const Rival *rival, const Rival *glob)
{
    bool has_only_tags = !rival->entry->when || (rival->tags && rival->entry->when->kind == CONDITION_SEARCH);
    bool wins_a_tie = rival->length == glob->length && rival->order < glob->order;
    return has_only_tags && (!rival->is_glob || rival->length > glob->length || wins_a_tie);
}

static void add_exception(const Rival *glob, const Rival *winner)
{
    Selector *except = selector_new();
    for (guint i = 0; i < winner->entry->match->clauses->len; i++)
        selector_add_clause(except, selector_at(winner->entry->match, i));
    if (winner->tags && g_strcmp0(winner->tags, glob->tags) != 0)
        selector_add_pattern(except, HARNESS_TAGS, winner->entry->when->regex);
    g_ptr_array_add(glob->entry->excepts, except);
}

static bool starts_like(const Rival *rival, const Rival *glob)
{
    return strncmp(rival->text, glob->text, glob->start_length) == 0;
}

/* In sorted order, the lines that start as the glob does are its neighbours. */
static void except_neighbours(const GArray *rivals, guint index)
{
    const Rival *all = (const Rival *)rivals->data;
    const Rival *glob = &all[index];
    guint first = index;
    while (first > 0 && starts_like(&all[first - 1], glob))
        first--;
    for (guint i = first; i < rivals->len && starts_like(&all[i], glob); i++)
        if (wins_over(&all[i], glob))
            add_exception(glob, &all[i]);
}

/* A longer glob with an earlier wildcard can win too. Its neighbours are those that it may win over. */
static void except_from_neighbours(const GArray *rivals, guint index)
{
    const Rival *all = (const Rival *)rivals->data;
    const Rival *winner = &all[index];
    guint first = index;
    while (first > 0 && starts_like(&all[first - 1], winner))
        first--;
    for (guint i = first; i < rivals->len && starts_like(&all[i], winner); i++)
        if (all[i].is_glob && !starts_like(winner, &all[i]) && wins_over(winner, &all[i]))
            add_exception(&all[i], winner);
}

void longest_wins_apply(const ListScan *scan, const GArray *meanings)
{
    g_autoptr(GArray) rivals = collect_rivals(scan, meanings);
    for (guint i = 0; i < rivals->len; i++) {
        const Rival *rival = &g_array_index(rivals, Rival, i);
        if (rival->is_glob)
            except_neighbours(rivals, i);
        if (rival->start_length + 1 < rival->length)
            except_from_neighbours(rivals, i);
    }
}
