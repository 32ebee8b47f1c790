#include "import/described/meaning.h"

#include "base/text.h"
#include "import/common/account.h"
#include "import/described/field_conditions.h"
#include "import/described/test_selector.h"

enum { MOST_QUOTED = 100 };

void string_meaning_clear(StringMeaning *meaning)
{
    string_fields_clear(&meaning->fields);
    g_clear_pointer(&meaning->entry, entry_free);
}

/* False if the field is about something else. */
static bool take_note(Entry *entry, Facet field)
{
    char **note = NULL;
    if (g_str_equal(field.key, "reason"))
        note = &entry->notes.reason;
    else if (g_str_equal(field.key, "issue"))
        note = &entry->notes.issue;
    else if (g_str_equal(field.key, "owner"))
        note = &entry->notes.owner;
    else if (g_str_equal(field.key, "strict"))
        entry->doubt.is_lenient = word_is_false(field.value);
    else
        return false;
    if (note && !*note)
        *note = g_strstrip(g_strdup(field.value));
    return true;
}

static bool select_field(Selector *match, Matching matches, Facet field, GError **error)
{
    if (g_str_equal(field.key, "file"))
        select_file(match, field.value);
    else if (g_str_equal(field.key, "parameter"))
        select_parameter(match, field.value);
    else
        return select_facet(match, field.key, matches, field.value, error);
    return true;
}

static Condition *condition_of_clause(const Clause *clause)
{
    Condition *any = NULL;
    for (guint i = 0; i < clause->patterns->len; i++) {
        const Pattern *pattern = clause->patterns->pdata[i];
        Condition *one;
        if (pattern->kind == PATTERN_REGEX)
            one = condition_search(clause->key, pattern->text, NULL);
        else if (pattern->kind == PATTERN_EXACT)
            one = condition_compare(clause->key, RELATION_EQUAL, pattern->text);
        else
            one = condition_unknown(pattern->text);
        any = any ? condition_or(any, one) : one;
    }
    return any;
}

/* A second clause on one facet would give alternatives, where both must hold. So it joins `*when`. */
static void narrow_by(Selector *match, const Selector *more, Condition **when)
{
    for (guint i = 0; i < more->clauses->len; i++) {
        const Clause *clause = selector_at(more, i);
        if (selector_clause(match, clause->key))
            *when = condition_and(*when, condition_of_clause(clause));
        else
            selector_add_clause(match, clause);
    }
}

/* The values of one field are alternatives. */
static bool add_field(Entry *entry, const ListPart *part, const StringFields *fields, const char *key,
                      Condition **when, GError **error)
{
    g_autoptr(Selector) own = selector_new();
    bool has_test = !part->pattern || facets_get(fields->values, "test");
    FACETS_EACH (field, fields->values) {
        if (!g_str_equal(field.key, key) || take_note(entry, field))
            continue;
        /* Beside a test, a suite or a name only narrows it. */
        bool is_the_pattern =
            !has_test &&
            (g_str_equal(key, "name") || (g_str_equal(key, "suite") && !list_part_has_group(part, "name")));
        if (!select_field(own, is_the_pattern ? part->matches : MATCHES_EXACT, field, error))
            return false;
    }
    narrow_by(entry->match, own, when);
    return true;
}

static bool add_fields(Entry *entry, const ListPart *part, const StringFields *fields, Condition **when,
                       GError **error)
{
    static const char *const taken_elsewhere[] = {"test", "expect", "requires", "when", "tags", NULL};
    FACETS_EACH (field, fields->values) {
        bool is_first = facets_get(fields->values, field.key) == field.value;
        if (is_first && !g_strv_contains(taken_elsewhere, field.key) &&
            !add_field(entry, part, fields, field.key, when, error))
            return false;
    }
    return true;
}

/* A harness may run such a string as the parameter of a test of its own. */
static bool select_wrapped(Selector *match, const Description *description, const ListPart *part,
                           const char *test, GError **error)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, description->wrapped);
    for (void *start, *wrapper; g_hash_table_iter_next(&iterator, &start, &wrapper);) {
        if (!g_str_has_prefix(test, start))
            continue;
        g_autoptr(GString) whole = g_string_new(wrapper);
        g_string_replace(whole, "{test}", test, 1);
        return select_tests(match, part->matches, part->against, whole->str, error);
    }
    return true;
}

static bool select_test_field(Selector *match, const ListScan *scan, const ListPart *part, const char *test,
                              GError **error)
{
    return select_wrapped(match, scan->description, part, test, error) &&
           select_tests(match, part->matches, part->against, test, error);
}

static bool names_any_test(const Selector *match)
{
    return match->clauses->len > (selector_clause(match, "config") ? 1 : 0);
}

static FieldsOutcome build_entry(const ListScan *scan, const ListedString *string, StringMeaning *meaning,
                                 GError **error)
{
    const Site *site = string->site;
    const ListPart *part = site->part;
    const Facets *fields = meaning->fields.values;
    const char *test = string_fields_test(&meaning->fields, string);
    const char *oddity = test ? select_find_oddity(part->matches, part->against, test) : NULL;
    Entry *entry = meaning->entry;
    g_autoptr(Condition) when = condition_copy(site->when);
    if ((test && !oddity && !select_test_field(entry->match, scan, part, test, error)) ||
        (fields && !add_fields(entry, part, &meaning->fields, &when, error))) {
        error_locate(error, scan->path, string->line);
        return FIELDS_FAILED;
    }
    if (oddity || !names_any_test(entry->match)) {
        g_autofree char *quoted = text_summary(text_or(test, string->text), MOST_QUOTED);
        error_set(error, "'%s' %s", quoted, text_or(oddity, "names no test"));
        return FIELDS_NOT_UNDERSTOOD;
    }
    if (part->config && !selector_clause(entry->match, "config"))
        selector_add(entry->match, "config", PATTERN_EXACT, part->config, NULL);
    Condition *own = field_conditions_of(fields);
    if (own)
        when = condition_and(when, own);
    if (!import_set_when(entry, g_steal_pointer(&when), error))
        return FIELDS_NOT_UNDERSTOOD;
    return FIELDS_READ;
}

FieldsOutcome string_meaning_read(const ListScan *scan, const ListedString *string, StringMeaning *meaning,
                                  GError **error)
{
    *meaning = (StringMeaning){0};
    FieldsOutcome outcome = string_fields_read(scan, string, &meaning->fields, error);
    if (outcome != FIELDS_READ)
        return outcome;
    if (!string_fields_status(scan, &meaning->fields, string->site->part, &meaning->status, error))
        return FIELDS_NOT_UNDERSTOOD;
    if (string->site->is_never_met)
        meaning->status = STATUS_NONE;
    Expect expect = meaning->status < STATUS_NONE ? (Expect)meaning->status : EXPECT_SKIP;
    meaning->entry = entry_new(expect, scan->path, string->line);
    meaning->entry->source.offset = string->literal.start;
    meaning->entry->source.description = description_ref(scan->description);
    if (string->site->is_partly_read)
        meaning->entry->why_never_dead = "the description does not read all that is written with it";
    return build_entry(scan, string, meaning, error);
}

StringMeaning string_meaning_with(const ListScan *scan, const ListedString *string, const char *text)
{
    ListedString other = *string;
    other.text = text;
    StringMeaning meaning;
    if (string_meaning_read(scan, &other, &meaning, NULL) == FIELDS_READ)
        entry_collect_keys(meaning.entry);
    else
        g_clear_pointer(&meaning.entry, entry_free);
    return meaning;
}
