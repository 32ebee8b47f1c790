#include "model/match/dtype.h"

#include <glib.h>

/* Each row is the unified name, then other spellings in lower case and without underscores. */
static const char *const spellings[][6] = {
    {"float32", "float", "fp32", "f32", "single"},
    {"float16", "half", "fp16", "f16"},
    {"float64", "double", "fp64", "f64"},
    {"bfloat16", "bf16"},
    {"int64", "long", "i64", "si64"},
    {"int32", "int", "i32", "si32"},
    {"int16", "short", "i16", "si16"},
    {"int8", "i8", "si8"},
    {"int4", "i4", "si4"},
    {"int2", "i2"},
    {"uint64", "u64", "ui64"},
    {"uint32", "u32", "ui32"},
    {"uint16", "u16", "ui16"},
    {"uint8", "u8", "ui8"},
    {"uint4", "u4", "ui4"},
    {"uint2", "u2", "ui2"},
    {"bool", "boolean", "i1"},
    {"string", "str"},
    {"complex32", "chalf"},
    {"complex64", "cfloat", "c64"},
    {"complex128", "cdouble", "c128"},
    {"float8e4m3fn", "f8e4m3fn", "e4m3fn"},
    {"float8e4m3fnuz", "f8e4m3fnuz", "e4m3fnuz"},
    {"float8e5m2", "f8e5m2", "e5m2"},
    {"float8e5m2fnuz", "f8e5m2fnuz", "e5m2fnuz"},
    {"float8e8m0", "float8e8m0fnu", "e8m0"},
    {"float4e2m1", "float4e2m1fn", "e2m1"},
};

bool dtype_is_facet(const char *key)
{
    return g_str_equal(key, "dtype") || g_str_has_suffix(key, ".dtype") || g_str_has_suffix(key, "_dtype");
}

static bool is_spelt(const char *text, const char *end, const char *spelling)
{
    for (; text < end; text++)
        if (*text != '_' && (!*spelling || g_ascii_tolower(*text) != *spelling++))
            return false;
    return !*spelling;
}

const char *dtype_unify(const char *spelling)
{
    const char *start = spelling, *end = spelling + strlen(spelling);
    if (g_str_has_prefix(start, "tensor(") && end[-1] == ')') {
        start += strlen("tensor(");
        end--;
    }
    /* Drops the library: torch., np., onnx.TensorProto. */
    const char *dot = strrchr(start, '.');
    if (dot && !strchr(start, '*'))
        start = dot + 1;
    for (size_t row = 0; row < G_N_ELEMENTS(spellings); row++)
        if (*start == *spellings[row][0] && g_str_equal(start, spellings[row][0]))
            return spellings[row][0];
    for (size_t row = 0; row < G_N_ELEMENTS(spellings); row++)
        for (const char *const *other = spellings[row]; *other; other++)
            if (is_spelt(start, end, *other))
                return spellings[row][0];
    return spelling;
}
