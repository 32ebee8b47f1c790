#include "model/judge/near_miss.h"

#include "model/judge/near_miss_values.h"
#include "model/judge/pull_needs.h"
#include "model/judge/spelling.h"
#include "model/match/prefix_tree.h"
#include "model/match/test_forms.h"

typedef enum {
    PROBE_RESPELT,    /* the test's name, spelt in another way */
    PROBE_WITH_TEXT,  /* its name, and then words that are no part of a name */
    PROBE_WITH_PARTS, /* its name, and then what could be a parameter or a subtest that is gone */
    PROBE_NEAR_NAME,  /* see Entry.near_names */
    PROBE_START,      /* the start of its name */
    PROBE_INSIDE,     /* any part of its identity */
} ProbeKind;

/* One way in which an entry's text may be about a test. */
typedef struct {
    NearMiss *miss;
    const Clause *clause;
    ProbeKind kind;
    char *suite; /* what it says of the suite, respelt; empty for nothing */
} Probe;

typedef struct {
    const HistoryIndex *index;
    TestSet *wanted;
    PrefixTree *tree;    /* of probes, by the respelt text that they look for */
    PrefixTree *insides; /* the same for PROBE_INSIDE */
    GPtrArray *probes;
    GString *scratch;
    guint32 test;      /* the one at hand */
    TestRecord record; /* its results, once they are needed */
} NameSearch;

static void probe_free(void *probe)
{
    g_free(((Probe *)probe)->suite);
    g_free(probe);
}

static void add_probe(NameSearch *search, Probe probe, const char *suite, const char *text)
{
    spelling_of_name(search->scratch, suite);
    g_autofree char *respelt_suite = g_strdup(search->scratch->str);
    spelling_of_name(search->scratch, text);
    if (!search->scratch->len)
        return;
    probe.suite = g_steal_pointer(&respelt_suite);
    Probe *kept = g_memdup2(&probe, sizeof probe);
    g_ptr_array_add(search->probes, kept);
    if (probe.kind == PROBE_INSIDE)
        prefix_tree_add(search->insides, search->scratch->str, false, kept);
    else
        prefix_tree_add(search->tree, search->scratch->str, probe.kind != PROBE_START, kept);
}

/* The text may be a whole identity, a name, or a name under a suite that has moved. */
static void add_probes_of_text(NameSearch *search, Probe probe, const char *text)
{
    add_probe(search, probe, "", text);
    g_auto(TestName) parsed = test_name_parse(text);
    if (*parsed.suite)
        add_probe(search, probe, parsed.suite, parsed.name);
}

static void add_probes_of_pattern(NameSearch *search, Probe probe, const char *text)
{
    probe.kind = PROBE_RESPELT;
    add_probes_of_text(search, probe, text);
    probe.kind = PROBE_START;
    add_probes_of_text(search, probe, text);
    int depth = 0;
    for (const char *at = text; *at; at++) {
        bool ends_name =
            strchr(" \t,;#|=@(", *at) || (at[0] == ':' && at[1] != ':' && at > text && at[-1] != ':');
        if (depth == 0 && (ends_name || strchr("[/", *at))) {
            g_autofree char *start = g_strndup(text, (gsize)(at - text));
            probe.kind = ends_name ? PROBE_WITH_TEXT : PROBE_WITH_PARTS;
            add_probes_of_text(search, probe, start);
        }
        depth += (*at == '[') - (*at == ']' && depth > 0);
    }
}

/* A description may be wrong about how its harness matches, as when it leaves out `matches: substring`. A
 * preset is known to be right. */
static bool may_match_more_loosely(const Entry *entry, const char *key)
{
    const Description *description = entry->source.description;
    bool is_about_test = g_str_equal(key, "test") || g_str_equal(key, "name") || test_form_is_key(key);
    return description && !description->preset && is_about_test;
}

