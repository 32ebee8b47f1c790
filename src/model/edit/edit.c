#include "model/edit/edit.h"

#include "base/order.h"
#include "base/text.h"

const char *const edit_names[] = {"remove", "narrow", "demote", "add", NULL};

Edit *edit_new(EditKind kind, const Entry *entry, const char *why)
{
    Edit *edit = g_new0(Edit, 1);
    edit->kind = kind;
    edit->entry = entry;
    edit->why = why;
    edit->narrowing.freed = points_new();
    edit->narrowing.kept = points_new();
    edit->narrowing.excepts = g_ptr_array_new_with_free_func((GDestroyNotify)selector_free);
    edit->narrowing.freed_cells = g_ptr_array_new();
    edit->demotion.failures = g_ptr_array_new_with_free_func(g_free);
    return edit;
}

void edit_free(Edit *edit)
{
    g_ptr_array_unref(edit->narrowing.freed);
    g_ptr_array_unref(edit->narrowing.kept);
    g_ptr_array_unref(edit->narrowing.excepts);
    g_ptr_array_unref(edit->narrowing.freed_cells);
    g_ptr_array_unref(edit->demotion.failures);
    g_clear_pointer(&edit->narrowing.match, selector_free);
    g_clear_pointer(&edit->addition.entry, entry_free);
    condition_free(edit->narrowing.when);
    g_free(edit->refusal);
    g_free(edit);
}

void edit_refuse(Edit *edit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(edit->refusal);
    edit->refusal = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

bool edit_fail(const Edit *edit, GError **error)
{
    return fail_at(error, edit->entry->source.file, edit->entry->source.line, "cannot %s %s: %s",
                   edit_names[edit->kind], edit->entry->id, edit->refusal);
}

static size_t offset_at(const GPtrArray *edits, guint index)
{
    return ((Edit *)edits->pdata[index])->entry->source.offset;
}

static int compare_offsets(const void *a, const void *b)
{
    const Edit *x = *(Edit *const *)a;
    const Edit *y = *(Edit *const *)b;
    return order_numbers((gint64)x->entry->source.offset, (gint64)y->entry->source.offset);
}

void edits_sort(GPtrArray *edits)
{
    g_ptr_array_sort(edits, compare_offsets);
}

Edit *edits_find(const GPtrArray *edits, size_t offset)
{
    guint first = 0;
    guint end = edits->len;
    while (first < end) {
        guint middle = first + (end - first) / 2;
        if (offset_at(edits, middle) < offset)
            first = middle + 1;
        else
            end = middle;
    }
    for (guint i = first; i < edits->len && offset_at(edits, i) == offset; i++)
        if (((Edit *)edits->pdata[i])->kind != EDIT_ADD)
            return edits->pdata[i];
    return NULL;
}

bool edits_remove(const GPtrArray *edits, size_t offset)
{
    const Edit *edit = edits_find(edits, offset);
    return edit && edit->kind == EDIT_REMOVE;
}

static void point_free(void *point)
{
    facets_free(((Point *)point)->facets);
    g_free(point);
}

GPtrArray *points_new(void)
{
    return g_ptr_array_new_with_free_func(point_free);
}

void points_add(GPtrArray *points, guint32 test, const Subject *subject)
{
    Subject untagged = *subject;
    untagged.layers[LAYER_TAGS] = NULL;
    Point *point = g_new(Point, 1);
    *point = (Point){.number = test,
                     .test = subject->test,
                     .config = subject->config,
                     .facets = subject_flatten(&untagged)};
    g_ptr_array_add(points, point);
}

Subject point_subject(const Point *point)
{
    return (Subject){
        .test = point->test, .config = point->config, .layers = {[LAYER_PROPERTIES] = point->facets}};
}

PointValues point_values_start(const Point *point, const char *key)
{
    PointValues values;
    Subject subject = point_subject(point);
    values.value = subject_first(&subject, key, &values.cursor);
    return values;
}

void point_values_advance(PointValues *values)
{
    values->value = subject_next(&values->cursor);
}

GPtrArray *points_values(const GPtrArray *points, const char *key)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *values = g_ptr_array_new();
    for (guint i = 0; i < points->len; i++)
        POINT_VALUES_EACH (each, points->pdata[i], key)
            if (g_hash_table_add(seen, (char *)each.value))
                g_ptr_array_add(values, (char *)each.value);
    g_ptr_array_sort(values, text_compare_indirect);
    return values;
}
