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

static bool is_false(const char *word)
{
    g_autofree char *lower = g_ascii_strdown(word, -1);
    return g_strv_contains((const char *const[]){"false", "no", "off", "0", NULL}, lower);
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
        entry->doubt.is_lenient = is_false(field.value);
    else
        return false;
    if (note && !*note)
        *note = g_strstrip(g_strdup(field.value));
    return true;
}

static bool take_field(Entry *entry, const ListPart *part, const char *test, Facet field, GError **error)
{
    static const char *const taken_elsewhere[] = {"test", "expect", "requires", "when", "tags", NULL};
    if (g_strv_contains(taken_elsewhere, field.key) || take_note(entry, field))
        return true;
    /* Beside a test, a suite or a name only narrows it. */
    bool is_the_pattern = !test && (g_str_equal(field.key, "name") ||
                                    (g_str_equal(field.key, "suite") && !list_part_has_group(part, "name")));
    if (g_str_equal(field.key, "file"))
        select_file(entry->match, field.value);
    else if (g_str_equal(field.key, "parameter"))
        select_parameter(entry->match, field.value);
    else
        return select_facet(entry->match, field.key, is_the_pattern ? part->matches : MATCHES_EXACT,
                            field.value, error);
    return true;
}

/* Two fields that each give a clause on one facet would make alternatives, where both must hold. */
static Selector *select_by_fields(Entry *entry, const ListPart *part, const char *test, const Facets *fields,
                                  GError **error)
{
    Selector *by_test = entry->match;
    entry->match = selector_new();
    bool ok = true;
    FACETS_EACH (field, fields)
        ok = ok && take_field(entry, part, test, field, error);
    Selector *by_fields = entry->match;
    entry->match = by_test;
    if (!ok)
        g_clear_pointer(&by_fields, selector_free);
    return by_fields;
}

static bool add_fields(Entry *entry, const ListPart *part, const char *test, const Facets *fields,
                       GError **error)
{
    Selector *by_fields = select_by_fields(entry, part, test, fields, error);
    if (!by_fields)
        return false;
    for (guint i = 0; i < by_fields->clauses->len; i++)
        if (!selector_clause(entry->match, selector_at(by_fields, i)->key))
            selector_add_clause(entry->match, selector_at(by_fields, i));
    selector_free(by_fields);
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
    if ((test && !oddity && !select_test_field(entry->match, scan, part, test, error)) ||
        (fields && !add_fields(entry, part, test, fields, error))) {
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
    Condition *when = condition_copy(site->when);
    Condition *own = field_conditions_of(fields);
    if (!import_set_when(entry, own ? condition_and(when, own) : when, error))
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
