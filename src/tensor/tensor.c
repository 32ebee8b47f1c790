#include "tensor/tensor.h"

#include "base/text.h"

#include <math.h>

enum { MOST_STRING_BYTES_SHOWN = 60 };

/* More than any file holds, and few enough that their size in bits cannot overflow. */
#define MOST_ELEMENTS ((guint64)1 << 56)

Tensor *tensor_new(ElementType type, const gint64 *dims, size_t rank, GError **error)
{
    if (rank > TENSOR_MOST_RANK) {
        error_set(error, "the tensor has more than %d dimensions", TENSOR_MOST_RANK);
        return NULL;
    }
    guint64 product = 1;
    bool is_empty = false;
    for (size_t axis = 0; axis < rank; axis++) {
        if (dims[axis] < 0) {
            error_set(error, "dimension %zu is negative: %" G_GINT64_FORMAT, axis, dims[axis]);
            return NULL;
        }
        is_empty |= !dims[axis];
        if (!g_uint64_checked_mul(&product, product, MAX(dims[axis], 1)) || product > MOST_ELEMENTS) {
            error_set(error, "the dimensions are too large: their product overflows");
            return NULL;
        }
    }
    Tensor tensor = {
        .type = type,
        .rank = (guint)rank,
        .dims = g_memdup2(dims, rank * sizeof *dims),
        .count = is_empty ? 0 : product,
    };
    return g_memdup2(&tensor, sizeof tensor);
}

void tensor_free(Tensor *tensor)
{
    if (!tensor)
        return;
    g_bytes_unref(tensor->data);
    g_free(tensor->string_ends);
    g_free(tensor->dims);
    g_free(tensor);
}

bool tensor_check_size(const Tensor *tensor, guint64 needed, guint64 found, const char *units, GError **error)
{
    if (needed == found)
        return true;
    g_autofree char *shape = tensor_format_dims(tensor->dims, tensor->rank);
    return fail(error, "the tensor is %s: %s %s needs %" G_GUINT64_FORMAT " %s, but has %" G_GUINT64_FORMAT,
                found < needed ? "truncated" : "oversized", element_name(tensor->type), shape, needed, units,
                found);
}

guint64 tensor_data_size(const Tensor *tensor)
{
    return (tensor->count * element_bits(tensor->type) + 7) / 8;
}

Number tensor_number(const Tensor *tensor, size_t index)
{
    return element_decode(tensor->type, g_bytes_get_data(tensor->data, NULL), index, tensor->big_endian);
}

const char *tensor_string(const Tensor *tensor, size_t index, size_t *length)
{
    size_t start = index ? tensor->string_ends[index - 1] : 0;
    *length = tensor->string_ends[index] - start;
    return *length ? (const char *)g_bytes_get_data(tensor->data, NULL) + start : "";
}

static char *format_string(const Tensor *tensor, size_t index)
{
    size_t length;
    const char *bytes = tensor_string(tensor, index, &length);
    g_autoptr(GString) start = g_string_new(NULL);
    for (size_t i = 0; i < MIN(length, MOST_STRING_BYTES_SHOWN); i++) {
        if (bytes[i] && bytes[i] != '\t')
            g_string_append_c(start, bytes[i]);
        else
            g_string_append_printf(start, "\\x%02x", bytes[i]);
    }
    GString *text = g_string_new("'");
    text_append_printable(text, start->str);
    g_string_append(text, length > MOST_STRING_BYTES_SHOWN ? "'..." : "'");
    return g_string_free(text, FALSE);
}

/* The fewest digits that tell the number from its neighbours in a float, or in a double if `is_double`. */
static void append_real(GString *text, double number, bool is_double)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE] = "nan";
    for (int precision = FLT_DIG; precision <= DBL_DECIMAL_DIG && !isnan(number); precision++) {
        g_snprintf(digits, sizeof digits, "%.*g", precision, number);
        double read_back = is_double ? strtod(digits, NULL) : strtof(digits, NULL);
        if (read_back == number)
            break;
    }
    g_string_append(text, digits);
}

char *tensor_format_element(const Tensor *tensor, size_t index)
{
    if (tensor->type == ELEMENT_STRING)
        return format_string(tensor, index);
    Number number = tensor_number(tensor, index);
    if (tensor->type == ELEMENT_BOOL)
        return g_strdup(number.magnitude ? "true" : "false");
    if (number.is_integer)
        return g_strdup_printf("%s%" G_GUINT64_FORMAT, number.real < 0 ? "-" : "", number.magnitude);
    bool is_double = tensor->type == ELEMENT_FLOAT64 || tensor->type == ELEMENT_COMPLEX128;
    GString *text = g_string_new(NULL);
    append_real(text, number.real, is_double);
    if (element_family(tensor->type) == FAMILY_COMPLEX) {
        g_string_append_c(text, number.imaginary < 0 ? '-' : '+');
        append_real(text, fabs(number.imaginary), is_double);
        g_string_append_c(text, 'j');
    }
    return g_string_free(text, FALSE);
}

char *tensor_format_dims(const guint64 *dims, guint rank)
{
    GString *text = g_string_new("[");
    for (guint axis = 0; axis < rank; axis++) {
        if (axis > 0)
            g_string_append(text, ", ");
        g_string_append_printf(text, "%" G_GUINT64_FORMAT, dims[axis]);
    }
    return g_string_free(g_string_append_c(text, ']'), FALSE);
}
