#include "import/pytest/edit.h"

#include "base/order.h"
#include "import/pytest/edit_demote.h"
#include "import/pytest/edit_remove.h"
#include "import/pytest/edit_statement.h"
#include "import/pytest/leftovers.h"
#include "import/pytest/narrow.h"

static bool is_removal(const Edit *edit)
{
    bool keeps_nothing = edit->narrowing.kept->len == 0 && !edit->narrowing.spares_unseen;
    return edit->kind == EDIT_REMOVE || (edit->kind == EDIT_NARROW && keeps_nothing);
}

static bool apply(MarkEditor *editor, const PyNode *mark, const Edit *edit, GError **error)
{
    MarkForm form = edit->entry->mark->form;
    if (is_removal(edit))
        return form == MARK_CALLED ? mark_remove_call(editor, mark, error) : mark_remove(editor, mark, error);
    if (edit->kind == EDIT_NARROW)
        return mark_narrow(editor, mark, edit, error);
    return mark_demote(editor, mark, form, error);
}

/* The `return` after a skip never ran, and must not start to end the test. */
static const PyNode *find_dead_return(const ParsedFile *file, const PyNode *mark, const Edit *edit)
{
    if (edit->entry->mark->form != MARK_CALLED)
        return NULL;
    const PyNode *next = file_sibling(file, mark, 1);
    return file_is_word(file, next, "return") ? next : NULL;
}

/* False if the edit needs another round. */
static bool advance(MarkEditor *editor, Edit *edit)
{
    Span span = edit->entry->mark->span;
    const PyNode *mark = editor_follow(editor, &span) ? file_find_node(editor->file, span) : NULL;
    if (!mark) {
        edit_refuse(edit, "it is in code that another edit changes, or that unskip cannot take apart");
        return true;
    }
    if (!editor_claim(editor, mark))
        return false;
    const PyNode *dead_return = is_removal(edit) ? find_dead_return(editor->file, mark, edit) : NULL;
    if (dead_return) {
        statement_delete(editor, dead_return);
        return false;
    }
    g_autoptr(GError) refusal = NULL;
    if (!apply(editor, mark, edit, &refusal))
        edit_refuse(edit, "%s", refusal->message);
    return true;
}

/* From the last to the first, so that a branch knows which of the later ones stay. */
static bool make_edits(MarkEditor *editor, GPtrArray *waiting, GError **error)
{
    while (waiting->len) {
        for (guint i = waiting->len; i-- > 0;)
            if (advance(editor, waiting->pdata[i]))
                g_ptr_array_remove_index(waiting, i);
        if (!editor_end_round(editor, error))
            return false;
    }
    return true;
}

static int compare_starts(const void *a, const void *b)
{
    return order_numbers((gint64)(*(Edit *const *)a)->entry->mark->span.start,
                         (gint64)(*(Edit *const *)b)->entry->mark->span.start);
}

/* A file that is included for several configs has each mark several times. */
static bool is_repeated(const GPtrArray *sorted, guint index)
{
    return index > 0 && compare_starts(&sorted->pdata[index - 1], &sorted->pdata[index]) == 0;
}

bool pytest_marks_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error)
{
    g_autoptr(MarkEditor) editor = editor_new(path, splices->text, error);
    if (!editor)
        return false;
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)edits, NULL, NULL);
    g_ptr_array_sort(sorted, compare_starts);
    g_autoptr(GPtrArray) in_place = g_ptr_array_new();
    g_autoptr(GPtrArray) moves = g_ptr_array_new();
    for (guint i = 0; i < sorted->len; i++) {
        Edit *edit = sorted->pdata[i];
        editor->is_shared |= edit->entry->mark->is_shared;
        if (!is_repeated(sorted, i))
            g_ptr_array_add(edit->kind == EDIT_NARROW && !is_removal(edit) ? moves : in_place, edit);
        else if (!is_removal(edit) || !is_removal(sorted->pdata[i - 1]))
            return fail_at(error, path, edit->entry->source.line,
                           "a mark of several configs can only be deleted");
    }
    /* A move writes parameter sets anew, and the marks in them could not be found after that. */
    if (!make_edits(editor, in_place, error) || !make_edits(editor, moves, error) ||
        !leftovers_delete(editor, error))
        return false;
    editor_write(editor, splices);
    return true;
}
