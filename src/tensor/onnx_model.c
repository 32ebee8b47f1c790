#include "tensor/onnx_model.h"

#include "base/text.h"
#include "tensor/tensor_io.h"

#include <onnx.pb-c.h>

static void proto_free(Wire__Model *proto)
{
    wire__model__free_unpacked(proto, NULL);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wire__Model, proto_free)

static int innermost_data_type(const Wire__Type *type, guint depth)
{
    if (type->tensor_type)
        return type->tensor_type->elem_type;
    const Wire__ContainerType *container = type->sequence_type ? type->sequence_type : type->optional_type;
    if (!container || depth == VALUE_MOST_DEPTH)
        return 0;
    Wire__Type *inner = wire__type__unpack(NULL, container->elem_type.len, container->elem_type.data);
    int data_type = inner ? innermost_data_type(inner, depth + 1) : 0;
    wire__type__free_unpacked(inner, NULL);
    return data_type;
}

static ValueKind kind_of(const Wire__Type *type)
{
    if (type->tensor_type)
        return VALUE_TENSOR;
    if (type->sequence_type)
        return VALUE_SEQUENCE;
    if (type->optional_type)
        return VALUE_OPTIONAL;
    if (type->has_map_type)
        return VALUE_MAP;
    if (type->has_sparse_tensor_type)
        return VALUE_SPARSE;
    return VALUE_UNDECLARED;
}

static OnnxType type_of(const Wire__Type *type)
{
    if (!type)
        return (OnnxType){.kind = VALUE_UNDECLARED};
    ValueKind kind = kind_of(type);
    int data_type = innermost_data_type(type, 0);
    return (OnnxType){
        .kind = kind,
        .data_type = kind == VALUE_TENSOR ? data_type : 0,
        .innermost_data_type = data_type,
    };
}

static GArray *types_of(Wire__ValueInfo *const *values, size_t count, GHashTable *left_out)
{
    GArray *types = g_array_new(FALSE, FALSE, sizeof(OnnxType));
    for (size_t i = 0; i < count; i++) {
        OnnxType type = type_of(values[i]->type);
        if (!left_out || !g_hash_table_contains(left_out, text_or(values[i]->name, "")))
            g_array_append_val(types, type);
    }
    return types;
}

static gint64 opset_of(const Wire__Model *proto, const char *domain)
{
    for (size_t i = 0; i < proto->n_opset_import; i++)
        if (g_str_equal(text_or(proto->opset_import[i]->domain, "ai.onnx"), text_or(domain, "ai.onnx")))
            return proto->opset_import[i]->version;
    return proto->opset_import[0]->version;
}

OnnxModel *onnx_model_open(const char *path, GError **error)
{
    g_autoptr(GBytes) file = tensor_io_read(path, error);
    if (!file)
        return NULL;
    g_autoptr(Wire__Model) proto =
        wire__model__unpack(NULL, g_bytes_get_size(file), g_bytes_get_data(file, NULL));
    if (!proto || !proto->graph || !proto->n_opset_import) {
        error_set(error, "it is truncated, or is not an ONNX model with a graph and an opset");
        error_locate(error, path, 0);
        return NULL;
    }
    const Wire__Graph *graph = proto->graph;
    g_autoptr(GHashTable) initialized = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < graph->n_initializer; i++)
        if (graph->initializer[i]->name)
            g_hash_table_add(initialized, graph->initializer[i]->name);
    OnnxModel *model = g_new0(OnnxModel, 1);
    model->inputs = types_of(graph->input, graph->n_input, initialized);
    model->outputs = types_of(graph->output, graph->n_output, NULL);
    const char *domain = NULL;
    if (graph->n_node) {
        model->op = g_strdup(graph->node[0]->op_type);
        domain = graph->node[0]->domain;
    }
    model->opset = opset_of(proto, domain);
    return model;
}

void onnx_model_free(OnnxModel *model)
{
    if (!model)
        return;
    g_array_unref(model->inputs);
    g_array_unref(model->outputs);
    g_free(model->op);
    g_free(model);
}

OnnxType onnx_type_at(const GArray *types, guint64 index)
{
    if (index >= types->len)
        return (OnnxType){.kind = VALUE_UNDECLARED};
    return g_array_index(types, OnnxType, index);
}
