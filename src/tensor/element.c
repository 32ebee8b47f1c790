#include "tensor/element.h"

#include "model/match/dtype.h"

#include <math.h>

/* Which bit patterns of a small float are not finite. */
typedef enum { SPECIALS_IEEE, SPECIALS_ALL_ONES_NAN, SPECIALS_MINUS_ZERO_NAN, SPECIALS_NONE } Specials;

typedef struct {
    const char *name;
    ElementFamily family;
    unsigned bits;
    int mantissa_bits, bias;
    Specials specials;
} Layout;

static const Layout layouts[ELEMENT_TYPE_COUNT] = {
    [ELEMENT_UNKNOWN] = {"unknown", FAMILY_STRING},
    [ELEMENT_STRING] = {"string", FAMILY_STRING},
    [ELEMENT_BOOL] = {"bool", FAMILY_BOOL, 8},
    [ELEMENT_INT2] = {"int2", FAMILY_SIGNED, 2},
    [ELEMENT_INT4] = {"int4", FAMILY_SIGNED, 4},
    [ELEMENT_INT8] = {"int8", FAMILY_SIGNED, 8},
    [ELEMENT_INT16] = {"int16", FAMILY_SIGNED, 16},
    [ELEMENT_INT32] = {"int32", FAMILY_SIGNED, 32},
    [ELEMENT_INT64] = {"int64", FAMILY_SIGNED, 64},
    [ELEMENT_UINT2] = {"uint2", FAMILY_UNSIGNED, 2},
    [ELEMENT_UINT4] = {"uint4", FAMILY_UNSIGNED, 4},
    [ELEMENT_UINT8] = {"uint8", FAMILY_UNSIGNED, 8},
    [ELEMENT_UINT16] = {"uint16", FAMILY_UNSIGNED, 16},
    [ELEMENT_UINT32] = {"uint32", FAMILY_UNSIGNED, 32},
    [ELEMENT_UINT64] = {"uint64", FAMILY_UNSIGNED, 64},
    [ELEMENT_FLOAT4E2M1] = {"float4e2m1", FAMILY_FLOAT, 4, 1, 1, SPECIALS_NONE},
    [ELEMENT_FLOAT8E4M3FN] = {"float8e4m3fn", FAMILY_FLOAT, 8, 3, 7, SPECIALS_ALL_ONES_NAN},
    [ELEMENT_FLOAT8E4M3FNUZ] = {"float8e4m3fnuz", FAMILY_FLOAT, 8, 3, 8, SPECIALS_MINUS_ZERO_NAN},
    [ELEMENT_FLOAT8E5M2] = {"float8e5m2", FAMILY_FLOAT, 8, 2, 15, SPECIALS_IEEE},
    [ELEMENT_FLOAT8E5M2FNUZ] = {"float8e5m2fnuz", FAMILY_FLOAT, 8, 2, 16, SPECIALS_MINUS_ZERO_NAN},
    [ELEMENT_FLOAT8E8M0] = {"float8e8m0", FAMILY_FLOAT, 8, 0, 127},
    [ELEMENT_FLOAT16] = {"float16", FAMILY_FLOAT, 16, 10, 15, SPECIALS_IEEE},
    [ELEMENT_BFLOAT16] = {"bfloat16", FAMILY_FLOAT, 16, 7, 127, SPECIALS_IEEE},
    [ELEMENT_FLOAT32] = {"float32", FAMILY_FLOAT, 32},
    [ELEMENT_FLOAT64] = {"float64", FAMILY_FLOAT, 64},
    [ELEMENT_COMPLEX64] = {"complex64", FAMILY_COMPLEX, 64},
    [ELEMENT_COMPLEX128] = {"complex128", FAMILY_COMPLEX, 128},
};

ElementType element_from_onnx(int number)
{
    if (number <= 0 || number >= ELEMENT_TYPE_COUNT)
        return ELEMENT_UNKNOWN;
    return (ElementType)number;
}

bool element_parse(const char *spelling, ElementType *type, GError **error)
{
    const char *names[ELEMENT_TYPE_COUNT] = {0};
    for (int i = 1; i < ELEMENT_TYPE_COUNT; i++)
        names[i - 1] = layouts[i].name;
    *type = element_from_onnx(choose_word("dtype", dtype_unify(spelling), names, error) + 1);
    return *type != ELEMENT_UNKNOWN;
}