static void add_probes_of_part(NameSearch *search, Probe probe, const Pattern *pattern)
{
    probe.kind = PROBE_INSIDE;
    if (pattern->kind == PATTERN_EXACT)
        add_probes_of_text(search, probe, pattern->text);
    if (pattern->kind != PATTERN_GLOB)
        return;
    /* Many harnesses take a glob's brackets for a class of characters. */
    const char *start = pattern->text + strspn(pattern->text, "*");
    size_t length = strcspn(start, "*[");
    g_autofree char *part = g_strndup(start, length);
    if (start[length] != '*' || !start[length + 1])
        add_probes_of_text(search, probe, part);
}

static void add_probes_of_entry(NameSearch *search, NearMiss *miss)
{
    const Selector *match = miss->entry->match;
    for (guint i = 0; i < match->clauses->len; i++) {
        const Clause *clause = selector_at(match, i);
        for (guint j = 0; j < clause->patterns->len; j++) {
            const Pattern *pattern = clause->patterns->pdata[j];
            if (pattern_names_test(pattern, clause->key))
                add_probes_of_pattern(search, (Probe){.miss = miss, .clause = clause}, pattern->text);
            if (may_match_more_loosely(miss->entry, clause->key))
                add_probes_of_part(search, (Probe){.miss = miss, .clause = clause}, pattern);
        }
    }
}

static bool ends_with_words(const char *text, const char *end)
{
    size_t extra = strlen(text) - strlen(end);
    return g_str_has_suffix(text, end) && (extra == 0 || text[extra - 1] == '_');
}

/* Runners that start in different folders give one suite a longer or a shorter path. */
static bool may_be_suite(const NameSearch *search, const char *wanted)
{
    if (!*wanted)
        return true;
    g_autoptr(GString) suite = g_string_new(NULL);
    spelling_of_name(suite, history_test(search->index->history, search->test)->suite);
    return !suite->len || ends_with_words(suite->str, wanted) || ends_with_words(wanted, suite->str);
}

static bool fits_other_clauses(const Probe *probe, const TestRecord *record, const Environment *environment)
{
    const Selector *match = probe->miss->entry->match;
    g_autoptr(Selector) others = selector_new();
    for (guint i = 0; i < match->clauses->len; i++)
        if (selector_at(match, i) != probe->clause)
            selector_add_clause(others, selector_at(match, i));
    Subject subject = test_record_presume(record, environment);
    subject.hidden_keys = test_record_unsure_keys(record);
    /* If this clause holds, then an `except` is why the entry lacks the test. */
    bool misses_by_name =
        clause_accepts(probe->clause, subject_get(&subject, probe->clause->key)) == TRUTH_FALSE;
    return misses_by_name && selector_matches(others, &subject) != TRUTH_FALSE;
}

/* Whether the test is not known to pass there, and no other entry accounts for that. */
static bool may_need_an_entry(const HistoryIndex *index, const TestRecord *record,
                              const Environment *environment)
{
    guint count;
    const CellVisit *visits = test_record_visits(record, environment, &count);
    while (count && visits[count - 1].sighting->run->kind == RUN_LIST)
        count--;
    if (count && outcome_is_passing(sighting_result(visits[count - 1].sighting)->outcome))
        return false;
    const GPtrArray *entries = history_index_candidates(index, record->test);
    Subject subject = test_record_presume(record, environment);
    for (guint i = 0; entries && i < entries->len; i++)
        if (entry_excuses_failures(entries->pdata[i]) &&
            entry_applies(entries->pdata[i], &subject) == TRUTH_TRUE)
            return false;
    return true;
}

static bool is_near_in(const NameSearch *search, const Probe *probe, const Environment *environment)
{
    const TestRecord *record = &search->record;
    if (!history_index_has_cell(search->index, record, probe->miss->entry, environment) ||
        !fits_other_clauses(probe, record, environment))
        return false;
    /* Many a test's name starts with another's, so that alone explains nothing. */
    bool is_telling = probe->kind == PROBE_RESPELT || probe->kind == PROBE_WITH_TEXT;
    return is_telling || may_need_an_entry(search->index, record, environment);
}

