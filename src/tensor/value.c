#include "tensor/value.h"

Value *value_new_tensor(Tensor *tensor)
{
    if (!tensor)
        return NULL;
    Value value = {.kind = VALUE_TENSOR, .tensor = tensor};
    return g_memdup2(&value, sizeof value);
}

Value *value_new_container(ValueKind kind)
{
    Value value = {.kind = kind, .items = value_list_new()};
    return g_memdup2(&value, sizeof value);
}

void value_free(Value *value)
{
    if (!value)
        return;
    tensor_free(value->tensor);
    g_clear_pointer(&value->items, g_ptr_array_unref);
    g_free(value->name);
    g_free(value);
}

GPtrArray *value_list_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)value_free);
}

const char *value_kind_phrase(ValueKind kind)
{
    static const char *const phrases[] = {"a tensor", "a sequence",      "an optional",
                                          "a map",    "a sparse tensor", "undeclared"};
    return phrases[kind];
}

bool value_check_depth(guint depth, GError **error)
{
    if (depth < VALUE_MOST_DEPTH)
        return true;
    return fail(error, "sequences and optionals are nested more than %d deep", VALUE_MOST_DEPTH);
}
