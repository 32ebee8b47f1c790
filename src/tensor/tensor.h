/* A tensor in memory. Numbers stay as the file has them, and are decoded one at a time. */
#pragma once

#include "tensor/element.h"

enum { TENSOR_MOST_RANK = 64 };

typedef struct {
    ElementType type;
    guint rank;
    guint64 *dims;
    guint64 count;
    bool big_endian, fortran_order;
    GBytes *data;
    size_t *string_ends; /* for strings: where each one ends in `data` */
} Tensor;

/* Checks the shape. The caller adds the data. */
Tensor *tensor_new(ElementType type, const gint64 *dims, size_t rank, GError **error);
void tensor_free(Tensor *tensor);
/* Fails unless the file has as many `units` of data as the tensor needs. */
bool tensor_check_size(const Tensor *tensor, guint64 needed, guint64 found, const char *units,
                       GError **error);
/* The bytes that its numbers take. */
guint64 tensor_data_size(const Tensor *tensor);

/* `index` counts in the order of storage. */
Number tensor_number(const Tensor *tensor, size_t index);
const char *tensor_string(const Tensor *tensor, size_t index, size_t *length);
char *tensor_format_element(const Tensor *tensor, size_t index);
/* A shape or a position: "[2, 3]". */
char *tensor_format_dims(const guint64 *dims, guint rank);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tensor, tensor_free)
