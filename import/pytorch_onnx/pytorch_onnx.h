/* PyTorch's ONNX exporter tests: each decorator that masks a test or a class is an entry. */
#pragma once

#include "import/common/list_format.h"

extern const ListFormat format_pytorch_onnx;
