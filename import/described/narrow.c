#include "import/described/narrow.h"

#include "base/text.h"
#include "import/common/regex_narrowing.h"
#include "import/described/meaning.h"
#include "import/described/new_strings.h"
#include "import/described/test_selector.h"
#include "model/match/matcher.h"

typedef struct {
    const Wording *wording;
    const ListedString *string;
    const Narrowing *narrowing;
    Span test_span;
    const char *test; /* the text there */
} StringNarrower;

/* What the harness compares, where the description leaves that open: the first form in which the string
 * covers every kept test. */
static Against find_against(const StringNarrower *narrower)
{
    static const Against forms[] = {AGAINST_NAME, AGAINST_METHOD, AGAINST_DOTTED};
    const ListPart *part = narrower->string->site->part;
    if (part->pattern && !list_part_has_group(part, "test"))
        return AGAINST_NAME;
    if (part->against != AGAINST_ANY || part->matches == MATCHES_EXACT)
        return part->against;
    const GPtrArray *kept = narrower->narrowing->kept;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        Selector *match = selector_new();
        bool covers_all = select_tests(match, part->matches, forms[i], narrower->test, NULL);
        for (guint j = 0; covers_all && j < kept->len; j++) {
            Subject subject = point_subject(kept->pdata[j]);
            covers_all = selector_matches(match, &subject) == TRUTH_TRUE;
        }
        selector_free(match);
        if (covers_all)
            return forms[i];
    }
    return AGAINST_NODE_ID;
}

/* Sorted, and each once. NULL if one cannot be spelt. */
static GPtrArray *spell_points(const StringNarrower *narrower, Against against, const GPtrArray *points)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < points->len; i++) {
        const Test *test = ((Point *)points->pdata[i])->test;
        g_autofree char *name =
            wording_of_test(narrower->wording, narrower->string->site->part, against, test);
        if (!name)
            return NULL;
        if (!g_hash_table_contains(seen, name)) {
            g_hash_table_add(seen, name);
            g_ptr_array_add(names, g_steal_pointer(&name));
        }
    }
    g_ptr_array_sort(names, text_compare_indirect);
    return g_steal_pointer(&names);
}

/* NULL if there is none. */
static char *narrow_regex(const StringNarrower *narrower, const GPtrArray *kept, const GPtrArray *freed)
{
    Matching matches = narrower->string->site->part->matches;
    bool has_lookahead = narrower->wording->scan->description->has_lookahead;
    bool spares_unseen = narrower->narrowing->spares_unseen;
    if (matches == MATCHES_REGEX && has_lookahead)
        return regex_narrow(narrower->test, kept, freed, spares_unseen ? UNSEEN_STAY : UNSEEN_MAY_GO);
    g_autofree char *kept_names = spares_unseen ? NULL : regex_of_names(kept);
    g_autofree char *only_kept = kept_names ? g_strconcat("^", kept_names, NULL) : NULL;
    g_autofree char *freed_names = regex_of_names(freed);
    g_autofree char *without_freed = NULL;
    if (has_lookahead && regex_can_be_wrapped(narrower->test))
        without_freed = g_strdup_printf("(?!%s)(?:%s)", freed_names, narrower->test);
    if (only_kept && (!without_freed || strlen(only_kept) < strlen(without_freed)))
        return g_steal_pointer(&only_kept);
    return g_steal_pointer(&without_freed);
}

/* The whole texts of the strings that take its place; there may be none. */
static GPtrArray *propose_texts(const StringNarrower *narrower, const GPtrArray *kept, const GPtrArray *freed)
{
    const ListPart *part = narrower->string->site->part;
    g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func(g_free);
    char *regex = matching_is_regex(part->matches) ? narrow_regex(narrower, kept, freed) : NULL;
    if (regex)
        g_ptr_array_add(tests, regex);
    for (guint i = 0; !matching_is_regex(part->matches) && i < kept->len; i++)
        g_ptr_array_add(tests, wording_as_pattern(part, kept->pdata[i]));
    const char *old = narrower->string->text;
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < tests->len; i++)
        g_ptr_array_add(texts, item_with(old, (Span){0, strlen(old)}, narrower->test_span, tests->pdata[i]));
    return texts;
}

