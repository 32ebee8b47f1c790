#include "tensor/compare_elements.h"

#include <math.h>

/* Stands for the distance between elements that agree. */
#define AGREE (-1.0)

/* Follows one tensor's storage while a position moves through the broadcast shape. */
typedef struct {
    const Tensor *tensor;
    size_t index;
    size_t strides[TENSOR_MOST_RANK];
} Cursor;

typedef struct {
    int bits;           /* of the significand */
    int least_exponent; /* of the smallest subnormal number */
} Precision;

static const Precision half_precision = {.bits = 11, .least_exponent = -24};
static const Precision single_precision = {.bits = 24, .least_exponent = -149};

/* The size of an axis once the shape has been padded in front with ones, up to `rank`. */
static guint64 aligned_dim(const Tensor *tensor, guint rank, guint axis)
{
    if (axis + tensor->rank < rank)
        return 1;
    return tensor->dims[axis + tensor->rank - rank];
}

bool compare_broadcast(const Tensor *expected, const Tensor *actual, Broadcast *shape)
{
    *shape = (Broadcast){.rank = MAX(expected->rank, actual->rank), .count = 1};
    for (guint axis = 0; axis < shape->rank; axis++) {
        guint64 first = aligned_dim(expected, shape->rank, axis);
        guint64 second = aligned_dim(actual, shape->rank, axis);
        if (first != second && first != 1 && second != 1)
            return false;
        shape->dims[axis] = first == 1 ? second : first;
        if (!g_uint64_checked_mul(&shape->count, shape->count, shape->dims[axis]))
            shape->count = G_MAXUINT64;
    }
    return true;
}

static Cursor cursor_start(const Tensor *tensor, guint rank)
{
    Cursor cursor = {.tensor = tensor};
    size_t stride = 1;
    for (guint i = 0; i < rank; i++) {
        guint axis = tensor->fortran_order ? i : rank - 1 - i;
        guint64 dim = aligned_dim(tensor, rank, axis);
        cursor.strides[axis] = dim == 1 ? 0 : stride;
        stride *= dim;
    }
    return cursor;
}

static void advance(const Broadcast *shape, guint64 *position, Cursor *expected, Cursor *actual)
{
    for (guint left = shape->rank; left > 0; left--) {
        guint axis = left - 1;
        expected->index += expected->strides[axis];
        actual->index += actual->strides[axis];
        position[axis]++;
        if (position[axis] < shape->dims[axis])
            return;
        expected->index -= expected->strides[axis] * position[axis];
        actual->index -= actual->strides[axis] * position[axis];
        position[axis] = 0;
    }
}

static bool is_nan(const Number *number)
{
    return isnan(number->real) || isnan(number->imaginary);
}

static bool is_finite(const Number *number)
{
    return isfinite(number->real) && isfinite(number->imaginary);
}

static double modulus(double real, double imaginary)
{
    return imaginary == 0 ? fabs(real) : hypot(real, imaginary);
}

static void make_integer_if_whole(Number *number)
{
    double size = fabs(number->real);
    if (!number->is_integer && number->imaginary == 0 && size < 0x1p64 && size == floor(size))
        *number = (Number){.real = number->real, .is_integer = true, .magnitude = (guint64)size};
}

static double exact_distance(Number expected, Number actual)
{
    make_integer_if_whole(&expected);
    make_integer_if_whole(&actual);
    if (!expected.is_integer || !actual.is_integer || (expected.real < 0) != (actual.real < 0))
        return modulus(actual.real - expected.real, actual.imaginary - expected.imaginary);
    guint64 gap = MAX(expected.magnitude, actual.magnitude) - MIN(expected.magnitude, actual.magnitude);
    return gap ? (double)gap : AGREE;
}

static double float_distance(Number expected, Number actual, double rtol, double atol)
{
    double gap = modulus(actual.real - expected.real, actual.imaginary - expected.imaginary);
    double size = modulus(expected.real, expected.imaginary);
    if (isfinite(gap) && isfinite(size))
        return gap <= atol + rtol * size ? AGREE : gap;
    /* An overflow would make the tolerance infinite. At a quarter of the scale there is none. */
    double quarter_gap =
        modulus(actual.real / 4 - expected.real / 4, actual.imaginary / 4 - expected.imaginary / 4);
    double quarter_size = modulus(expected.real / 4, expected.imaginary / 4);
    return quarter_gap <= atol / 4 + rtol * quarter_size ? AGREE : gap;
}

