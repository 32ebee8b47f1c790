/* Values in files and folders.
 *
 * Output N is `output_N.npy`, `output_N.pb`, a sequence `output_N/` whose items are named alike (`0.npy`,
 * `1.pb`, `2/`), or `output_N.none`, an empty file that stands for an optional without a value. */
#pragma once

#include "tensor/onnx_model.h"

/* A .npy or protobuf file, told by its content. `kind` is what a protobuf file holds. */
Value *value_load(const char *path, ValueKind kind, GError **error);
/* What `model` declares for a file named input_N.pb or output_N.pb. `model` may be NULL. */
ValueKind value_declared_kind(const OnnxModel *model, const char *path);
/* Whether the file has such a name. */
bool value_needs_model(const char *path);

/* The outputs in a folder, as Values in numeric order, named "output_N". There may be none. */
GPtrArray *values_load_outputs(const char *folder, const OnnxModel *model, GError **error);
/* The paths of a folder's outputs and its other .npy and .pb files. input_N counts only without outputs. */
GPtrArray *values_find(const char *folder, GError **error);
/* Each Value is named as its file, without the extension. */
GPtrArray *values_load(const GPtrArray *paths, const OnnxModel *model, GError **error);
