#include "tui/search.h"

#include "base/text.h"

typedef struct {
    bool negated;
    char *text;
    bool any_case;
    bool *accepted; /* from facet_index_match(); NULL unless the word names a facet */
} SearchTerm;

struct ItemSearch {
    GArray *items;
    FacetIndex *facets;
    GArray *terms;
};

static void search_term_clear(void *term)
{
    g_free(((SearchTerm *)term)->text);
    g_free(((SearchTerm *)term)->accepted);
}

static SearchTerm parse_term(const char *word, FacetIndex *facets)
{
    const char *text = *word == '!' ? word + 1 : word;
    g_autofree char *lower = g_utf8_strdown(text, -1);
    SearchTerm term = {
        .negated = *word == '!' && *text,
        .text = g_strdup(text),
        .any_case = g_str_equal(lower, text),
    };
    const char *equals = strchr(text, '=');
    if (equals) {
        g_autofree char *key = g_strndup(text, (gsize)(equals - text));
        term.accepted = facet_index_match(facets, key, equals + 1);
    }
    return term;
}

ItemSearch *search_new(const char *filter, GArray *items, FacetIndex *facets)
{
    ItemSearch *search = g_new(ItemSearch, 1);
    *search = (ItemSearch){
        .items = items, .facets = facets, .terms = g_array_new(FALSE, FALSE, sizeof(SearchTerm))};
    g_array_set_clear_func(search->terms, search_term_clear);
    g_auto(GStrv) words = g_strsplit(text_or(filter, ""), " ", -1);
    for (char **word = words; *word; word++) {
        SearchTerm term = parse_term(*word, facets);
        g_array_append_val(search->terms, term);
    }
    return search;
}

void search_free(ItemSearch *search)
{
    g_array_unref(search->terms);
    g_free(search);
}

static bool has_text(Item *item, const SearchTerm *term)
{
    if (term->any_case && !item->folded_text)
        item->folded_text =
            g_str_is_ascii(item->text) ? g_ascii_strdown(item->text, -1) : g_utf8_strdown(item->text, -1);
    return strstr(term->any_case ? item->folded_text : item->text, term->text);
}

bool search_accepts(const ItemSearch *search, guint item)
{
    for (guint i = 0; i < search->terms->len; i++) {
        const SearchTerm *term = &g_array_index(search->terms, SearchTerm, i);
        bool holds = term->accepted ? facet_index_has(search->facets, item, term->accepted)
                                    : has_text(&g_array_index(search->items, Item, item), term);
        if (holds == term->negated)
            return false;
    }
    return true;
}
