#include "import/pytest/edit_text.h"

#include "base/order.h"
#include "base/text.h"

#define NEW_BYTE G_MAXSIZE

typedef struct {
    Span span;
    char *with;
} TextChange;

static void text_change_clear(void *change)
{
    g_free(((TextChange *)change)->with);
}

MarkEditor *editor_new(const char *path, const char *text, GError **error)
{
    ParsedFile *original = parsed_file_new(path, text, error);
    if (!original)
        return NULL;
    MarkEditor *editor = g_new(MarkEditor, 1);
    *editor = (MarkEditor){
        .path = path,
        .original = original,
        .file = original,
        .origins = g_array_new(FALSE, FALSE, sizeof(size_t)),
        .changes = g_array_new(FALSE, FALSE, sizeof(TextChange)),
        .claims = g_array_new(FALSE, FALSE, sizeof(Span)),
    };
    g_array_set_clear_func(editor->changes, text_change_clear);
    g_array_set_size(editor->origins, strlen(text));
    for (size_t i = 0; text[i]; i++)
        g_array_index(editor->origins, size_t, i) = i;
    return editor;
}

void editor_free(MarkEditor *editor)
{
    parsed_file_free(editor->original);
    g_clear_pointer(&editor->edited, parsed_file_free);
    g_array_unref(editor->origins);
    g_array_unref(editor->changes);
    g_array_unref(editor->claims);
    g_free(editor);
}

/* No step reaches out of the function that it starts in. */
static Span reach_of(const ParsedFile *file, const PyNode *node)
{
    Span reach = {0, G_MAXSIZE};
    for (const PyNode *outer = file_parent(file, node); outer; outer = file_parent(file, outer))
        if (outer->kind == PY_FUNCTION)
            reach = outer->span;
    return reach;
}

bool editor_claim(MarkEditor *editor, const PyNode *node)
{
    Span reach = reach_of(editor->file, node);
    for (guint i = 0; i < editor->claims->len; i++) {
        Span claim = g_array_index(editor->claims, Span, i);
        if (claim.start < reach.end && reach.start < claim.end)
            return false;
    }
    g_array_append_val(editor->claims, reach);
    return true;
}

void editor_replace(MarkEditor *editor, Span span, const char *with)
{
    /* splices_replace() gives new lines the file's own ends. */
    TextChange change = {.span = span, .with = g_strdelimit(text_with_lf(with), "\r", '\n')};
    g_array_append_val(editor->changes, change);
}

static int compare_changes(const void *a, const void *b)
{
    return order_numbers((gint64)((const TextChange *)a)->span.start,
                         (gint64)((const TextChange *)b)->span.start);
}

static void copy_bytes(const MarkEditor *editor, Span span, GString *text, GArray *origins)
{
    if (span.start >= span.end)
        return;
    g_string_append_len(text, editor->file->text + span.start, (gssize)(span.end - span.start));
    g_array_append_vals(origins, &g_array_index(editor->origins, size_t, span.start), span.end - span.start);
}

bool editor_end_round(MarkEditor *editor, GError **error)
{
    g_array_set_size(editor->claims, 0);
    if (!editor->changes->len)
        return true;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) origins = g_array_sized_new(FALSE, FALSE, sizeof(size_t), editor->origins->len);
    size_t done = 0;
    g_array_sort(editor->changes, compare_changes);
    for (guint i = 0; i < editor->changes->len; i++) {
        const TextChange *change = &g_array_index(editor->changes, TextChange, i);
        copy_bytes(editor, (Span){done, change->span.start}, text, origins);
        g_string_append(text, change->with);
        while (origins->len < text->len)
            g_array_append_vals(origins, &(size_t){NEW_BYTE}, 1);
        done = MAX(done, change->span.end);
    }
    copy_bytes(editor, (Span){done, editor->origins->len}, text, origins);
    g_array_set_size(editor->changes, 0);
    ParsedFile *edited = parsed_file_new(editor->path, text->str, error);
    if (!edited) {
        g_prefix_error(error, "the edited file would not parse: ");
        return false;
    }
    g_clear_pointer(&editor->edited, parsed_file_free);
    editor->edited = edited;
    editor->file = edited;
    g_array_unref(editor->origins);
    editor->origins = g_steal_pointer(&origins);
    return true;
}

void editor_write(const MarkEditor *editor, Splices *splices)
{
    Span old = {0, 0};
    Span new = {0, 0};
    for (; new.end <= editor->origins->len; new.end++) {
        if (new.end == editor->origins->len)
            old.end = strlen(editor->original->text);
        else if (!editor_origin(editor, new.end, &old.end))
            continue;
        if (old.start < old.end || new.start < new.end) {
            g_autofree char *with = span_text(editor->file->text, new);
            splices_replace(splices, old, with);
        }
        old.start = old.end + 1;
        new.start = new.end + 1;
    }
}

bool editor_origin(const MarkEditor *editor, size_t offset, size_t *origin)
{
    if (offset >= editor->origins->len || g_array_index(editor->origins, size_t, offset) == NEW_BYTE)
        return false;
    *origin = g_array_index(editor->origins, size_t, offset);
    return true;
}

/* The bytes that stay keep their order. */
static bool follow_byte(const MarkEditor *editor, size_t origin, size_t *offset)
{
    const size_t *origins = (const size_t *)editor->origins->data;
    size_t low = 0;
    size_t high = editor->origins->len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        *offset = middle;
        while (*offset < high && origins[*offset] == NEW_BYTE)
            (*offset)++;
        if (*offset == high || origins[*offset] > origin)
            high = middle;
        else if (origins[*offset] < origin)
            low = *offset + 1;
        else
            return true;
    }
    return false;
}

bool editor_follow(const MarkEditor *editor, Span *span)
{
    size_t first;
    size_t last;
    if (!follow_byte(editor, span->start, &first) || !follow_byte(editor, span->end - 1, &last))
        return false;
    *span = (Span){first, last + 1};
    return true;
}

const PyNode *editor_original_statement(const MarkEditor *editor, const PyNode *statement)
{
    size_t first;
    if (!editor_origin(editor, statement->span.start, &first))
        return NULL;
    const PyNode *node = file_innermost_node(editor->original, (Span){first, first + 1});
    while (file_parent(editor->original, node)->kind != PY_BLOCK)
        node = file_parent(editor->original, node);
    return node;
}

bool editor_has_changed(const MarkEditor *editor, Span span)
{
    const size_t *origins = (const size_t *)editor->origins->data;
    for (size_t i = span.start; i < span.end; i++)
        if (origins[i] == NEW_BYTE || origins[i] - origins[span.start] != i - span.start)
            return true;
    return false;
}
