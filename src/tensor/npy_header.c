#include "tensor/npy_header.h"

static const struct {
    const char *code;
    ElementType type;
} numeric_codes[] = {
    {"b1", ELEMENT_BOOL},      {"i1", ELEMENT_INT8},        {"i2", ELEMENT_INT16},   {"i4", ELEMENT_INT32},
    {"i8", ELEMENT_INT64},     {"u1", ELEMENT_UINT8},       {"u2", ELEMENT_UINT16},  {"u4", ELEMENT_UINT32},
    {"u8", ELEMENT_UINT64},    {"f2", ELEMENT_FLOAT16},     {"f4", ELEMENT_FLOAT32}, {"f8", ELEMENT_FLOAT64},
    {"c8", ELEMENT_COMPLEX64}, {"c16", ELEMENT_COMPLEX128},
};

static bool fail_malformed(GError **error)
{
    return fail(error, "the .npy header is malformed");
}

static bool take(const char **at, const char *token)
{
    *at += strspn(*at, " \t\r\n");
    if (!g_str_has_prefix(*at, token))
        return false;
    *at += strlen(token);
    return true;
}

static char *take_string(const char **at)
{
    if (!take(at, "'") && !take(at, "\""))
        return NULL;
    const char *start = *at;
    char quote = start[-1];
    const char *end = strchr(start, quote);
    if (!end)
        return NULL;
    *at = end + 1;
    return g_strndup(start, end - start);
}

static bool parse_descr(const char **at, NpyHeader *header, GError **error)
{
    if (take(at, "["))
        return fail(error, "structured dtypes are not supported; save each field as an array of its own");
    g_autofree char *descr = take_string(at);
    if (!descr || !*descr)
        return fail_malformed(error);
    const char *code = descr;
    if (strchr("<>|=", *descr))
        code++;
    header->big_endian = *descr == '>' || (*descr != '<' && G_BYTE_ORDER == G_BIG_ENDIAN);
    for (size_t i = 0; i < G_N_ELEMENTS(numeric_codes); i++)
        if (g_str_equal(code, numeric_codes[i].code))
            header->type = numeric_codes[i].type;
    if ((*code == 'S' || *code == 'U') &&
        g_ascii_string_to_unsigned(code + 1, 10, 0, G_MAXUINT32, &header->item_size, NULL)) {
        header->type = ELEMENT_STRING;
        header->is_unicode = *code == 'U';
        if (header->is_unicode)
            header->item_size *= sizeof(gunichar);
    }
    if (*code == 'O')
        return fail(error, "object arrays are pickles, which are not read; save strings with astype(str)");
    if (*code == 'V')
        return fail(error,
                    "the void dtype '%.20s' does not say what its bytes mean; save bfloat16, float8 and the "
                    "like as a TensorProto",
                    descr);
    if (header->type == ELEMENT_UNKNOWN)
        return fail(error, "the dtype '%.20s' is not supported", descr);
    return true;
}

static bool parse_order(const char **at, NpyHeader *header, GError **error)
{
    header->fortran_order = take(at, "True");
    if (!header->fortran_order && !take(at, "False"))
        return fail_malformed(error);
    return true;
}

static bool parse_shape(const char **at, NpyHeader *header, GError **error)
{
    if (!take(at, "("))
        return fail_malformed(error);
    while (!take(at, ")")) {
        if (header->rank == TENSOR_MOST_RANK)
            return fail(error, "the tensor has more than %d dimensions", TENSOR_MOST_RANK);
        char *end;
        /* A number out of range is clamped, and tensor_new() refuses that. */
        header->dims[header->rank++] = g_ascii_strtoll(*at, &end, 10);
        if (end == *at)
            return fail_malformed(error);
        /* Python 2 wrote 3L. */
        if (*end == 'L')
            end++;
        *at = end;
        if (!take(at, ",") && **at != ')')
            return fail_malformed(error);
    }
    return true;
}

static const struct {
    const char *key;
    bool (*parse)(const char **at, NpyHeader *header, GError **error);
} fields[] = {{"descr", parse_descr}, {"fortran_order", parse_order}, {"shape", parse_shape}};

bool npy_header_parse(const char *text, NpyHeader *header, GError **error)
{
    bool seen[G_N_ELEMENTS(fields)] = {0};
    if (!take(&text, "{"))
        return fail_malformed(error);
    while (!take(&text, "}")) {
        g_autofree char *key = take_string(&text);
        size_t field = 0;
        while (field < G_N_ELEMENTS(fields) && g_strcmp0(key, fields[field].key) != 0)
            field++;
        if (field == G_N_ELEMENTS(fields) || seen[field] || !take(&text, ":"))
            return fail_malformed(error);
        seen[field] = true;
        if (!fields[field].parse(&text, header, error))
            return false;
        if (!take(&text, ",") && *text != '}')
            return fail_malformed(error);
    }
    for (size_t field = 0; field < G_N_ELEMENTS(fields); field++)
        if (!seen[field])
            return fail(error, "the .npy header has no '%s'", fields[field].key);
    /* Anything but padding means that the header's length is wrong, and with it the start of the data. */
    if (text[strspn(text, " \t\r\n")])
        return fail_malformed(error);
    return true;
}
