#include "model/judge/absent_facets.h"

#include "model/match/waiting_entries.h"

/* What the results show of an entry's absent facet. A later one outweighs an earlier one. */
typedef enum { SIGN_NONE, SIGN_DECIDED_WITHOUT, SIGN_LACKING } FacetSign;

typedef struct {
    const Judgement *judgement;
    GHashTable *absent_keys;
    FacetSign *signs; /* by entry index */
} SignSearch;

static bool is_selected(const SignSearch *search, const Entry *entry, Subject subject)
{
    subject.hidden_keys = search->absent_keys;
    return selector_matches(entry->match, &subject) != TRUTH_FALSE;
}

/* A list's matcher may well ask for an argument that no sample passes, and its translation asks for the parts
 * of every type. */
static FacetSign read_sample(const Entry *entry, const Subject *sample)
{
    if (entry->source.format && entry_applies(entry, sample) != TRUTH_UNKNOWN)
        return SIGN_DECIDED_WITHOUT;
    return SIGN_LACKING;
}

static void read_sighting(SignSearch *search, const TestRecord *record, const Sighting *sighting,
                          const Entry *entry)
{
    const Row *result = sighting_result(sighting);
    FacetSign *sign = &search->signs[entry->index];
    if (*sign == SIGN_LACKING)
        return;
    Subject subject = test_record_subject(record, sighting->run, result);
    if (!is_selected(search, entry, subject))
        return;
    bool needs_samples = facet_key_is_sample(judgement_at(search->judgement, entry->index)->absent_key);
    if (!needs_samples && outcome_ran(result->outcome))
        *sign = SIGN_LACKING;
    for (guint i = 0; needs_samples && i < sighting->count; i++) {
        if (!row_is_sample(&sighting->rows[i]))
            continue;
        Subject sample = history_sample_subject(record->source->history, &subject, &sighting->rows[i]);
        FacetSign found = read_sample(entry, &sample);
        *sign = MAX(*sign, found);
    }
}

static void read_test(SignSearch *search, WaitingEntries *waiting, guint32 test)
{
    g_auto(TestRecord) record = history_index_record(search->judgement->index, test);
    if (record.results->count == 0)
        return;
    const Sighting *newest = &record.results->sightings[record.results->count - 1];
    Subject subject = test_record_subject(&record, newest->run, sighting_result(newest));
    g_autoptr(GPtrArray) entries = waiting_entries_find(waiting, &subject);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        for (guint j = 0; j < record.results->count; j++)
            read_sighting(search, &record, &record.results->sightings[j], entry);
        if (search->signs[entry->index] == SIGN_LACKING)
            waiting_entries_remove(waiting, entry);
    }
}

static void read_history(SignSearch *search, const GPtrArray *entries)
{
    const HistoryIndex *index = search->judgement->index;
    g_autoptr(WaitingEntries) waiting = waiting_entries_new(entries, search->absent_keys);
    for (guint32 test = 1; test < history_test_end(index->history) && waiting_entries_are_left(waiting);
         test++)
        read_test(search, waiting, test);
}

static void add_absent_keys(GHashTable *absent_keys, const Entry *entry, const FacetKeys *keys)
{
    for (guint i = 0; i < entry->keys->len; i++) {
        char *key = entry->keys->pdata[i];
        if (!facet_key_is_built_in(key) && !g_hash_table_contains(keys->known, key))
            g_hash_table_add(absent_keys, key);
    }
}

AbsentFacets absent_facets_sort(const Judgement *judgement)
{
    g_autoptr(GHashTable) absent_keys = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (guint i = 0; i < judgement->assessments->len; i++) {
        const Assessment *assessment = judgement_at(judgement, i);
        if (!assessment->absent_key)
            continue;
        g_ptr_array_add(entries, (Entry *)assessment->entry);
        add_absent_keys(absent_keys, assessment->entry, &judgement->index->keys);
    }
    g_autofree FacetSign *signs = g_new0(FacetSign, judgement->assessments->len);
    SignSearch search = {.judgement = judgement, .absent_keys = absent_keys, .signs = signs};
    read_history(&search, entries);

    AbsentFacets absent = {.mistaken = g_ptr_array_new(), .waiting = g_ptr_array_new()};
    for (guint i = 0; i < entries->len; i++) {
        guint index = ((Entry *)entries->pdata[i])->index;
        if (signs[index] == SIGN_LACKING)
            g_ptr_array_add(absent.mistaken, judgement_at(judgement, index));
        else if (signs[index] == SIGN_NONE)
            g_ptr_array_add(absent.waiting, judgement_at(judgement, index));
    }
    return absent;
}

void absent_facets_clear(AbsentFacets *absent)
{
    g_clear_pointer(&absent->mistaken, g_ptr_array_unref);
    g_clear_pointer(&absent->waiting, g_ptr_array_unref);
}
