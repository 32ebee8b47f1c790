#include "import/pytest/narrow.h"

#include "import/pytest/edit_bindings.h"
#include "import/pytest/edit_demote.h"
#include "import/pytest/edit_lines.h"
#include "import/pytest/edit_parameters.h"
#include "import/pytest/narrow_class.h"
#include "import/pytest/narrow_sets.h"

/* With more copies of a mark that is written out, the list would be harder to read than it is worth. */
enum { MOST_COPIES = 6 };

/* Sets `is_taken` for the index that each point has in the list. False if one is not known. */
static bool note_positions(const SourceMark *mark, const GPtrArray *points, const char *name,
                           GArray *is_taken)
{
    g_autofree char *label = g_strdup_printf(" %s:", name);
    for (guint i = 0; i < points->len; i++) {
        const char *positions = g_hash_table_lookup(mark->positions, ((Point *)points->pdata[i])->test->id);
        const char *found = positions ? strstr(positions, label) : NULL;
        guint64 index = found ? g_ascii_strtoull(found + strlen(label), NULL, 10) : G_MAXUINT64;
        if (index >= is_taken->len)
            return false;
        g_array_index(is_taken, bool, index) = true;
    }
    return true;
}

static GArray *flags_for(const PyNode *list)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(bool)), list->items->len);
}

static bool is_written_out(const PyNode *list)
{
    if (!list || (list->kind != PY_LIST && list->kind != PY_TUPLE))
        return false;
    for (guint i = 0; i < list->items->len; i++)
        if (py_is(py_item(list, i), PY_UNARY, "*"))
            return false;
    return true;
}

/* The sets of a `parametrize` that must have the mark: all that no freed test has. NULL if a kept test has
 * one of the others. */
static GPtrArray *sets_to_mark(const ParsedFile *file, const PyNode *call, const Edit *edit)
{
    const PyNode *list = py_argument(call, "argvalues", 1);
    g_autofree char *name = parametrize_first_name(call);
    if (!name || !is_written_out(list))
        return NULL;
    g_autoptr(GArray) is_kept = flags_for(list);
    g_autoptr(GArray) is_freed = flags_for(list);
    if (!note_positions(edit->entry->mark, edit->narrowing.kept, name, is_kept) ||
        !note_positions(edit->entry->mark, edit->narrowing.freed, name, is_freed))
        return NULL;
    g_autoptr(GPtrArray) sets = g_ptr_array_new();
    for (guint i = 0; i < list->items->len; i++) {
        const PyNode *set = py_item(list, i);
        bool is_comprehension = set->kind == PY_OTHER && file_has_token(file, set->span, "for");
        if (is_comprehension || (g_array_index(is_kept, bool, i) && g_array_index(is_freed, bool, i)))
            return NULL;
        if (!g_array_index(is_freed, bool, i))
            g_ptr_array_add(sets, (PyNode *)set);
    }
    return g_steal_pointer(&sets);
}

/* `marks=` takes nothing else, whereas any decorator can stand on a function. */
static bool is_pytest_mark(const ParsedFile *file, const PyNode *mark)
{
    if (mark_pytest_name(mark))
        return true;
    const PyNode *name = mark->kind == PY_CALL ? py_item(mark, 0) : mark;
    const PyNode *alias =
        name->kind == PY_NAME ? block_find_binding(file, file->tree->root, name->text) : NULL;
    return alias && statement_assigned_name(alias) && mark_pytest_name(py_item(alias, 1));
}

static bool move_onto_sets(MarkEditor *editor, const PyNode *mark, const PyNode *call, const GPtrArray *sets,
                           GError **error)
{
    if (!is_pytest_mark(editor->file, mark))
        return fail(error,
                    "only a mark of pytest, or an alias of one in the same file, can go on a parameter set");
    if (sets->len > MOST_COPIES && mark->kind == PY_CALL)
        return fail(error, "it would be written %u times; give it an alias first", sets->len);
    if (!sets_add_mark(editor, call, sets, mark, error))
        return false;
    lines_take_decorator(editor, mark);
    return true;
}

static bool narrow_function(MarkEditor *editor, const PyNode *mark, const Edit *edit, GError **error)
{
    const PyNode *decorators = file_parent(editor->file, mark);
    if (!edit->entry->mark->positions)
        return fail(error, "the parameters of its tests are not known; `verify` finds them");
    for (guint i = 0; i < decorators->items->len; i++) {
        const PyNode *call = py_item(decorators, i);
        g_autoptr(GPtrArray) sets = parametrize_is_call(call) ? sets_to_mark(editor->file, call, edit) : NULL;
        if (sets)
            return move_onto_sets(editor, mark, call, sets, error);
    }
    return fail(error,
                "no list that is written out in a `parametrize` of its function tells the tests to keep "
                "from those to free");
}

bool mark_narrow(MarkEditor *editor, const PyNode *mark, const Edit *edit, GError **error)
{
    const PyNode *parent = file_parent(editor->file, mark);
    const PyNode *definition = parent->kind == PY_LIST ? file_parent(editor->file, parent) : NULL;
    if (!node_is_definition(definition))
        return fail(error, "only a decorator of a function or a class can be moved onto some of its tests");
    if (edit->narrowing.spares_unseen || edit->entry->mark->unlisted)
        return fail(error, "it may cover tests that are not known; `verify` finds them");
    if (definition->kind == PY_CLASS)
        return narrow_class(editor, mark, &edit->narrowing, error);
    return narrow_function(editor, mark, edit, error);
}
