/* .npy files, and ONNX's values and models. */
#include "tensor/compare.h"
#include "tensor/npy.h"
#include "tensor/onnx_model.h"
#include "tensor/onnx_value.h"
#include "tests/fuzz/checks.h"
#include "tests/fuzz/targets.h"

static void check_tensor(const Tensor *tensor)
{
    guint64 count = 1;
    for (guint i = 0; i < tensor->rank; i++)
        count *= tensor->dims[i];
    g_assert_cmpuint(tensor->count, ==, count);
    size_t size = g_bytes_get_size(tensor->data);
    if (tensor->type != ELEMENT_STRING)
        g_assert_cmpuint(size, ==, tensor_data_size(tensor));
    else if (count)
        g_assert_cmpuint(size, ==, tensor->string_ends[count - 1]);
    if (count)
        g_free(tensor_format_element(tensor, count - 1));
}

static void check_value(const Value *value, guint depth)
{
    g_assert_cmpuint(depth, <=, VALUE_MOST_DEPTH);
    if (value->kind == VALUE_TENSOR)
        check_tensor(value->tensor);
    for (guint i = 0; value->kind != VALUE_TENSOR && i < value->items->len; i++)
        check_value(value->items->pdata[i], depth + 1);
}

/* Comparing it with itself also decodes every element. */
static void check_read(Value *value, const GError *error)
{
    if (!check_outcome(value, error))
        return;
    check_value(value, 0);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_ptr_array_add(values, value);
    Tolerances tolerances = tolerances_default();
    g_autoptr(Comparison) comparison = compare_values(values, values, &tolerances);
    g_assert_cmpint(comparison->mismatch, ==, MISMATCH_NONE);
}

void fuzz_npy(GBytes *bytes)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Value) value = value_new_tensor(npy_read(bytes, &error));
    check_read(value, error);
}

void fuzz_onnx(GBytes *bytes)
{
    for (ValueKind kind = VALUE_TENSOR; kind <= VALUE_UNDECLARED; kind++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Value) value = onnx_value_read(bytes, kind, &error);
        check_read(value, error);
    }
    g_autoptr(GError) error = NULL;
    OnnxModel *model = onnx_model_open(fuzz_file(bytes), &error);
    check_outcome(model, error);
    onnx_model_free(model);
}
