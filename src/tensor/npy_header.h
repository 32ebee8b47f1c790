/* Parses the Python dictionary at the start of a .npy file. */
#pragma once

#include "tensor/tensor.h"

typedef struct {
    ElementType type;
    guint64 item_size;
    bool is_unicode, big_endian, fortran_order;
    size_t rank;
    gint64 dims[TENSOR_MOST_RANK];
} NpyHeader;

/* `header` must start zeroed. */
bool npy_header_parse(const char *text, NpyHeader *header, GError **error);
