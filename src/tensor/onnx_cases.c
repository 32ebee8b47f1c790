#include "tensor/onnx_cases.h"

#include "base/text.h"
#include "tensor/onnx_model.h"
#include "tensor/tensor_io.h"

#include <errno.h>
#include <sys/stat.h>

typedef struct Ancestor {
    struct stat status;
    const struct Ancestor *parent;
} Ancestor;

static bool closes_loop(const Ancestor *folder)
{
    for (const Ancestor *above = folder->parent; above; above = above->parent)
        if (above->status.st_dev == folder->status.st_dev && above->status.st_ino == folder->status.st_ino)
            return true;
    return false;
}

static bool walk(const char *folder, const Ancestor *parent, GPtrArray *cases, GError **error)
{
    Ancestor self = {.parent = parent};
    if (stat(folder, &self.status) != 0)
        return fail_at(error, folder, 0, "cannot open it: %s", g_strerror(errno));
    if (closes_loop(&self))
        return true;
    g_autoptr(GPtrArray) names = tensor_io_list(folder, error);
    if (!names)
        return false;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (g_str_equal(names->pdata[i], ONNX_MODEL_FILE))
            g_ptr_array_add(cases, g_strdup(folder));
        else if (g_file_test(path, G_FILE_TEST_IS_DIR) && !walk(path, &self, cases, error))
            return false;
    }
    return true;
}

GPtrArray *onnx_cases_find(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func(g_free);
    if (!walk(folder, NULL, cases, error))
        return NULL;
    g_ptr_array_sort(cases, text_compare_indirect);
    return g_steal_pointer(&cases);
}
