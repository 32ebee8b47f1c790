#include "model/judge/test_record.h"

#include "model/history/mark_runs.h"

#include "base/order.h"
#include "model/history/twins.h"

static guint turn_of(const Sighting *sighting)
{
    const Standing *standing = &sighting->run->standing;
    return outcome_is_failing(sighting_result(sighting)->outcome) ? standing->failure_turn
                                                                  : standing->pass_turn;
}

static int compare_turns(const void *a, const void *b)
{
    return order_numbers(turn_of(a), turn_of(b));
}

static TestResults *put_in_turn(TestResults *results)
{
    Sighting *sightings = results->sightings;
    guint kept = 0;
    bool is_sorted = true;
    for (guint i = 0; i < results->count; i++) {
        if (run_is_foreign(sightings[i].run) || run_is_of_marks(sightings[i].run))
            continue;
        sightings[kept] = sightings[i];
        is_sorted &= !kept || turn_of(&sightings[kept - 1]) < turn_of(&sightings[kept]);
        kept++;
    }
    results->count = kept;
    if (!is_sorted)
        qsort(sightings, kept, sizeof *sightings, compare_turns);
    return results;
}

TestResults *results_in_turn(const History *history, guint32 test)
{
    return put_in_turn(twins_results(history, test));
}

static guint place_of(const CellVisit *visit)
{
    return visit->leg->current->index;
}

static int compare_places(const void *a, const void *b)
{
    return order_numbers(place_of(a), place_of(b));
}

static GArray *list_visits(const Environments *environments, const TestResults *results)
{
    GArray *visits = g_array_sized_new(FALSE, FALSE, sizeof(CellVisit), results->count);
    for (guint i = 0; i < results->count; i++) {
        const Membership *membership = environments_membership(environments, results->sightings[i].run);
        for (guint j = 0; j < membership->legs->len; j++) {
            CellVisit visit = {.sighting = &results->sightings[i],
                               .leg = membership->legs->pdata[j],
                               .fit = membership->fit};
            g_array_append_val(visits, visit);
        }
    }
    /* This sort is stable, so the turns stay in order. */
    if (environments_all(environments)->len > 1)
        g_array_sort(visits, compare_places);
    return visits;
}

static void note_sample(TestRecord *record, const Row *sample)
{
    if (!record->sample_keys)
        record->sample_keys = g_hash_table_new(g_str_hash, g_str_equal);
    FACETS_EACH (facet, history_facets(record->source->history, sample->facets))
        g_hash_table_add(record->sample_keys, (char *)facet.key);
}

static void remember_properties(TestRecord *record, const Row *row)
{
    record->remembered = facets_new();
    FACETS_EACH (facet, history_facets(record->source->history, row->facets))
        if (!g_hash_table_contains(record->source->keys->of_runs, facet.key))
            facets_add(record->remembered, facet.key, facet.value);
}

static TestRecord open_with(const RecordSource *source, guint32 test, TestResults *results)
{
    TestRecord record = {.source = source, .test = test, .results = results};
    record.visits = list_visits(source->environments, record.results);
    const Row *described = NULL;
    for (guint i = 0; i < record.results->count; i++) {
        const Sighting *sighting = &record.results->sightings[i];
        for (const Row *row = sighting->rows; row < sighting->rows + sighting->count; row++) {
            if (row_is_sample(row)) {
                note_sample(&record, row);
                continue;
            }
            record.ever_ran |= outcome_ran(row->outcome);
            record.has_properties |= row->facets != 0;
            if (row->facets && (outcome_ran(row->outcome) || !record.ever_ran))
                described = row;
        }
    }
    if (described)
        remember_properties(&record, described);
    return record;
}

TestRecord test_record_open(const RecordSource *source, guint32 test)
{
    return open_with(source, test, results_in_turn(source->history, test));
}

TestRecord test_record_open_alone(const RecordSource *source, guint32 test)
{
    return open_with(source, test, put_in_turn(history_results(source->history, test)));
}

void test_record_drop_results(TestRecord *record)
{
    g_clear_pointer(&record->results, g_free);
    g_clear_pointer(&record->visits, g_array_unref);
}

void test_record_clear(TestRecord *record)
{
    test_record_drop_results(record);
    g_clear_pointer(&record->remembered, facets_free);
    g_clear_pointer(&record->sample_keys, g_hash_table_unref);
}

/* The index of the first visit whose environment has at least this index. */
static guint find_first_visit(const GArray *visits, guint place)
{
    guint low = 0;
    guint high = visits->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (place_of(&g_array_index(visits, CellVisit, middle)) < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const CellVisit *test_record_visits(const TestRecord *record, const Environment *environment, guint *count)
{
    guint first = find_first_visit(record->visits, environment->index);
    guint end = first;
    while (end < record->visits->len &&
           place_of(&g_array_index(record->visits, CellVisit, end)) == environment->index)
        end++;
    *count = end - first;
    return *count ? &g_array_index(record->visits, CellVisit, first) : NULL;
}

Subject test_record_subject(const TestRecord *record, const Run *run, const Row *row)
{
    Subject subject = history_subject(record->source->history, run, row);
    /* A test that was skipped, or that died, had no chance to record its properties. */
    if (!outcome_ran(row->outcome) || row->outcome == OUTCOME_ERROR)
        subject.layers[LAYER_REMEMBERED] = record->remembered;
    subject.open_keys = record->sample_keys;
    deriver_fill(record->source->deriver, &subject);
    return subject;
}

GHashTable *test_record_unsure_keys(const TestRecord *record)
{
    const FacetKeys *keys = record->source->keys;
    return record->sample_keys ? keys->unsure : keys->of_runs;
}

Subject test_record_presume(const TestRecord *record, const Environment *environment)
{
    Subject subject = {
        .test = history_test(record->source->history, record->test),
        .config = environment->config,
        .layers = {[LAYER_REMEMBERED] = record->remembered, [LAYER_TAGS] = environment->tags},
        .open_keys = test_record_unsure_keys(record),
    };
    deriver_fill(record->source->deriver, &subject);
    return subject;
}

bool test_record_is_selected(const TestRecord *record, const Entry *entry, const Environment *environment,
                             GHashTable *open_keys)
{
    Subject subject = test_record_presume(record, environment);
    subject.hidden_keys = test_record_unsure_keys(record);
    subject.open_keys = open_keys;
    return entry_selects(entry, &subject) != TRUTH_FALSE;
}

bool test_record_is_sampled(const TestRecord *record, const Entry *entry)
{
    for (guint i = 0; record->sample_keys && i < entry->keys->len; i++)
        if (g_hash_table_contains(record->sample_keys, entry->keys->pdata[i]))
            return true;
    return entry->names_sample_key;
}
