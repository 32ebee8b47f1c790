#include "tensor/compare_tolerances.h"

#include <math.h>

Tolerances tolerances_onnx(void)
{
    Tolerances tolerances = {.arithmetic = ARITHMETIC_NUMPY};
    tolerances_set(&tolerances, TOLERANCE_RELATIVE, NULL, 1e-3, NULL);
    tolerances_set(&tolerances, TOLERANCE_ABSOLUTE, NULL, 1e-7, NULL);
    return tolerances;
}

Tolerances tolerances_default(void)
{
    Tolerances tolerances = tolerances_onnx();
    tolerances.arithmetic = ARITHMETIC_WIDE;
    /* With 8 significant bits, its neighbours are further apart than 1e-3. */
    tolerances.rtol[ELEMENT_BFLOAT16] = 1.6e-2;
    return tolerances;
}

static bool takes_tolerance(const Tolerances *tolerances, ElementType type)
{
    if (tolerances->arithmetic == ARITHMETIC_NUMPY)
        return type != ELEMENT_STRING;
    return element_is_inexact(type);
}

bool tolerances_set(Tolerances *tolerances, ToleranceKind kind, const char *dtype, double amount,
                    GError **error)
{
    ElementType only = ELEMENT_UNKNOWN;
    if (!isfinite(amount) || amount < 0)
        return fail(error, "a tolerance must be a finite number, 0 or more");
    if (dtype && !element_parse(dtype, &only, error))
        return false;
    if (dtype && !takes_tolerance(tolerances, only))
        return fail(error, "%s is compared exactly, so it takes no tolerance", element_name(only));
    double *amounts = kind == TOLERANCE_RELATIVE ? tolerances->rtol : tolerances->atol;
    for (ElementType type = 0; type < ELEMENT_TYPE_COUNT; type++)
        if (!dtype || type == only)
            amounts[type] = amount;
    return true;
}
