#include "model/match/printed_tensor.h"

#include "model/match/printed_items.h"

#include <string.h>

enum { MOST_RANK = 64 };

/* `text` starts with the bracket. NULL if that is never closed. */
static GPtrArray *read_items(const char *text)
{
    bool whole;
    g_autoptr(GPtrArray) items = printed_split_items(text, &whole);
    return whole ? g_steal_pointer(&items) : NULL;
}

static PrintedTensor read_summary(const char *text)
{
    PrintedTensor tensor = {0};
    const char *dtype = strstr(text, "dtype=");
    const char *shape = strchr(text, '[');
    if (dtype) {
        dtype += strlen("dtype=");
        tensor.dtype = g_strndup(dtype, strcspn(dtype, ",)>"));
    }
    if (shape)
        tensor.sizes = read_items(shape);
    return tensor;
}

/* torch leaves out the dtype of int64, of bool and of its default float. A program can change that default,
 * so a float's stays unknown. */
static const char *dtype_of_value(const char *value)
{
    if (g_str_equal(value, "True") || g_str_equal(value, "False"))
        return "bool";
    const char *digits = value + (*value == '-');
    if (*digits && !digits[strspn(digits, G_CSET_DIGITS)])
        return "int64";
    return NULL;
}

/* Every row has the same length, so the first one at each depth gives the shape. */
static PrintedTensor read_values(const char *values)
{
    g_autoptr(GPtrArray) sizes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autofree char *first = g_strdup(values);
    bool is_abridged = false;
    while (*first == '[') {
        g_autoptr(GPtrArray) items = read_items(first);
        if (!items || sizes->len == MOST_RANK)
            return (PrintedTensor){0};
        is_abridged |= g_strv_contains((const char *const *)items->pdata, "...");
        g_ptr_array_add(sizes, g_strdup_printf("%u", items->len));
        g_free(first);
        first = g_strdup(items->len ? items->pdata[0] : "");
    }
    /* A meta tensor prints "..." for its values, and a sparse one "indices=...". */
    if (g_str_equal(first, "...") || strchr(first, '='))
        return (PrintedTensor){0};
    return (PrintedTensor){
        .dtype = g_strdup(dtype_of_value(first)),
        .sizes = g_steal_pointer(&sizes),
        .is_abridged = is_abridged,
    };
}

/* `text` is the bracket after "tensor": the values, and then keywords for what those do not show. */
static PrintedTensor read_call(const char *text)
{
    g_autoptr(GPtrArray) arguments = read_items(text);
    if (!arguments || arguments->len == 0)
        return (PrintedTensor){0};
    PrintedTensor tensor = read_values(arguments->pdata[0]);
    for (guint i = 1; i < arguments->len; i++) {
        const char *argument = arguments->pdata[i];
        if (g_str_has_prefix(argument, "dtype=")) {
            g_free(tensor.dtype);
            tensor.dtype = g_strdup(argument + strlen("dtype="));
        } else if (g_str_has_prefix(argument, "size=(")) {
            g_clear_pointer(&tensor.sizes, g_ptr_array_unref);
            tensor.sizes = read_items(argument + strlen("size="));
            tensor.is_abridged = false;
        }
    }
    return tensor;
}

PrintedTensor printed_tensor_read(const char *text)
{
    if (g_str_has_prefix(text, "tensor("))
        return read_call(text + strlen("tensor"));
    return read_summary(text);
}

void printed_tensor_clear(PrintedTensor *tensor)
{
    g_clear_pointer(&tensor->dtype, g_free);
    g_clear_pointer(&tensor->sizes, g_ptr_array_unref);
}
