#include "import/pytest/leftovers.h"

#include "import/pytest/leftovers_handlers.h"
#include "import/pytest/leftovers_layout.h"
#include "import/pytest/leftovers_names.h"
#include "import/pytest/leftovers_overrides.h"

/* Tells whether there was something to delete, even if that has to wait for another round. */
static bool tidy_under(const LeftoverSearch *search, const PyNode *node)
{
    bool found = leftovers_delete_names(search, node) || leftovers_delete_handler(search->editor, node);
    if (node->kind == PY_BLOCK || node->kind == PY_IF || node->kind == PY_COMPOUND)
        for (guint i = node->kind == PY_IF ? 1 : 0; i < node->items->len; i++)
            found |= tidy_under(search, py_item(node, i));
    else if (node_is_definition(node))
        found |= tidy_under(search, node_last_item(node));
    return found;
}

bool leftovers_delete(MarkEditor *editor, GError **error)
{
    g_autoptr(NameReads) before = name_reads_new(editor->original);
    bool found = editor->file != editor->original;
    while (found) {
        g_autoptr(NameReads) now = name_reads_new(editor->file);
        LeftoverSearch search = {.editor = editor, .before = before, .now = now};
        found = tidy_under(&search, editor->file->tree->root) || leftovers_delete_overrides(editor);
        if (!editor_end_round(editor, error))
            return false;
    }
    leftovers_join_lines(editor);
    return editor_end_round(editor, error);
}
