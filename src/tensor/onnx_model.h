/* What a model.onnx declares. */
#pragma once

#include "tensor/value.h"

#define ONNX_MODEL_FILE "model.onnx"

typedef struct {
    ValueKind kind;
    int data_type;           /* of a tensor, as ONNX numbers it: see element_from_onnx(); else 0 */
    int innermost_data_type; /* the same, but also of the tensors in a sequence or an optional */
} OnnxType;

typedef struct {
    GArray *inputs;  /* of OnnxType; without those that have an initializer, as input_N files are numbered */
    GArray *outputs; /* of OnnxType */
    char *op;        /* of the first node; NULL if there is none */
    gint64 opset;    /* of that node's domain */
} OnnxModel;

OnnxModel *onnx_model_open(const char *path, GError **error);
void onnx_model_free(OnnxModel *model);
/* Of a model's inputs or outputs; VALUE_UNDECLARED past the end. */
OnnxType onnx_type_at(const GArray *types, guint64 index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(OnnxModel, onnx_model_free)
