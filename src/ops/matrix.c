#include "ops/matrix.h"

#include "base/text.h"
#include "model/survey.h"

typedef struct {
    Matrix *matrix;
    const Survey *survey;
    GHashTable *row_values, *column_values;
    GHashTable *counted_in; /* for one test: the newest run that put it in each square of each config */
    bool accepted, placed;
} Tally;

static char *square_key(const char *row, const char *column)
{
    return g_strdup_printf("%zu:%s%s", strlen(row), row, column);
}

static bool is_masked(const Tally *tally, const Row *row, const Subject *subject)
{
    const GPtrArray *candidates = tally->survey->candidates->pdata[row->test];
    for (guint i = 0; candidates && i < candidates->len; i++)
        if (((Entry *)candidates->pdata[i])->expect == EXPECT_SKIP &&
            entry_applies(candidates->pdata[i], subject) == TRUTH_TRUE)
            return true;
    return false;
}

static Square *square_for(Tally *tally, const char *row, const char *column)
{
    g_autofree char *key = square_key(row, column);
    Square *square = g_hash_table_lookup(tally->matrix->squares, key);
    if (square)
        return square;
    g_hash_table_insert(tally->matrix->squares, g_steal_pointer(&key), square = g_new0(Square, 1));
    g_hash_table_add(tally->row_values, g_strdup(row));
    g_hash_table_add(tally->column_values, g_strdup(column));
    return square;
}

static void count_in(Tally *tally, Square *square, const Run *run, const Row *row, const Subject *subject)
{
    g_autofree char *place = g_strdup_printf("%p %s", (void *)square, run->config);
    const Run *newest = g_hash_table_lookup(tally->counted_in, place);
    if (newest && newest != run)
        return;
    g_hash_table_insert(tally->counted_in, g_steal_pointer(&place), (void *)run);
    square->passing += outcome_is_passing(row->outcome);
    square->failing += outcome_is_failing(row->outcome);
    square->skipped += row->outcome == OUTCOME_SKIP;
    if (!outcome_ran(row->outcome))
        (*(is_masked(tally, row, subject) ? &square->masked : &square->never_run))++;
}

/* Returns whether the subject has both facets and passes the filter. */
static bool count_subject(Tally *tally, const Run *run, const Row *row, const Subject *subject)
{
    const MatrixQuery *query = &tally->matrix->query;
    if (!filter_accepts(query->filter, subject))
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

static void count_sighting(Tally *tally, const TestRecord *record, const Sighting *sighting)
{
    const Run *run = sighting_run(record->history, sighting);
    const Run *only = tally->matrix->query.run;
    if (only ? run != only : !survey_has_cell(tally->survey, record, NULL, run->config))
        return;
    guint count;
    const Row *rows = sighting_rows(record->history, sighting, &count);
    Subject result = {0};
    bool placed = false;
    for (const Row *row = rows; row < rows + count; row++) {
        if (!(row->marks & MARK_SAMPLE)) {
            result = test_record_subject(record, run, row);
            placed = count_subject(tally, run, row, &result);
        } else if (!placed) {
            Subject sample = history_sample_subject(record->history, &result, row);
            count_subject(tally, run, row, &sample);
        }
    }
}

static void count_test(Tally *tally, guint32 test)
{
    g_auto(TestRecord) record = survey_record(tally->survey, test);
    g_hash_table_remove_all(tally->counted_in);
    tally->accepted = tally->placed = false;
    /* Lists come last: they say that a test exists, not that it stopped running. */
    for (int lists = 0; lists <= 1; lists++)
        for (guint i = record.count; i-- > 0;)
            if ((sighting_run(record.history, &record.sightings[i])->kind == RUN_LIST) == lists)
                count_sighting(tally, &record, &record.sightings[i]);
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

static bool check_key(const Survey *survey, const char *key, GError **error)
{
    if (facet_key_is_built_in(key) || g_hash_table_contains(survey->known_keys, key))
        return true;
    g_autofree const char **known = (const char **)g_hash_table_get_keys_as_array(survey->known_keys, NULL);
    const char *nearest = text_nearest(key, known);
    if (nearest)
        return fail(error, "no test has the facet '%s'; did you mean '%s'?", key, nearest);
    return fail(
        error,
        "no test has the facet '%s'; it can come from a preset, a rule, a catalog, a property or --tag", key);
}

Matrix *matrix_new(Project *project, const MatrixQuery *query, GError **error)
{
    if (!project->history->runs->len) {
        error_set(error, "the history has no runs; store one with `unskip ingest FILE`");
        return NULL;
    }
    g_autoptr(Survey) survey = survey_new(project->registry, project->history);
    if (!check_key(survey, query->row_key, error) || !check_key(survey, query->column_key, error))
        return NULL;
    Matrix *matrix = g_new(Matrix, 1);
    *matrix = (Matrix){*query, .squares = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_autoptr(GHashTable) row_values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) column_values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) counted_in = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Tally tally = {matrix, survey, row_values, column_values, counted_in};
    guint accepted = 0, placed = 0;
    for (guint32 test = 1; test < project->history->tests->len; test++) {
        count_test(&tally, test);
        accepted += tally.accepted;
        placed += tally.placed;
    }
    if (!accepted)
        project_note(project, "no test meets the conditions");
    if (placed < accepted)
        project_note(project, "%u of %u tests lack '%s' or '%s', and are left out", accepted - placed,
                     accepted, query->row_key, query->column_key);
    matrix->rows = sorted_values(row_values);
    matrix->columns = sorted_values(column_values);
    return matrix;
}

void matrix_free(Matrix *matrix)
{
    g_ptr_array_unref(matrix->rows);
    g_ptr_array_unref(matrix->columns);
    g_hash_table_unref(matrix->squares);
    g_free(matrix);
}

const Square *matrix_square(const Matrix *matrix, guint row, guint column)
{
    g_autofree char *key = square_key(matrix->rows->pdata[row], matrix->columns->pdata[column]);
    return g_hash_table_lookup(matrix->squares, key);
}
