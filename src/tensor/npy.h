/* Reads NumPy's .npy format, versions 1 to 3. */
#pragma once

#include "tensor/tensor.h"

bool npy_recognise(GBytes *file);
Tensor *npy_read(GBytes *file, GError **error);