const char *element_name(ElementType type)
{
    return layouts[type].name;
}

ElementFamily element_family(ElementType type)
{
    return layouts[type].family;
}

unsigned element_bits(ElementType type)
{
    return layouts[type].bits;
}

bool element_is_inexact(ElementType type)
{
    return layouts[type].family == FAMILY_FLOAT || layouts[type].family == FAMILY_COMPLEX;
}

static guint64 read_bits(const guint8 *data, size_t index, unsigned bits, bool big_endian)
{
    if (bits < 8) {
        size_t per_byte = 8 / bits;
        size_t shift = index % per_byte * bits;
        unsigned mask = (1U << bits) - 1;
        return (data[index / per_byte] >> shift) & mask;
    }
    size_t size = bits / 8;
    const guint8 *bytes = data + index * size;
    guint64 word = 0;
    for (size_t i = 0; i < size; i++) {
        size_t next = big_endian ? i : size - 1 - i;
        word = word << 8 | bytes[next];
    }
    return word;
}

static double decode_native_float(guint64 word, unsigned bits)
{
    union {
        guint32 word;
        float number;
    } narrow = {(guint32)word};
    union {
        guint64 word;
        double number;
    } wide = {word};
    return bits == 32 ? narrow.number : wide.number;
}

static double decode_small_float(const Layout *layout, unsigned word)
{
    unsigned sign = 1U << (layout->bits - 1);
    unsigned all_ones = sign - 1;
    unsigned rest = word & all_ones;
    unsigned implicit_one = 1U << layout->mantissa_bits;
    unsigned mantissa = rest & (implicit_one - 1);
    int exponent = (int)(rest >> layout->mantissa_bits);
    if ((layout->specials == SPECIALS_ALL_ONES_NAN && rest == all_ones) ||
        (layout->specials == SPECIALS_MINUS_ZERO_NAN && word == sign))
        return NAN;
    unsigned significand = mantissa;
    if (exponent)
        significand += implicit_one;
    double size = ldexp(significand, MAX(exponent, 1) - layout->bias - layout->mantissa_bits);
    if (layout->specials == SPECIALS_IEEE && (rest | (implicit_one - 1)) == all_ones)
        size = mantissa ? NAN : INFINITY;
    return word & sign ? -size : size;
}

static double decode_float(ElementType type, guint64 word)
{
    const Layout *layout = &layouts[type];
    /* A bare exponent: it has no sign and no zero. */
    if (type == ELEMENT_FLOAT8E8M0)
        return word == G_MAXUINT8 ? NAN : ldexp(1, (int)word - layout->bias);
    if (layout->bits >= 32)
        return decode_native_float(word, layout->bits);
    return decode_small_float(layout, (unsigned)word);
}

static Number decode_integer(const Layout *layout, guint64 word)
{
    guint64 sign = (guint64)1 << (layout->bits - 1);
    bool negative = layout->family == FAMILY_SIGNED && (word & sign);
    guint64 magnitude = word;
    if (layout->family == FAMILY_BOOL)
        magnitude = word != 0;
    else if (negative)
        magnitude = sign - (word ^ sign);
    double real = negative ? -(double)magnitude : (double)magnitude;
    return (Number){.real = real, .is_integer = true, .magnitude = magnitude};
}

Number element_decode(ElementType type, const guint8 *data, size_t index, bool big_endian)
{
    const Layout *layout = &layouts[type];
    if (layout->family == FAMILY_COMPLEX) {
        unsigned bits = layout->bits / 2;
        return (Number){
            .real = decode_native_float(read_bits(data, 2 * index, bits, big_endian), bits),
            .imaginary = decode_native_float(read_bits(data, 2 * index + 1, bits, big_endian), bits),
        };
    }
    guint64 word = read_bits(data, index, layout->bits, big_endian);
    if (layout->family == FAMILY_FLOAT)
        return (Number){.real = decode_float(type, word)};
    return decode_integer(layout, word);
}
