#include "ops/sweep/freed_tests.h"

#include "base/order.h"
#include "import/import.h"

static int compare_numbers(const void *a, const void *b)
{
    return order_numbers(*(const guint32 *)a, *(const guint32 *)b);
}

static void sort_and_fold(GArray *tests)
{
    g_array_sort(tests, compare_numbers);
    guint kept = 0;
    for (guint i = 0; i < tests->len; i++)
        if (!kept || g_array_index(tests, guint32, i) != g_array_index(tests, guint32, kept - 1))
            g_array_index(tests, guint32, kept++) = g_array_index(tests, guint32, i);
    g_array_set_size(tests, kept);
}

/* Gives the name of a place where it frees tests, or NULL if it frees none anywhere. */
static const char *add_narrowed_tests(const TestBed *bed, const Narrowing *narrowing, GArray *tests)
{
    const char *place = NULL;
    for (guint i = 0; i < narrowing->freed->len; i++) {
        const Point *point = narrowing->freed->pdata[i];
        place = point->config;
        if (g_str_equal(point->config, bed->header->config))
            g_array_append_val(tests, point->number);
    }
    for (guint i = 0; i < narrowing->freed_cells->len; i++) {
        const Cell *cell = narrowing->freed_cells->pdata[i];
        place = cell->environment->name;
        if (test_bed_is(bed, cell->environment))
            g_array_append_val(tests, cell->test);
    }
    return place;
}

/* As add_narrowed_tests(). */
static const char *add_freed_tests(const TestBed *bed, const Edit *edit, GArray *tests)
{
    if (edit->entry->is_exemption)
        return NULL;
    if (edit->kind == EDIT_NARROW)
        return add_narrowed_tests(bed, &edit->narrowing, tests);
    const Assessment *assessment = judgement_at(bed->judgement, edit->entry->index);
    const char *place = NULL;
    for (guint i = 0; i < assessment->cells->len && assessment->verdict != VERDICT_OBSOLETE; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        place = cell->environment->name;
        if (test_bed_is(bed, cell->environment))
            g_array_append_val(tests, cell->test);
    }
    return place;
}

static void refuse_unrunnable(const TestBed *bed, const FreeingEdit *freeing, GHashTable *selected_ids)
{
    for (guint i = 0; i < freeing->tests->len; i++) {
        const Test *test = history_test(bed->project->history, g_array_index(freeing->tests, guint32, i));
        const char *refusal = runner_refusal(bed->setup.settings, test);
        if (refusal)
            edit_refuse(freeing->edit, "%s cannot be run: %s", test->id, refusal);
        else if (selected_ids && !g_hash_table_contains(selected_ids, test->id))
            edit_refuse(freeing->edit, "it also frees %s, which the command does not select", test->id);
    }
}

static void add_kept_tests(const TestBed *bed, FreeingEdit *freeing, GHashTable *selected_ids)
{
    const GPtrArray *kept = freeing->edit->narrowing.kept;
    for (guint i = 0; i < kept->len; i++) {
        const Point *point = kept->pdata[i];
        const Test *test = history_test(bed->project->history, point->number);
        if (!runner_refusal(bed->setup.settings, test) &&
            (!selected_ids || g_hash_table_contains(selected_ids, test->id)))
            g_array_append_val(freeing->kept, point->number);
    }
}

static void freeing_edit_free(void *data)
{
    g_array_unref(((FreeingEdit *)data)->kept);
    g_array_unref(((FreeingEdit *)data)->tests);
    g_free(data);
}

GPtrArray *freeing_edits_new(const TestBed *bed, const Proposal *proposal, GHashTable *selected_ids)
{
    GPtrArray *edits = g_ptr_array_new_with_free_func(freeing_edit_free);
    for (guint i = 0; i < proposal->edits->len; i++) {
        Edit *edit = proposal->edits->pdata[i];
        if (edit->refusal)
            continue;
        FreeingEdit *freeing = g_new(FreeingEdit, 1);
        freeing->edit = edit;
        freeing->tests = g_array_new(FALSE, FALSE, sizeof(guint32));
        freeing->kept = g_array_new(FALSE, FALSE, sizeof(guint32));
        g_ptr_array_add(edits, freeing);
        if (freeing_edit_writes_lines(freeing))
            add_kept_tests(bed, freeing, selected_ids);
        const char *place = add_freed_tests(bed, edit, freeing->tests);
        sort_and_fold(freeing->tests);
        if (place && !freeing->tests->len)
            edit_refuse(edit, "it frees no test on this machine; try it where the tests run as %s", place);
        refuse_unrunnable(bed, freeing, selected_ids);
    }
    return edits;
}

