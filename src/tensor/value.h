/* What a model takes or gives: a tensor, a sequence of values, or an optional value. */
#pragma once

#include "tensor/tensor.h"

/* How many sequences and optionals may enclose a tensor. */
enum { VALUE_MOST_DEPTH = 8 };

/* A model may declare the last three, but no Value has them. */
typedef enum {
    VALUE_TENSOR,
    VALUE_SEQUENCE,
    VALUE_OPTIONAL,
    VALUE_MAP,
    VALUE_SPARSE,
    VALUE_UNDECLARED
} ValueKind;

typedef struct {
    ValueKind kind;
    char *name;       /* of a value from a folder: "output_0" */
    Tensor *tensor;   /* of a tensor */
    GPtrArray *items; /* of Value: a sequence's, or the one that an optional may have */
} Value;

/* Takes the tensor. NULL gives NULL. */
Value *value_new_tensor(Tensor *tensor);
Value *value_new_container(ValueKind kind);
void value_free(Value *value);
/* An array that frees its values. */
GPtrArray *value_list_new(void);
/* "a sequence" */
const char *value_kind_phrase(ValueKind kind);
bool value_check_depth(guint depth, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Value, value_free)