/* The first point for which being covered is not `wanted`, or NULL. */
static const Point *find_wrong(const Matcher *matcher, const GPtrArray *points, bool wanted)
{
    for (guint i = 0; i < points->len; i++) {
        Subject subject = point_subject(points->pdata[i]);
        g_autoptr(GPtrArray) found = g_ptr_array_new();
        matcher_find(matcher, &subject, found);
        bool is_covered = false;
        for (guint j = 0; j < found->len; j++)
            is_covered |= entry_selects(found->pdata[j], &subject) != TRUTH_FALSE;
        if (is_covered != wanted)
            return points->pdata[i];
    }
    return NULL;
}

static void check_texts(const StringNarrower *narrower, const GPtrArray *texts, Edit *change)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
    for (guint i = 0; i < texts->len; i++) {
        g_auto(StringMeaning) meaning =
            string_meaning_with(narrower->wording->scan, narrower->string, texts->pdata[i]);
        if (!meaning.entry)
            continue;
        meaning.entry->index = entries->len;
        g_ptr_array_add(entries, g_steal_pointer(&meaning.entry));
    }
    g_autoptr(Matcher) matcher = matcher_new(entries, NULL);
    const Point *lost = find_wrong(matcher, narrower->narrowing->kept, true);
    const Point *stuck = find_wrong(matcher, narrower->narrowing->freed, false);
    if (lost)
        edit_refuse(change, "this list has no words for %s alone, which must stay", lost->test->id);
    else if (stuck)
        edit_refuse(change, "this list has no words that free %s and keep the others", stuck->test->id);
}

static void replace_string(const ListedString *string, const GPtrArray *texts, Edit *change, Splices *splices)
{
    bool is_one = texts->len == 1;
    if (!is_one && (!string->holder || string->holder->takes_one_item)) {
        edit_refuse(change, "it stands where only one string can");
        return;
    }
    Span item = is_one ? string->literal : holder_item(string->holder, string->index)->span;
    g_autofree char *joint = is_one ? NULL : holder_joint(string->holder, string->index, splices->text);
    g_autoptr(GString) items = g_string_new(NULL);
    /* The item of an indented line starts after the match. */
    item.start = MIN(item.start, string->literal.start);
    for (guint i = 0; i < texts->len; i++) {
        g_autofree char *literal = string->quote(splices->text, string, texts->pdata[i]);
        if (!literal) {
            edit_refuse(change, "its quotes cannot hold '%s'", (char *)texts->pdata[i]);
            return;
        }
        g_autofree char *copy = item_with(splices->text, item, string->literal, literal);
        g_string_append(items, i ? joint : "");
        g_string_append(items, i ? g_strchug(copy) : copy);
    }
    splices_replace(splices, item, items->str);
}

void described_narrow(const Wording *wording, const ListedString *string, Edit *change, Splices *splices)
{
    g_auto(StringFields) fields = {0};
    string_fields_read(wording->scan, string, &fields, NULL);
    g_autofree char *test = span_text(string->text, fields.test_span);
    StringNarrower narrower = {
        .wording = wording,
        .string = string,
        .narrowing = &change->narrowing,
        .test_span = fields.test_span,
        .test = test,
    };
    Against against = find_against(&narrower);
    g_autoptr(GPtrArray) kept = spell_points(&narrower, against, change->narrowing.kept);
    g_autoptr(GPtrArray) freed = spell_points(&narrower, against, change->narrowing.freed);
    if (!*test || !kept || !freed || !freed->len) {
        edit_refuse(change, "this list has no words for some of its tests alone");
        return;
    }
    if (change->narrowing.spares_unseen && !matching_is_regex(string->site->part->matches)) {
        edit_refuse(change, "the tests that must stay are known only from a complete run");
        return;
    }
    g_autoptr(GPtrArray) texts = propose_texts(&narrower, kept, freed);
    if (!texts->len)
        edit_refuse(change, "no regex that its harness takes tells the tests to keep from those to free");
    else
        check_texts(&narrower, texts, change);
    if (!change->refusal)
        replace_string(string, texts, change, splices);
}
