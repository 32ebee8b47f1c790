/* One spelling for each element type. */
#pragma once

#include <stdbool.h>

/* Whether values of this facet are element types: `dtype`, `args.0.dtype`. */
bool dtype_is_facet(const char *key);
/* `float`, `fp32` and `torch.float32` give "float32". Lends `spelling` back if it is not a known one. */
const char *dtype_unify(const char *spelling);
