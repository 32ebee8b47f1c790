#include "import/syntax/python_names.h"

/* The parser keeps only the text of `import a, b.c`. */
static bool imports_module(const PyTree *tree, const PyNode *statement, const char *name)
{
    g_autofree char *source = py_source(tree, statement);
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *regex = g_strdup_printf("^import (.*, ?)?%s(\\.[\\w.]+)? ?(,|$)", escaped);
    return g_regex_match_simple(regex, source, G_REGEX_RAW, 0);
}

static bool statement_binds(const PyTree *tree, const PyNode *statement, const char *name)
{
    switch (statement->kind) {
    case PY_FUNCTION: return g_str_equal(statement->text, name);
    case PY_ASSIGN: return statement->items->len == 2 && py_is(py_item(statement, 0), PY_NAME, name);
    case PY_OTHER: return imports_module(tree, statement, name);
    case PY_IMPORT:
        for (guint i = 0; i < statement->items->len; i++) {
            const PyNode *local = py_item(statement, i);
            if (g_str_equal(local->text, name) && py_is(py_item(local, 0), PY_NAME, name))
                return true;
        }
        return false;
    default: return false;
    }
}

bool py_is_bound(const PyTree *tree, const char *name, size_t offset)
{
    const PyNode *root = tree->root;
    for (guint i = 0; i < root->items->len; i++) {
        const PyNode *statement = py_item(root, i);
        if (statement->span.end <= offset && statement_binds(tree, statement, name))
            return true;
    }
    return false;
}
