#include "ops/query/matrix.h"

#include "base/text.h"
#include "model/judge/pull_needs.h"

struct MatrixTally {
    Matrix *matrix;
    const HistoryIndex *index;
    GHashTable *column_values;
    guint32 next_test;
    bool accepted, placed; /* the test that is being counted */
    guint accepted_tests, placed_tests;
};

/* A square with what is needed while it is counted. */
typedef struct {
    Square square;
    guint32 test;    /* the last one that was put in it */
    GPtrArray *runs; /* for each config, the newest run that put that test here */
} Counter;

static void counter_free(void *data)
{
    Counter *counter = data;
    g_clear_pointer(&counter->square.tests, g_array_unref);
    g_ptr_array_unref(counter->runs);
    g_free(counter);
}

const Square *matrix_find_square(const Matrix *matrix, const char *row, const char *column)
{
    GHashTable *squares = g_hash_table_lookup(matrix->squares, row);
    return squares ? g_hash_table_lookup(squares, column) : NULL;
}

static bool is_masked(const MatrixTally *tally, const Row *row, const Subject *subject)
{
    const GPtrArray *candidates = history_index_candidates(tally->index, row->test);
    for (guint i = 0; candidates && i < candidates->len; i++)
        if (((Entry *)candidates->pdata[i])->expect == EXPECT_SKIP &&
            entry_applies(candidates->pdata[i], subject) == TRUTH_TRUE)
            return true;
    return false;
}

static Counter *square_for(MatrixTally *tally, const char *row, const char *column)
{
    GHashTable *squares = g_hash_table_lookup(tally->matrix->squares, row);
    if (!squares)
        g_hash_table_insert(tally->matrix->squares, g_strdup(row),
                            squares = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, counter_free));
    Counter *counter = g_hash_table_lookup(squares, column);
    if (counter)
        return counter;
    g_hash_table_insert(squares, g_strdup(column), counter = g_new(Counter, 1));
    g_hash_table_add(tally->column_values, g_strdup(column));
    *counter = (Counter){
        .square.tests = tally->matrix->query.keeps_tests ? g_array_new(FALSE, FALSE, sizeof(guint32)) : NULL,
        .runs = g_ptr_array_new()};
    return counter;
}

static void count_in(MatrixTally *tally, Counter *counter, const Run *run, const Row *row,
                     const Subject *subject)
{
    Square *square = &counter->square;
    if (counter->test != row->test) {
        g_ptr_array_set_size(counter->runs, 0);
        counter->test = row->test;
        if (square->tests)
            g_array_append_val(square->tests, row->test);
    }
    for (guint i = 0; i < counter->runs->len; i++)
        if (counter->runs->pdata[i] != run && ((Run *)counter->runs->pdata[i])->config == run->config)
            return;
    if (!g_ptr_array_find(counter->runs, run, NULL))
        g_ptr_array_add(counter->runs, (Run *)run);
    square->passing += outcome_is_passing(row->outcome);
    square->failing += outcome_is_failing(row->outcome);
    square->skipped += row->outcome == OUTCOME_SKIP;
    if (outcome_ran(row->outcome))
        return;
    if (is_masked(tally, row, subject))
        square->masked++;
    else
        square->never_run++;
}

/* Returns whether the subject has both facets and passes the filter. */
static bool count_subject(MatrixTally *tally, const Run *run, const Row *row, const Subject *subject)
{
    const MatrixQuery *query = &tally->matrix->query;
    if (query->filter && !filter_accepts(query->filter, subject))
        return false;
    bool placed = false;
    ValueCursor rows, columns;
    VALUES_EACH (row_value, subject, query->row_key, &rows) {
        VALUES_EACH (column_value, subject, query->column_key, &columns) {
            count_in(tally, square_for(tally, row_value, column_value), run, row, subject);
            placed = true;
        }
    }
    tally->accepted = true;
    tally->placed |= placed;
    return placed;
}

static void count_sighting(MatrixTally *tally, const TestRecord *record, const Sighting *sighting)
{
    const Run *run = sighting->run;
    Subject result = {0};
    bool placed = false;
    for (const Row *row = sighting->rows; row < sighting->rows + sighting->count; row++) {
        if (!(row->marks & MARK_SAMPLE)) {
            result = test_record_subject(record, run, row);
            placed = count_subject(tally, run, row, &result);
        } else if (!placed) {
            Subject sample = history_sample_subject(record->source->history, &result, row);
            count_subject(tally, run, row, &sample);
        }
    }
}

/* With the facets of a newer result, it would only meet the same squares again. */
static bool adds_nothing(const TestRecord *record, const Sighting *older, const Sighting *newer)
{
    return !record->has_properties && !record->sample_keys && older->run->config == newer->run->config &&
           facets_equal(older->run->tags, newer->run->tags);
}

static bool is_asked_for(const MatrixQuery *query, const Run *run)
{
    return (!query->run || run == query->run) && (!query->config || run->config == query->config);
}

