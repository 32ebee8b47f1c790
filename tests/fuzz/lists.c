/* The foreign lists, and the Python and JSONC parsers under them. */
#include "import/syntax/jsonc.h"
#include "import/syntax/python.h"
#include "tests/fuzz/checks.h"
#include "tests/fuzz/editing.h"
#include "tests/fuzz/targets.h"

static void check_list(const char *path, const char *format, const char *text)
{
    Document document = {path, format, text};
    g_autoptr(GError) error = NULL;
    g_autoptr(Registry) registry = document_load(document, &error);
    if (!check_outcome(registry, error))
        return;
    const Account *account = &g_array_index(registry->accounts, Account, 0);
    g_assert_cmpuint(account->exact + account->unknown, ==, registry->entries->len);
    check_entries(document, registry);
    check_edits(document, registry);
}

static void check_python_node(const char *text, const PyNode *node)
{
    check_span(text, node->span);
    check_utf8(node->text);
    g_assert_cmpuint(node->mark, <=, strlen(text));
    for (guint i = 0; i < node->items->len; i++)
        check_python_node(text, py_item(node, i));
}

static void check_python_list(const char *format, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(PyTree) tree = python_parse("test_list.py", text, &error);
    if (!check_outcome(tree, error))
        return;
    check_python_node(text, tree->root);
    check_list("test_list.py", format, text);
}

static void check_jsonc_node(const char *text, const JsoncNode *node)
{
    check_span(text, (Span){node->start, node->end});
    check_line(text, node->line);
    check_utf8(node->key);
    check_utf8(node->text);
    size_t done = node->start;
    for (guint i = 0; node->items && i < node->items->len; i++) {
        const JsoncNode *item = node->items->pdata[i];
        g_assert_true(done < item->start && item->end < node->end);
        done = item->end;
        check_jsonc_node(text, item);
    }
}

static void check_jsonc_list(const char *format, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(JsoncNode) root = jsonc_parse("list.json", text, &error);
    if (!check_outcome(root, error))
        return;
    check_jsonc_node(text, root);
    check_list("list.json", format, text);
}

void fuzz_torch_mlir(const char *text)
{
    check_python_list("torch-mlir", text);
}

void fuzz_onnxscript(const char *text)
{
    check_python_list("onnxscript", text);
}

void fuzz_opinfo(const char *text)
{
    check_python_list("opinfo", text);
}

void fuzz_pytorch_onnx(const char *text)
{
    check_python_list("pytorch-onnx", text);
}

void fuzz_onnxruntime(const char *text)
{
    check_jsonc_list("onnxruntime", text);
}

void fuzz_iree(const char *text)
{
    check_jsonc_list("iree", text);
}

void fuzz_lines(const char *text)
{
    check_list("list.txt", "lines", text);
}

void fuzz_gtest(const char *text)
{
    check_list("a_test.cc", "gtest", text);
}

void fuzz_lit(const char *text)
{
    check_list("/suite/a.test", "lit", text);
}
