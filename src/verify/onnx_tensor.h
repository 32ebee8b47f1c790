/* Reads ONNX's TensorProto. */
#pragma once

#include "verify/tensor.h"

Tensor *onnx_tensor_read(const guint8 *bytes, size_t size, GError **error);
