#include "ops/query/catalog.h"

#include "base/text.h"
#include "tensor/onnx_cases.h"
#include "tensor/onnx_model.h"

static void row_free(void *data)
{
    CatalogRow *row = data;
    g_free(row->name);
    g_free(row->op);
    g_free(row->dtypes);
    g_free(row);
}

static int compare_rows(const void *a, const void *b)
{
    return strcmp((*(CatalogRow *const *)a)->name, (*(CatalogRow *const *)b)->name);
}

/* A catalog's reader strips spaces, and a terminal would act on control characters. */
static bool fits_a_cell(const char *text)
{
    g_autoptr(GString) printable = g_string_new(NULL);
    text_append_printable(printable, text);
    return g_str_equal(g_strstrip(printable->str), text) && !strstr(text, "\u00a0");
}

static OnnxModel *open_case(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, ONNX_MODEL_FILE, NULL);
    return onnx_model_open(path, error);
}

/* An expanded case holds the body of a function, so its op is told by the case that it expands. Gives the
 * folder of that case, or NULL. */
static char *find_unexpanded(const char *folder, const char *name)
{
    const char *suffix = strstr(name, "_expanded");
    if (!suffix || suffix == name)
        return NULL;
    g_autofree char *short_name = g_strndup(name, suffix - name),
                    *whole = g_canonicalize_filename(folder, NULL);
    g_autofree char *parent = g_path_get_dirname(whole),
                    *sibling = g_build_filename(parent, short_name, NULL);
    g_autofree char *model = g_build_filename(sibling, ONNX_MODEL_FILE, NULL);
    return g_file_test(model, G_FILE_TEST_EXISTS) ? g_steal_pointer(&sibling) : NULL;
}

static char *list_dtypes(const OnnxModel *model, const char *folder, GPtrArray *notes)
{
    int input = onnx_type_at(model->inputs, 0).innermost_data_type;
    int output = onnx_type_at(model->outputs, 0).innermost_data_type;
    const int numbers[] = {input, output == input ? 0 : output};
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        ElementType type = element_from_onnx(numbers[i]);
        if (type != ELEMENT_UNKNOWN)
            g_string_append_printf(list, "%s%s", list->len ? "," : "", element_name(type));
        else if (numbers[i])
            g_ptr_array_add(
                notes, g_strdup_printf("%s: the unknown element type %d is left out", folder, numbers[i]));
    }
    return g_string_free(list, FALSE);
}

static char *name_op(const OnnxModel *model, const char *folder, GPtrArray *notes)
{
    const char *op = text_or(model->op, "");
    /* A comma would make two ops of it. */
    if (fits_a_cell(op) && !strchr(op, ','))
        return g_strdup(op);
    g_ptr_array_add(
        notes, g_strdup_printf("%s: the op '%s' is left out: a catalog cannot hold its name", folder, op));
    return g_strdup("");
}

static bool add_case(GPtrArray *rows, const char *folder, GPtrArray *notes, GError **error)
{
    g_autofree char *whole = g_canonicalize_filename(folder, NULL), *name = g_path_get_basename(whole);
    if (!fits_a_cell(name)) {
        g_ptr_array_add(notes,
                        g_strdup_printf("the case '%s' is left out: a catalog cannot hold its name", folder));
        return true;
    }
    g_autofree char *unexpanded = find_unexpanded(folder, name);
    g_autoptr(OnnxModel) model = open_case(folder, error);
    g_autoptr(OnnxModel) original = model && unexpanded ? open_case(unexpanded, error) : NULL;
    const OnnxModel *described = unexpanded ? original : model;
    if (!described)
        return false;
    CatalogRow row = {g_steal_pointer(&name), name_op(described, folder, notes),
                      list_dtypes(described, folder, notes), model->opset};
    g_ptr_array_add(rows, g_memdup2(&row, sizeof row));
    return true;
}

GPtrArray *catalog_from_cases(const char *folder, GPtrArray *notes, GError **error)
{
    g_autoptr(GPtrArray) cases = onnx_cases_find(folder, error);
    if (!cases)
        return NULL;
    if (!cases->len) {
        error_set(error, "no folder in it has a " ONNX_MODEL_FILE);
        error_locate(error, folder, 0);
        return NULL;
    }
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(row_free);
    for (guint i = 0; i < cases->len; i++)
        if (!add_case(rows, cases->pdata[i], notes, error))
            return NULL;
    g_ptr_array_sort(rows, compare_rows);
    for (guint i = 1; i < rows->len; i++)
        if (compare_rows(&rows->pdata[i - 1], &rows->pdata[i]) == 0)
            g_ptr_array_add(
                notes, g_strdup_printf("more than one case is called '%s', so their tests will share facets",
                                       ((CatalogRow *)rows->pdata[i])->name));
    return g_steal_pointer(&rows);
}