/* Newest first. */
static void count_runs(MatrixTally *tally, const TestRecord *record, bool takes_lists)
{
    const MatrixQuery *query = &tally->matrix->query;
    const Sighting *counted = NULL;
    for (guint i = record->results->count; i-- > 0;) {
        const Sighting *sighting = &record->results->sightings[i];
        const Run *run = sighting->run;
        if ((run->kind == RUN_LIST) != takes_lists || !is_asked_for(query, run) ||
            (counted && adds_nothing(record, sighting, counted)))
            continue;
        if (query->run || history_index_has_test(tally->index, record, NULL, run->config))
            count_sighting(tally, record, sighting);
        counted = sighting;
    }
}

static void count_test(MatrixTally *tally, guint32 test)
{
    g_auto(TestRecord) record = history_index_record(tally->index, test);
    tally->accepted = false;
    tally->placed = false;
    /* Lists come last: they say that a test exists, not that it stopped running. */
    const bool takes_lists = true;
    count_runs(tally, &record, !takes_lists);
    count_runs(tally, &record, takes_lists);
}

/* Numbers and versions in their order, then words with the numbers in them in order. */
static int compare_values(const void *a, const void *b)
{
    const char *x = *(char *const *)a, *y = *(char *const *)b;
    int order = 0;
    bool x_numeric = version_compare("", x, x, &order), y_numeric = version_compare("", y, y, &order);
    if (x_numeric != y_numeric)
        return x_numeric ? -1 : 1;
    return version_compare("", x, y, &order) && order ? order : strverscmp(x, y);
}

static GPtrArray *sorted_values(GHashTable *values)
{
    GPtrArray *sorted = g_ptr_array_new_with_free_func(g_free);
    g_autofree char **keys = (char **)g_hash_table_get_keys_as_array(values, NULL);
    for (char **key = keys; *key; key++)
        g_ptr_array_add(sorted, g_strdup(*key));
    g_ptr_array_sort(sorted, compare_values);
    return sorted;
}

static bool check_key(const HistoryIndex *index, const char *key, GError **error)
{
    if (facet_key_is_built_in(key) || g_hash_table_contains(index->keys.known, key))
        return true;
    g_autofree const char **known = (const char **)g_hash_table_get_keys_as_array(index->keys.known, NULL);
    const char *nearest = text_nearest(key, known);
    if (nearest)
        return fail(error, "no test has the facet '%s'; did you mean '%s'?", key, nearest);
    return fail(
        error,
        "no test has the facet '%s'; it can come from a preset, a rule, a catalog, a property or --tag", key);
}

MatrixTally *matrix_tally_new(const HistoryIndex *index, const MatrixQuery *query, GError **error)
{
    if (!check_key(index, query->row_key, error) || !check_key(index, query->column_key, error))
        return NULL;
    Matrix *matrix = g_new(Matrix, 1);
    *matrix = (Matrix){*query, .squares = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                                (GDestroyNotify)g_hash_table_unref)};
    MatrixTally *tally = g_new(MatrixTally, 1);
    *tally = (MatrixTally){
        .matrix = matrix,
        .index = index,
        .column_values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .next_test = 1,
    };
    return tally;
}

void matrix_tally_free(MatrixTally *tally)
{
    g_clear_pointer(&tally->matrix, matrix_free);
    g_hash_table_unref(tally->column_values);
    g_free(tally);
}

bool matrix_tally_count_next_test(MatrixTally *tally)
{
    if (tally->next_test >= history_test_end(tally->index->history))
        return false;
    if (!pull_needs_lacks(tally->index, tally->next_test)) {
        count_test(tally, tally->next_test);
        tally->accepted_tests += tally->accepted;
        tally->placed_tests += tally->placed;
    }
    tally->next_test++;
    return true;
}

Matrix *matrix_tally_take(MatrixTally *tally)
{
    tally->matrix->rows = sorted_values(tally->matrix->squares);
    tally->matrix->columns = sorted_values(tally->column_values);
    return g_steal_pointer(&tally->matrix);
}

Matrix *matrix_new(Project *project, const MatrixQuery *query, GError **error)
{
    if (!history_run_count(project->history)) {
        error_set(error, "the history has no runs; store one with `unskip ingest FILE`");
        return NULL;
    }
    g_autoptr(HistoryIndex) index = history_index_new(project->registry, project->history);
    g_autoptr(MatrixTally) tally = matrix_tally_new(index, query, error);
    if (!tally)
        return NULL;
    while (matrix_tally_count_next_test(tally))
        continue;
    guint accepted = tally->accepted_tests;
    guint placed = tally->placed_tests;
    project_note_unpulled(project);
    if (!accepted)
        project_note(project, "no test meets the conditions");
    if (placed < accepted)
        project_note(project, "%u of %u tests lack '%s' or '%s', and are left out", accepted - placed,
                     accepted, query->row_key, query->column_key);
    return matrix_tally_take(tally);
}

void matrix_free(Matrix *matrix)
{
    g_clear_pointer(&matrix->rows, g_ptr_array_unref);
    g_clear_pointer(&matrix->columns, g_ptr_array_unref);
    g_hash_table_unref(matrix->squares);
    g_free(matrix);
}

const Square *matrix_square(const Matrix *matrix, guint row, guint column)
{
    return matrix_find_square(matrix, matrix->rows->pdata[row], matrix->columns->pdata[column]);
}
