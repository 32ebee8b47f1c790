/* The element types of tensors, and the numbers that their bits stand for. */
#pragma once

#include "base/error.h"

/* Numbered as in ONNX's TensorProto.DataType. */
typedef enum {
    ELEMENT_UNKNOWN,
    ELEMENT_FLOAT32,
    ELEMENT_UINT8,
    ELEMENT_INT8,
    ELEMENT_UINT16,
    ELEMENT_INT16,
    ELEMENT_INT32,
    ELEMENT_INT64,
    ELEMENT_STRING,
    ELEMENT_BOOL,
    ELEMENT_FLOAT16,
    ELEMENT_FLOAT64,
    ELEMENT_UINT32,
    ELEMENT_UINT64,
    ELEMENT_COMPLEX64,
    ELEMENT_COMPLEX128,
    ELEMENT_BFLOAT16,
    ELEMENT_FLOAT8E4M3FN,
    ELEMENT_FLOAT8E4M3FNUZ,
    ELEMENT_FLOAT8E5M2,
    ELEMENT_FLOAT8E5M2FNUZ,
    ELEMENT_UINT4,
    ELEMENT_INT4,
    ELEMENT_FLOAT4E2M1,
    ELEMENT_FLOAT8E8M0,
    ELEMENT_UINT2,
    ELEMENT_INT2,
    ELEMENT_TYPE_COUNT
} ElementType;

typedef enum {
    FAMILY_FLOAT,
    FAMILY_COMPLEX,
    FAMILY_SIGNED,
    FAMILY_UNSIGNED,
    FAMILY_BOOL,
    FAMILY_STRING
} ElementFamily;

typedef struct {
    double real, imaginary;
    /* An integer or a boolean is also held exactly, which a double cannot do beyond 2^53. */
    bool is_integer;
    guint64 magnitude;
} Number;

/* ELEMENT_UNKNOWN if ONNX's number is not one of ours. */
ElementType element_from_onnx(int number);
/* Takes any spelling that dtype_unify() knows. */
bool element_parse(const char *spelling, ElementType *type, GError **error);
const char *element_name(ElementType type);
ElementFamily element_family(ElementType type);
/* 0 for strings. */
unsigned element_bits(ElementType type);
bool element_is_inexact(ElementType type);
/* Element `index` of `data`. Types of under a byte are packed from the low bits up. Not for strings. */
Number element_decode(ElementType type, const guint8 *data, size_t index, bool big_endian);