static char *describe(ProbeKind kind, const Test *test)
{
    if (kind == PROBE_RESPELT)
        return g_strdup_printf("it may be another spelling of %s", test->id);
    if (kind == PROBE_NEAR_NAME)
        return g_strdup_printf("it may mean %s, which is not known to pass", test->id);
    if (kind == PROBE_START)
        return g_strdup_printf("it is the start of %s, which is not known to pass", test->id);
    if (kind == PROBE_INSIDE)
        return g_strdup_printf("it is a part of %s, which is not known to pass, so its list's `matches` or "
                               "`against` may be wrong",
                               test->id);
    return g_strdup_printf("it is %s with more text", test->id);
}

static void try_probes(const GPtrArray *probes, void *data)
{
    NameSearch *search = data;
    for (guint i = 0; i < probes->len; i++) {
        const Probe *probe = probes->pdata[i];
        NearMiss *miss = probe->miss;
        /* A whole name is a better explanation than its start. */
        bool is_better = !miss->why || (miss->test == search->test && probe->kind == PROBE_RESPELT);
        if (!is_better || !may_be_suite(search, probe->suite))
            continue;
        if (pull_needs_lacks(search->index, search->test)) {
            pull_needs_want(search->index, search->test, search->wanted);
            miss->unpulled_test = search->test;
            continue;
        }
        if (!search->record.results)
            search->record = history_index_record(search->index, search->test);
        for (guint j = 0; j < miss->environments->len; j++) {
            if (is_near_in(search, probe, miss->environments->pdata[j])) {
                g_free(miss->why);
                miss->why = describe(probe->kind, history_test(search->index->history, search->test));
                miss->test = search->test;
                break;
            }
        }
    }
}

static void search_names(NameSearch *search)
{
    const History *history = search->index->history;
    for (search->test = 1; search->test < history_test_end(history); search->test++) {
        const Test *test = history_test(history, search->test);
        if (!test->id)
            continue;
        spelling_of_name(search->scratch, test->name);
        prefix_tree_find(search->tree, search->scratch->str, try_probes, search);
        spelling_of_name(search->scratch, test->id);
        prefix_tree_find(search->tree, search->scratch->str, try_probes, search);
        prefix_tree_find_inside(search->insides, search->scratch->str, try_probes, search);
        test_record_clear(&search->record);
    }
}

static void search_near_names(NameSearch *search, NearMiss *miss)
{
    const History *history = search->index->history;
    g_autoptr(Pattern) near = pattern_new(PATTERN_REGEX, miss->entry->near_names, NULL);
    if (near) {
        near->file = miss->entry->source.file;
        near->line = miss->entry->source.line;
    }
    Probe probe = {.miss = miss,
                   .clause = selector_clause(miss->entry->match, "name"),
                   .kind = PROBE_NEAR_NAME,
                   .suite = ""};
    g_autoptr(GPtrArray) probes = g_ptr_array_new();
    g_ptr_array_add(probes, &probe);
    for (search->test = 1; near && !miss->why && search->test < history_test_end(history); search->test++) {
        const Test *test = history_test(history, search->test);
        if (test->id && pattern_matches(near, "name", test->name) != TRUTH_FALSE) {
            try_probes(probes, search);
            test_record_clear(&search->record);
        }
    }
}

void near_misses_find(const HistoryIndex *index, GArray *misses, TestSet *wanted)
{
    g_autoptr(GPtrArray) probes = g_ptr_array_new_with_free_func(probe_free);
    g_autoptr(GString) scratch = g_string_new(NULL);
    NameSearch search = {
        .index = index,
        .wanted = wanted,
        .tree = prefix_tree_new(),
        .insides = prefix_tree_new(),
        .probes = probes,
        .scratch = scratch,
    };
    g_autoptr(ValueSpellings) spellings = value_spellings_new(index);
    for (guint i = 0; i < misses->len; i++) {
        NearMiss *miss = &g_array_index(misses, NearMiss, i);
        miss->why = value_spellings_explain(spellings, miss->entry);
        if (miss->entry->near_names)
            search_near_names(&search, miss);
        if (!miss->why)
            add_probes_of_entry(&search, miss);
    }
    if (probes->len)
        search_names(&search);
    prefix_tree_free(search.tree);
    prefix_tree_free(search.insides);
}
