#include "tensor/onnx_value.h"

#include "tensor/onnx_tensor.h"

#include <onnx.pb-c.h>

/* SequenceProto.DataType, which OptionalProto shares. */
enum { HOLDS_NOTHING, HOLDS_TENSORS, HOLDS_SPARSE, HOLDS_SEQUENCES, HOLDS_MAPS, HOLDS_OPTIONALS };

static void proto_free(Wire__Container *proto)
{
    wire__container__free_unpacked(proto, NULL);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wire__Container, proto_free)

typedef struct {
    ValueKind kind;
    const ProtobufCBinaryData *encoded;
    size_t count;
} Items;

static Items items_of(const Wire__Container *proto)
{
    switch (proto->elem_type) {
    case HOLDS_TENSORS: return (Items){VALUE_TENSOR, proto->tensors, proto->n_tensors};
    case HOLDS_SEQUENCES: return (Items){VALUE_SEQUENCE, proto->sequences, proto->n_sequences};
    case HOLDS_OPTIONALS: return (Items){VALUE_OPTIONAL, proto->optionals, proto->n_optionals};
    default: return (Items){VALUE_UNDECLARED};
    }
}

static bool is_container(const Wire__Container *proto)
{
    if (!proto || !proto->has_elem_type || proto->base.n_unknown_fields)
        return false;
    if (proto->elem_type < HOLDS_NOTHING || proto->elem_type > HOLDS_OPTIONALS)
        return false;
    /* A tensor's packed dims read as a container's name. Those of an empty tensor hold a NUL, which no name
     * does. */
    if (proto->name.len && memchr(proto->name.data, 0, proto->name.len))
        return false;
    return items_of(proto).count == proto->n_tensors + proto->n_sequences + proto->n_optionals;
}

static bool check_container(const Wire__Container *proto, ValueKind kind, GError **error)
{
    if (proto && (proto->elem_type == HOLDS_SPARSE || proto->elem_type == HOLDS_MAPS))
        return fail(error, "maps and sparse tensors are not supported");
    if (!is_container(proto) || (kind == VALUE_OPTIONAL && items_of(proto).count > 1))
        return fail(error, "it should be %s, but is truncated or is something else", value_kind_phrase(kind));
    return true;
}

static Value *read_value(const guint8 *bytes, size_t size, ValueKind kind, guint depth, GError **error)
{
    if (kind == VALUE_TENSOR)
        return value_new_tensor(onnx_tensor_read(bytes, size, error));
    if (!value_check_depth(depth, error))
        return NULL;
    g_autoptr(Wire__Container) proto = wire__container__unpack(NULL, size, bytes);
    if (!check_container(proto, kind, error))
        return NULL;
    g_autoptr(Value) value = value_new_container(kind);
    Items items = items_of(proto);
    for (size_t i = 0; i < items.count; i++) {
        Value *item = read_value(items.encoded[i].data, items.encoded[i].len, items.kind, depth + 1, error);
        if (!item)
            return NULL;
        g_ptr_array_add(value->items, item);
    }
    return g_steal_pointer(&value);
}

static bool check_kind(const guint8 *bytes, size_t size, ValueKind kind, GError **error)
{
    if (kind == VALUE_MAP || kind == VALUE_SPARSE)
        return fail(error, "the model says that it is %s, which is not supported", value_kind_phrase(kind));
    if (kind == VALUE_SEQUENCE || kind == VALUE_OPTIONAL)
        return true;
    g_autoptr(Value) container = read_value(bytes, size, VALUE_SEQUENCE, 0, NULL);
    if (container && kind == VALUE_TENSOR)
        return fail(
            error,
            "the model says that it is a tensor, but it is a sequence or an optional, or is truncated");
    if (container)
        return fail(
            error,
            "it looks like a sequence or an optional, and no model.onnx beside or above it tells which");
    return true;
}

Value *onnx_value_read(GBytes *file, ValueKind kind, GError **error)
{
    size_t size;
    const guint8 *bytes = g_bytes_get_data(file, &size);
    if (!check_kind(bytes, size, kind, error))
        return NULL;
    if (kind == VALUE_UNDECLARED)
        kind = VALUE_TENSOR;
    return read_value(bytes, size, kind, 0, error);
}