GPtrArray *freeing_edits_left(const GPtrArray *edits)
{
    GPtrArray *left = g_ptr_array_new();
    for (guint i = 0; i < edits->len; i++)
        if (!((FreeingEdit *)edits->pdata[i])->edit->refusal)
            g_ptr_array_add(left, edits->pdata[i]);
    return left;
}

bool freeing_edit_writes_lines(const FreeingEdit *freeing)
{
    const Edit *edit = freeing->edit;
    bool is_harness_known = !import_is_plain_line(edit->entry) && !edit->entry->source.description;
    return edit->kind == EDIT_NARROW && edit->narrowing.kept->len && !is_harness_known;
}

bool freeing_edit_frees(const FreeingEdit *edit, guint32 test)
{
    return g_array_binary_search(edit->tests, &test, compare_numbers, NULL);
}

GHashTable *freeing_edits_by_entry(const GPtrArray *edits)
{
    GHashTable *by_entry = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < edits->len; i++) {
        FreeingEdit *freeing = edits->pdata[i];
        g_hash_table_insert(by_entry, (Entry *)freeing->edit->entry, freeing);
    }
    return by_entry;
}

GPtrArray *freeing_edits_leave(GHashTable *by_entry, const StandingMasks *masks, guint32 test)
{
    const GPtrArray *standing = standing_masks_of(masks, test);
    GPtrArray *staying = g_ptr_array_new();
    for (guint i = 0; i < standing->len; i++) {
        const FreeingEdit *freeing = g_hash_table_lookup(by_entry, standing->pdata[i]);
        if (!freeing || freeing->edit->refusal || !freeing_edit_frees(freeing, test))
            g_ptr_array_add(staying, standing->pdata[i]);
    }
    return staying;
}

/* An entry for some samples, or a tolerance, can go although its test is expected to fail. */
static bool hides_from(const Entry *mask, const Edit *edit)
{
    bool frees_whole_test =
        edit->kind != EDIT_DEMOTE && edit->entry->expect != EXPECT_RELAX && !edit->entry->names_sample_key;
    return mask->expect == EXPECT_SKIP || (mask->expect == EXPECT_XFAIL && frees_whole_test);
}

static void refuse_if_hidden(const TestBed *bed, GHashTable *by_entry, const StandingMasks *masks,
                             const FreeingEdit *freeing)
{
    for (guint i = 0; i < freeing->tests->len && !freeing->edit->refusal; i++) {
        guint32 test = g_array_index(freeing->tests, guint32, i);
        g_autoptr(GPtrArray) staying = freeing_edits_leave(by_entry, masks, test);
        for (guint j = 0; j < staying->len; j++) {
            const Entry *mask = staying->pdata[j];
            if (hides_from(mask, freeing->edit))
                edit_refuse(freeing->edit, "a second mask still hides %s: the entry at %s:%u",
                            history_test(bed->project->history, test)->id, mask->source.file,
                            mask->source.line);
        }
    }
}

/* An edit that is refused leaves its mask on the tests of others. */
void freeing_edits_refuse_hidden(const TestBed *bed, const GPtrArray *edits, const StandingMasks *masks)
{
    for (bool has_refused = true; has_refused;) {
        g_autoptr(GPtrArray) left = freeing_edits_left(edits);
        g_autoptr(GHashTable) by_entry = freeing_edits_by_entry(left);
        has_refused = false;
        for (guint i = 0; i < left->len; i++) {
            const FreeingEdit *freeing = left->pdata[i];
            refuse_if_hidden(bed, by_entry, masks, freeing);
            has_refused |= freeing->edit->refusal != NULL;
        }
    }
}
