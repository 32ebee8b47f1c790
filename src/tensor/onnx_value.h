/* Reads a TensorProto, SequenceProto or OptionalProto. The bytes do not say which they are: the model does.
 */
#pragma once

#include "tensor/value.h"

/* With VALUE_UNDECLARED it reads a tensor, and refuses what may be a sequence or an optional. */
Value *onnx_value_read(GBytes *file, ValueKind kind, GError **error);
