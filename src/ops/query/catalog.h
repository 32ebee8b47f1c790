/* Reads the op, dtypes and opset of ONNX test cases, as rows for `facets.catalogs`. */
#pragma once

#include "base/error.h"

/* The text is printable, and a catalog's reader takes it back unchanged. */
typedef struct {
    char *name;
    char *op;     /* may be empty */
    char *dtypes; /* with commas between; may be empty */
    gint64 opset;
} CatalogRow;

/* CatalogRows, sorted by name. What had to be left out is added to `notes`. */
GPtrArray *catalog_from_cases(const char *folder, GPtrArray *notes, GError **error);
