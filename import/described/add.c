#include "import/described/add.h"

#include "base/text.h"
#include "import/described/new_strings.h"
#include "import/described/template.h"

/* The first text from these fields that reads back as a mask of the test. */
static char *try_fields(const Wording *wording, const Site *site, const FailedTest *test,
                        const Facets *fields, StringMeaning *meaning)
{
    g_autofree char *text = template_fill(site->part, fields);
    if (!text)
        return NULL;
    *meaning = new_string_meaning(wording->scan, site, text);
    Subject subject = point_subject(test->point);
    bool would_hold = meaning->status == STATUS_SKIP || (meaning->status < STATUS_NONE && !test->crashes);
    if (meaning->entry && would_hold && entry_applies(meaning->entry, &subject) == TRUTH_TRUE)
        return g_steal_pointer(&text);
    string_meaning_clear(meaning);
    return NULL;
}

/* These would end the reason early for many a harness. */
static char *plain_reason(const char *reason)
{
    g_autofree char *plain = text_on_one_line(reason);
    g_strdelimit(plain, "(", '[');
    g_strdelimit(plain, ")", ']');
    GString *text = g_string_new(plain);
    g_string_replace(text, "#", "no. ", 0);
    return g_string_free(text, FALSE);
}

/* NULL if the test cannot be named as the harness wants it. */
static Facets *fields_of_test(const Wording *wording, const ListPart *part, const Test *test)
{
    bool has_test = !part->pattern || list_part_has_group(part, "test");
    g_autofree char *spelt = wording_of_test(wording, part, has_test ? part->against : AGAINST_NAME, test);
    if (!spelt)
        return NULL;
    g_autofree char *pattern = wording_as_pattern(part, spelt);
    g_autofree char *reason = plain_reason(wording->addition->reason);
    Facets *fields = facets_new();
    facets_add(fields, has_test ? "test" : "name", pattern);
    facets_add(fields, "reason", reason);
    if (!has_test)
        facets_add(fields, "suite", test->suite);
    return fields;
}

char *described_string_for(const Wording *wording, const Site *site, const FailedTest *test,
                           StringMeaning *meaning)
{
    g_autoptr(Facets) known = fields_of_test(wording, site->part, test->point->test);
    g_autoptr(GPtrArray) words = wording_of_status(wording, test->crashes ? STATUS_SKIP : STATUS_XFAIL);
    g_ptr_array_extend_and_steal(words, wording_of_status(wording, STATUS_SKIP));
    g_ptr_array_add(words, NULL);
    for (guint i = 0; known && i < words->len; i++) {
        g_autoptr(Facets) fields = facets_copy(known);
        if (words->pdata[i])
            facets_add(fields, "expect", words->pdata[i]);
        char *text = try_fields(wording, site, test, fields, meaning);
        /* The other facets are given only to a pattern that insists on them. */
        facets_add(fields, "config", test->point->config);
        facets_fill(fields, test->point->facets);
        if (!text && site->part->pattern)
            text = try_fields(wording, site, test, fields, meaning);
        if (text)
            return text;
    }
    return NULL;
}

/* An xfail shows when it is no longer needed, and a narrow entry hides least. */
static guint rank_of(const StringMeaning *meaning, const ListPart *part)
{
    const guint weight_of_xfail = 100;
    guint rank = 1 + meaning->entry->match->clauses->len + (part->matches == MATCHES_EXACT);
    return rank + (meaning->status == STATUS_XFAIL ? weight_of_xfail : 0);
}

static void place_test(const Wording *wording, const GPtrArray *sites, FailedTest *test, GPtrArray **texts)
{
    g_autofree char *best = NULL;
    guint best_site = 0;
    guint best_rank = 0;
    for (guint i = 0; i < sites->len; i++) {
        const Site *site = sites->pdata[i];
        g_auto(StringMeaning) meaning = {0};
        g_autofree char *text = described_string_for(wording, site, test, &meaning);
        if (text && rank_of(&meaning, site->part) > best_rank) {
            best_rank = rank_of(&meaning, site->part);
            best_site = i;
            g_free(best);
            best = g_steal_pointer(&text);
        }
    }
    const char *registry = wording->addition->registry_path;
    if (best)
        g_ptr_array_add(texts[best_site], g_steal_pointer(&best));
    else if (test->crashes)
        failed_test_refuse(test,
                           "it takes its runner down, and this list has no place to skip it; add it to the "
                           "registry with --into %s",
                           registry);
    else
        failed_test_refuse(test,
                           "this list has no place, or no words, for an entry that masks it here; add it to "
                           "the registry with --into %s",
                           registry);
}

static GPtrArray *without_repeats(const GPtrArray *texts)
{
    GPtrArray *distinct = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < texts->len; i++)
        if (g_hash_table_add(seen, texts->pdata[i]))
            g_ptr_array_add(distinct, texts->pdata[i]);
    return distinct;
}

void described_add_tests(const ListScan *scan, ListAddition *addition, Splices *splices)
{
    g_auto(Wording) wording = wording_of(scan, addition);
    g_autoptr(GPtrArray) sites = new_strings_find_sites(scan);
    g_autoptr(GPtrArray) by_site = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < sites->len; i++)
        g_ptr_array_add(by_site, g_ptr_array_new_with_free_func(g_free));
    for (guint i = 0; i < addition->tests->len; i++)
        place_test(&wording, sites, addition->tests->pdata[i], (GPtrArray **)by_site->pdata);
    for (guint i = 0; i < sites->len; i++) {
        g_autoptr(GPtrArray) texts = without_repeats(by_site->pdata[i]);
        g_autoptr(GPtrArray) reasons = g_ptr_array_new();
        while (reasons->len < texts->len)
            g_ptr_array_add(reasons, (char *)addition->reason);
        if (texts->len)
            new_strings_write(scan, sites->pdata[i], texts, reasons, addition->reason, splices);
    }
    holders_edit(scan->holders, splices);
}