static double round_to(const Precision *precision, double number)
{
    int exponent = 0;
    frexp(number, &exponent);
    int last_bit = MAX(exponent - precision->bits, precision->least_exponent);
    return ldexp(nearbyint(ldexp(number, -last_bit)), last_bit);
}

/* Rounds a step of NumPy's isclose on tensors of `type` as NumPy would, but without overflow. */
static double round_as_numpy(ElementType type, double number)
{
    switch (type) {
    case ELEMENT_FLOAT16: return round_to(&half_precision, number);
    case ELEMENT_FLOAT8E5M2:
    case ELEMENT_FLOAT32:
    case ELEMENT_COMPLEX64: return round_to(&single_precision, number);
    default: return number;
    }
}

static double numpy_distance(ElementType type, Number expected, Number actual, const Tolerances *tolerances)
{
    double exact_gap = exact_distance(expected, actual);
    if (exact_gap <= 0)
        return AGREE;
    double rtol = round_as_numpy(type, tolerances->rtol[type]);
    double atol = round_as_numpy(type, tolerances->atol[type]);
    double size = round_as_numpy(type, modulus(expected.real, expected.imaginary));
    double allowed = round_as_numpy(type, atol + round_as_numpy(type, rtol * size));
    if (!isfinite(allowed))
        return float_distance(expected, actual, rtol, atol);
    return round_as_numpy(type, exact_gap) <= allowed ? AGREE : exact_gap;
}

static double number_distance(const Cursor *in_expected, const Cursor *in_actual,
                              const Tolerances *tolerances)
{
    ElementType type = in_expected->tensor->type;
    Number expected = tensor_number(in_expected->tensor, in_expected->index);
    Number actual = tensor_number(in_actual->tensor, in_actual->index);
    if (!is_finite(&expected) || !is_finite(&actual)) {
        bool same = expected.real == actual.real && expected.imaginary == actual.imaginary;
        bool both_nan = is_nan(&expected) && is_nan(&actual);
        return same || both_nan ? AGREE : INFINITY;
    }
    if (tolerances->arithmetic == ARITHMETIC_NUMPY && type == in_actual->tensor->type)
        return numpy_distance(type, expected, actual, tolerances);
    if (expected.is_integer || actual.is_integer)
        return exact_distance(expected, actual);
    return float_distance(expected, actual, tolerances->rtol[type], tolerances->atol[type]);
}

static double distance(const Cursor *expected, const Cursor *actual, const Tolerances *tolerances)
{
    ElementType type = expected->tensor->type;
    if (type != ELEMENT_STRING && actual->tensor->type != ELEMENT_STRING)
        return number_distance(expected, actual, tolerances);
    if (type != actual->tensor->type)
        return INFINITY;
    size_t expected_length, actual_length;
    const char *expected_text = tensor_string(expected->tensor, expected->index, &expected_length);
    const char *actual_text = tensor_string(actual->tensor, actual->index, &actual_length);
    bool same = expected_length == actual_length && memcmp(expected_text, actual_text, actual_length) == 0;
    return same ? AGREE : INFINITY;
}

Differences compare_elements(const Tensor *expected, const Tensor *actual, const Broadcast *shape,
                             const Tolerances *tolerances)
{
    Differences differences = {0};
    Cursor in_expected = cursor_start(expected, shape->rank);
    Cursor in_actual = cursor_start(actual, shape->rank);
    guint64 position[TENSOR_MOST_RANK] = {0};
    double worst = AGREE;
    for (guint64 i = 0; i < shape->count; i++) {
        double gap = distance(&in_expected, &in_actual, tolerances);
        if (gap != AGREE)
            differences.count++;
        if (gap > worst) {
            worst = gap;
            memcpy(differences.worst_at, position, shape->rank * sizeof *position);
            differences.expected_index = in_expected.index;
            differences.actual_index = in_actual.index;
        }
        advance(shape, position, &in_expected, &in_actual);
    }
    return differences;
}
