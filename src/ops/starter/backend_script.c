#include "ops/starter/backend_script.h"

#include "base/file.h"
#include "import/syntax/python.h"

static bool is_main_block(const PyTree *tree, const PyNode *statement)
{
    if (statement->kind != PY_IF)
        return false;
    g_autofree char *condition = py_source(tree, py_item(statement, 0));
    return strstr(condition, "__main__") != NULL;
}

static bool takes_tests(const PyTree *tree, const PyNode *statement)
{
    g_autofree char *source = py_source(tree, statement);
    return g_regex_match_simple("\\.(test_cases|tests)\\b", source, G_REGEX_RAW, 0);
}

bool backend_tests_need_script(const char *root, const char *path)
{
    g_autofree char *on_disk = path_from_folder(root, path);
    g_autofree char *text = file_read_source(on_disk, NULL);
    g_autoptr(PyTree) tree = text ? python_parse(path, text, NULL) : NULL;
    if (!tree || !strstr(text, "unittest.main("))
        return false;
    for (guint i = 0; i < tree->root->items->len; i++) {
        const PyNode *statement = py_item(tree->root, i);
        bool runs_on_import = statement->kind != PY_FUNCTION && !is_main_block(tree, statement);
        if (runs_on_import && takes_tests(tree, statement))
            return false;
    }
    return true;
}
