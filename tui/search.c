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
        .negated = *word == '!',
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
        if (!**word || g_str_equal(*word, "!"))
            continue;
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

static bool test_has_text(const ItemSearch *search, guint32 test, const SearchTerm *term)
{
    const char *text = facet_index_test_text(search->facets, test);
    if (!term->any_case)
        return strstr(text, term->text) != NULL;
    if (g_str_is_ascii(term->text))
        return strcasestr(text, term->text) != NULL;
    g_autofree char *lower = g_utf8_strdown(text, -1);
    return strstr(lower, term->text) != NULL;
}

static bool test_has_texts(const ItemSearch *search, guint32 test, const SearchTerm *const *terms,
                           guint count)
{
    for (guint i = 0; i < count; i++)
        if (!test_has_text(search, test, terms[i]))
            return false;
    return true;
}

/* Whether one of the item's tests has them all. */
static bool covers_texts(const ItemSearch *search, const Item *item, const SearchTerm *const *terms,
                         guint count)
{
    if (item->test)
        return test_has_texts(search, item->test, terms, count);
    for (guint i = 0; item->assessment && i < item->assessment->cells->len; i++)
        if (test_has_texts(search, assessment_cell(item->assessment, i)->test, terms, count))
            return true;
    return false;
}

bool search_accepts(const ItemSearch *search, guint index)
{
    Item *item = &g_array_index(search->items, Item, index);
    g_autofree const SearchTerm **lacking = g_new(const SearchTerm *, search->terms->len);
    guint lacking_count = 0;
    for (guint i = 0; i < search->terms->len; i++) {
        const SearchTerm *term = &g_array_index(search->terms, SearchTerm, i);
        if (term->accepted) {
            if (facet_index_has(search->facets, index, term->accepted) == term->negated)
                return false;
        } else if (term->negated) {
            if (has_text(item, term) || covers_texts(search, item, &term, 1))
                return false;
        } else if (!has_text(item, term)) {
            lacking[lacking_count++] = term;
        }
    }
    return !lacking_count || covers_texts(search, item, lacking, lacking_count);
}
