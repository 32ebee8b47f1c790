#include "import/opinfo/dtypes.h"

#include "base/text.h"
#include "import/common/torch_idioms.h"

#define FLOATING "float32 float64 "
#define INTEGRAL "uint8 int8 int16 int32 int64 "
#define COMPLEX "complex64 complex128 "
#define FLOAT8 "float8e4m3fn float8e4m3fnuz float8e5m2 float8e5m2fnuz "

/* The functions of torch.testing._internal.common_dtype. With `_and` after its name, one takes more dtypes.
 */
static const struct {
    const char *function, *dtypes;
} families[] = {
    {"empty_types", ""},
    {"custom_types", ""},
    {"floating_types", FLOATING},
    {"floating_types_and_half", FLOATING "float16"},
    {"floating_and_complex_types", FLOATING COMPLEX},
    {"double_types", "float64 complex128"},
    {"integral_types", INTEGRAL},
    {"complex_types", COMPLEX},
    {"float8_types", FLOAT8},
    {"all_types", FLOATING INTEGRAL},
    {"all_types_and_half", FLOATING INTEGRAL "float16"},
    {"all_types_and_complex", FLOATING INTEGRAL COMPLEX},
    {"all_types_complex_float8", FLOATING INTEGRAL COMPLEX FLOAT8},
    {"all_mps_types", "float32 float16 bfloat16 " INTEGRAL},
};

static bool add_dtypes(const PyNode *node, GPtrArray *dtypes);

static bool add_item(const PyNode *item, GPtrArray *dtypes)
{
    if (py_is(item, PY_UNARY, "*"))
        return add_dtypes(py_item(item, 0), dtypes);
    const char *dtype = torch_dtype_of(item->kind == PY_PAIR ? py_item(item, 0) : item);
    if (dtype)
        texts_add_once(dtypes, g_strdup(dtype));
    return dtype != NULL;
}

static bool add_items(const PyNode *node, guint first, GPtrArray *dtypes)
{
    for (guint i = first; i < node->items->len; i++)
        if (!add_item(py_item(node, i), dtypes))
            return false;
    return true;
}

static bool add_family(const char *function, GPtrArray *dtypes)
{
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        if (!g_str_has_prefix(function, families[i].function))
            continue;
        const char *rest = function + strlen(families[i].function);
        if (*rest && !g_str_equal(rest, "_and"))
            continue;
        g_auto(GStrv) members = g_strsplit(families[i].dtypes, " ", -1);
        for (char **member = members; *member && **member; member++)
            texts_add_once(dtypes, g_strdup(*member));
        return true;
    }
    return false;
}

static bool add_dtypes(const PyNode *node, GPtrArray *dtypes)
{
    if (py_is_display(node) || node->kind == PY_DICT)
        return add_items(node, 0, dtypes);
    if (py_is(node, PY_BINARY, "+"))
        return add_dtypes(py_item(node, 0), dtypes) && add_dtypes(py_item(node, 1), dtypes);
    return node->kind == PY_CALL && add_family(py_callee(node), dtypes) && add_items(node, 1, dtypes);
}

GPtrArray *dtypes_read(const PyNode *node)
{
    g_autoptr(GPtrArray) dtypes = g_ptr_array_new_with_free_func(g_free);
    return add_dtypes(node, dtypes) ? g_steal_pointer(&dtypes) : NULL;
}
