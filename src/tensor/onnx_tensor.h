/* Reads ONNX's TensorProto. */
#pragma once

#include "tensor/tensor.h"

Tensor *onnx_tensor_read(const guint8 *bytes, size_t size, GError **error);
