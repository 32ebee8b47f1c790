#include "import/pytest/narrow_class.h"

#include "import/pytest/edit_bindings.h"
#include "import/pytest/edit_lines.h"

/* Adds the method of each point to `methods`. A test that the class inherits adds none, and sets `stray`. */
static void collect_methods(const ParsedFile *file, const PyNode *class, const GPtrArray *points,
                            GHashTable *methods, const Test **stray)
{
    for (guint i = 0; i < points->len; i++) {
        const Test *test = ((Point *)points->pdata[i])->test;
        g_autofree char *name = g_strndup(test->name, strcspn(test->name, "["));
        const PyNode *method = block_find_binding(file, node_last_item(class), name);
        if (method && method->kind == PY_FUNCTION)
            g_hash_table_add(methods, (PyNode *)method);
        else
            *stray = test;
    }
}

/* A subclass may have a method of the same name, which the mark would no longer reach. */
static const Test *find_test_of_other_class(const PyNode *class, const GPtrArray *points)
{
    g_autofree char *ending = g_strconcat(".", class->text, NULL);
    const char *own_suite = NULL;
    for (guint i = 0; i < points->len; i++) {
        const Test *test = ((Point *)points->pdata[i])->test;
        if (!g_str_has_suffix(test->suite, ending) || (own_suite && !g_str_equal(own_suite, test->suite)))
            return test;
        own_suite = test->suite;
    }
    return NULL;
}

static void decorate(MarkEditor *editor, const PyNode *method, const PyNode *mark)
{
    g_autofree char *indent = span_indent(editor->file->text, method->span.start);
    g_autofree char *source = lines_moved_source(editor->file, mark->span, indent);
    g_autofree char *line = g_strconcat("@", source, "\n", indent, NULL);
    editor_insert(editor, method->span.start, line);
}

bool narrow_class(MarkEditor *editor, const PyNode *mark, const Narrowing *narrowing, GError **error)
{
    const ParsedFile *file = editor->file;
    const PyNode *class = file_parent(file, file_parent(file, mark));
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) freed = g_hash_table_new(NULL, NULL);
    const Test *stray = find_test_of_other_class(class, narrowing->kept);
    const Test *inherited_and_freed = NULL;
    collect_methods(file, class, narrowing->kept, kept, &stray);
    collect_methods(file, class, narrowing->freed, freed, &inherited_and_freed);
    if (stray)
        return fail(error, "%s must keep it, and is not written in the class", stray->id);
    const PyNode *body = node_last_item(class);
    for (guint i = 0; i < body->items->len; i++)
        if (g_hash_table_contains(kept, py_item(body, i)) && g_hash_table_contains(freed, py_item(body, i)))
            return fail(error, "%s has both tests to keep and tests to free", py_item(body, i)->text);
    for (guint i = 0; i < body->items->len; i++) {
        const PyNode *method = py_item(body, i);
        bool is_test = method->kind == PY_FUNCTION && g_str_has_prefix(method->text, "test");
        if (g_hash_table_contains(kept, method) || (is_test && !g_hash_table_contains(freed, method)))
            decorate(editor, method, mark);
    }
    lines_take_decorator(editor, mark);
    return true;
}
