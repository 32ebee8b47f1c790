#include "tensor/value_files.h"

#include "tensor/npy.h"
#include "tensor/onnx_value.h"
#include "tensor/tensor_io.h"

#include <sys/stat.h>

#define ZIP_MAGIC "PK\3\4"

/* The 3 of "output_3.npy", if `prefix` is "output_". The extension is one of ours, or missing. -1 for any
 * other name. */
static gint64 number_of(const char *path, const char *prefix)
{
    static const char *const extensions[] = {"", ".npy", ".pb", ".none", NULL};
    g_autofree char *name = g_path_get_basename(path);
    if (!g_str_has_prefix(name, prefix) || !g_ascii_isdigit(name[strlen(prefix)]))
        return -1;
    char *end;
    gint64 number = g_ascii_strtoll(name + strlen(prefix), &end, 10);
    return g_strv_contains(extensions, end) ? number : -1;
}

static int compare_numbers(const void *a, const void *b, void *prefix)
{
    gint64 first = number_of(*(char *const *)a, prefix);
    gint64 second = number_of(*(char *const *)b, prefix);
    return (first > second) - (first < second);
}

static GPtrArray *find_numbered(const char *folder, const char *prefix, GError **error)
{
    g_autoptr(GPtrArray) names = tensor_io_list(folder, error);
    if (!names)
        return NULL;
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++)
        if (number_of(names->pdata[i], prefix) >= 0)
            g_ptr_array_add(paths, g_build_filename(folder, names->pdata[i], NULL));
    g_ptr_array_sort_with_data(paths, compare_numbers, (void *)prefix);
    return paths;
}

static bool has_tensor_extension(const char *path)
{
    return g_str_has_suffix(path, ".npy") || g_str_has_suffix(path, ".pb");
}

static bool has_output(const GPtrArray *paths, gint64 number)
{
    for (guint i = 0; i < paths->len; i++)
        if (number_of(paths->pdata[i], "output_") == number)
            return true;
    return false;
}

/* Fails on an output that is there only in a form such as output_1.npz, which would go uncompared. */
static GPtrArray *find_outputs(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = find_numbered(folder, "output_", error);
    if (!paths)
        return NULL;
    g_autoptr(GPtrArray) names = tensor_io_list(folder, error);
    if (!names)
        return NULL;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *stem = g_strndup(name, strcspn(name, "."));
        gint64 number = number_of(stem, "output_");
        if (number >= 0 && number_of(name, "output_") < 0 && !has_output(paths, number)) {
            fail_at(error, folder, 0, "cannot read '%s': an output is a .npy, .pb or .none file, or a folder",
                    name);
            return NULL;
        }
    }
    return g_steal_pointer(&paths);
}

static Value *read_value(const char *path, GBytes *file, ValueKind kind, GError **error)
{
    if (npy_recognise(file) || g_str_has_suffix(path, ".npy"))
        return value_new_tensor(npy_read(file, error));
    if (g_bytes_get_size(file) >= strlen(ZIP_MAGIC) &&
        memcmp(g_bytes_get_data(file, NULL), ZIP_MAGIC, strlen(ZIP_MAGIC)) == 0) {
        error_set(error, "it is a zip archive; unzip a .npz file, and compare the folder");
        return NULL;
    }
    return onnx_value_read(file, kind, error);
}

Value *value_load(const char *path, ValueKind kind, GError **error)
{
    g_autoptr(GBytes) file = tensor_io_read(path, error);
    if (!file)
        return NULL;
    Value *value = read_value(path, file, kind, error);
    if (!value)
        error_locate(error, path, 0);
    return value;
}

bool value_needs_model(const char *path)
{
    return g_str_has_suffix(path, ".pb") &&
           (number_of(path, "input_") >= 0 || number_of(path, "output_") >= 0);
}

ValueKind value_declared_kind(const OnnxModel *model, const char *path)
{
    if (!model || !value_needs_model(path))
        return VALUE_UNDECLARED;
    gint64 input = number_of(path, "input_");
    if (input >= 0)
        return onnx_type_at(model->inputs, input).kind;
    return onnx_type_at(model->outputs, number_of(path, "output_")).kind;
}

static bool check_sequence(const char *folder, const GPtrArray *paths, guint depth, GError **error)
{
    if (!value_check_depth(depth, error))
        return fail_in(error, folder, 0);
    g_autoptr(GPtrArray) names = tensor_io_list(folder, error);
    if (!names)
        return false;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (*name != '.' && number_of(name, "") < 0)
            return fail_at(error, folder, 0, "a sequence holds 0.npy, 1.npy and so on, not '%s'", name);
    }
    for (guint i = 0; i < paths->len; i++)
        if (number_of(paths->pdata[i], "") != i)
            return fail_at(error, paths->pdata[i], 0, "item %u of the sequence should come here", i);
    return true;
}

static Value *load_none(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && !status.st_size)
        return value_new_container(VALUE_OPTIONAL);
    fail_at(error, path, 0, "it stands for an optional without a value, so it must be an empty file");
    return NULL;
}

static Value *load_item(const char *path, ValueKind kind, guint depth, GError **error)
{
    if (g_str_has_suffix(path, ".none"))
        return load_none(path, error);
    if (has_tensor_extension(path) || !g_file_test(path, G_FILE_TEST_IS_DIR))
        return value_load(path, kind, error);
    g_autoptr(GPtrArray) paths = find_numbered(path, "", error);
    if (!paths || !check_sequence(path, paths, depth, error))
        return NULL;
    g_autoptr(Value) sequence = value_new_container(VALUE_SEQUENCE);
    for (guint i = 0; i < paths->len; i++) {
        Value *item = load_item(paths->pdata[i], VALUE_UNDECLARED, depth + 1, error);
        if (!item)
            return NULL;
        g_ptr_array_add(sequence->items, item);
    }
    return g_steal_pointer(&sequence);
}

static char *name_of(const char *path)
{
    gint64 output = number_of(path, "output_");
    if (output >= 0)
        return g_strdup_printf("output_%" G_GINT64_FORMAT, output);
    char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');
    if (dot)
        *dot = '\0';
    return name;
}

GPtrArray *values_load(const GPtrArray *paths, const OnnxModel *model, GError **error)
{
    g_autoptr(GPtrArray) values = value_list_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        Value *value = load_item(path, value_declared_kind(model, path), 0, error);
        if (!value)
            return NULL;
        g_ptr_array_add(values, value);
        value->name = name_of(path);
        if (!g_hash_table_add(names, value->name)) {
            error_set(error, "another file in its folder also holds '%s'", value->name);
            error_locate(error, path, 0);
            return NULL;
        }
    }
    return g_steal_pointer(&values);
}

GPtrArray *values_load_outputs(const char *folder, const OnnxModel *model, GError **error)
{
    g_autoptr(GPtrArray) paths = find_outputs(folder, error);
    return paths ? values_load(paths, model, error) : NULL;
}

GPtrArray *values_find(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = find_outputs(folder, error);
    if (!paths)
        return NULL;
    g_autoptr(GPtrArray) names = tensor_io_list(folder, error);
    if (!names)
        return NULL;
    bool has_outputs = paths->len;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        bool is_numbered = number_of(name, "output_") >= 0 || number_of(name, "input_") >= 0;
        if (has_tensor_extension(name) && !(has_outputs && is_numbered))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    return g_steal_pointer(&paths);
}
