/* The tolerances that ONNX's backend test runner gives a case. */
#pragma once

#include "tensor/compare_tolerances.h"

/* The defaults, with `rtol` and `atol` from the data.json in the case's folder, if it has one. */
bool onnx_tolerances_load(const char *folder, Tolerances *tolerances, GError **error);
