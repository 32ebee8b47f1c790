#include "tensor/onnx_tensor.h"

#include <onnx.pb-c.h>

static void proto_free(Wire__Tensor *proto)
{
    wire__tensor__free_unpacked(proto, NULL);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wire__Tensor, proto_free)

/* The repeated field that holds a type's numbers when raw_data does not. */
typedef struct {
    const char *units;
    const void *values;
    size_t count;
    ElementType type;
} Field;

static Field field_of(const Wire__Tensor *proto, ElementType type)
{
    switch (type) {
    case ELEMENT_FLOAT32:
    case ELEMENT_COMPLEX64:
        return (Field){"values in float_data", proto->float_data, proto->n_float_data, ELEMENT_FLOAT32};
    case ELEMENT_FLOAT64:
    case ELEMENT_COMPLEX128:
        return (Field){"values in double_data", proto->double_data, proto->n_double_data, ELEMENT_FLOAT64};
    case ELEMENT_INT64:
        return (Field){"values in int64_data", proto->int64_data, proto->n_int64_data, ELEMENT_INT64};
    case ELEMENT_UINT32:
    case ELEMENT_UINT64:
        return (Field){"values in uint64_data", proto->uint64_data, proto->n_uint64_data, ELEMENT_UINT64};
    case ELEMENT_STRING:
        return (Field){"values in string_data", proto->string_data, proto->n_string_data, ELEMENT_STRING};
    default: return (Field){"values in int32_data", proto->int32_data, proto->n_int32_data, ELEMENT_INT32};
    }
}

static bool check_storage(const Wire__Tensor *proto, GError **error)
{
    ElementType type = element_from_onnx(proto->data_type);
    if (proto->data_location || proto->n_external_data)
        return fail(error, "the tensor keeps its data in an external file, which is not supported");
    if (proto->has_segment)
        return fail(error, "the tensor is one segment of a larger one, which is not supported");
    if (!proto->data_type)
        return fail(error, "it has no data_type, so it is not a TensorProto");
    if (type == ELEMENT_UNKNOWN)
        return fail(error, "the tensor has the unknown data_type %d", proto->data_type);
    size_t typed = proto->n_float_data + proto->n_double_data + proto->n_int32_data + proto->n_int64_data +
                   proto->n_uint64_data + proto->n_string_data;
    if (typed && proto->raw_data.len)
        return fail(error, "the tensor has both raw_data and typed data");
    if (typed != field_of(proto, type).count || (type == ELEMENT_STRING && proto->raw_data.len))
        return fail(error, "the tensor has data in a field that is not for %s", element_name(type));
    return true;
}

static bool read_strings(Tensor *tensor, const Wire__Tensor *proto, GError **error)
{
    if (!tensor_check_size(tensor, tensor->count, proto->n_string_data, "strings", error))
        return false;
    GString *pool = g_string_new(NULL);
    tensor->string_ends = g_new(size_t, tensor->count);
    for (size_t i = 0; i < tensor->count; i++) {
        g_string_append_len(pool, (const char *)proto->string_data[i].data,
                            (gssize)proto->string_data[i].len);
        tensor->string_ends[i] = pool->len;
    }
    tensor->data = g_string_free_to_bytes(pool);
    return true;
}

static bool fits(ElementType type, unsigned bits, gint64 word)
{
    gint64 half = (gint64)1 << (bits - 1);
    if (type == ELEMENT_BOOL)
        return word == 0 || word == 1;
    /* A float's bits, or a byte of packed elements, may have been widened with or without a sign. */
    if (element_is_inexact(type) || element_bits(type) < 8)
        return word >= -half && word < 2 * half;
    if (element_family(type) == FAMILY_SIGNED)
        return word >= -half && word < half;
    return word >= 0 && word < 2 * half;
}

static gint64 field_word(const Field *field, size_t index)
{
    if (field->type == ELEMENT_INT32)
        return ((const gint32 *)field->values)[index];
    return ((const gint64 *)field->values)[index];
}

/* Reads a field whose numbers are wider than the tensor's type. */
static bool read_narrowed(Tensor *tensor, const Field *field, unsigned bits, GError **error)
{
    guint8 *bytes = g_malloc(tensor_data_size(tensor));
    tensor->data = g_bytes_new_take(bytes, tensor_data_size(tensor));
    for (size_t i = 0; i < field->count; i++) {
        gint64 word = field_word(field, i);
        if (!fits(tensor->type, bits, word))
            return fail(error, "number %zu of the %s does not fit %s", i, field->units,
                        element_name(tensor->type));
        for (unsigned shift = 0; shift < bits; shift += 8)
            *bytes++ = (guint8)((guint64)word >> shift);
    }
    return true;
}

static bool read_numbers(Tensor *tensor, Wire__Tensor *proto, GError **error)
{
    Field field = field_of(proto, tensor->type);
    guint64 size = tensor_data_size(tensor);
    if (!field.count) {
        size_t found = proto->raw_data.len;
        tensor->data = g_bytes_new_with_free_func(proto->raw_data.data, found, free, proto->raw_data.data);
        proto->raw_data = (ProtobufCBinaryData){0};
        return tensor_check_size(tensor, size, found, "bytes", error);
    }
    unsigned field_bits = element_bits(field.type);
    unsigned bits = CLAMP(element_bits(tensor->type), 8, field_bits);
    if (!tensor_check_size(tensor, size / (bits / 8), field.count, field.units, error))
        return false;
    if (bits < field_bits)
        return read_narrowed(tensor, &field, bits, error);
    tensor->data = g_bytes_new(field.values, size);
    tensor->big_endian = G_BYTE_ORDER == G_BIG_ENDIAN;
    return true;
}

Tensor *onnx_tensor_read(const guint8 *bytes, size_t size, GError **error)
{
    g_autoptr(Wire__Tensor) proto = wire__tensor__unpack(NULL, size, bytes);
    if (!proto) {
        error_set(error, "it is truncated, or is neither a .npy file nor a TensorProto");
        return NULL;
    }
    if (!check_storage(proto, error))
        return NULL;
    g_autoptr(Tensor) tensor =
        tensor_new(element_from_onnx(proto->data_type), (const gint64 *)proto->dims, proto->n_dims, error);
    if (!tensor)
        return NULL;
    bool ok;
    if (tensor->type == ELEMENT_STRING)
        ok = read_strings(tensor, proto, error);
    else
        ok = read_numbers(tensor, proto, error);
    return ok ? g_steal_pointer(&tensor) : NULL;
}
