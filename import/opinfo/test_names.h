/* How instantiate_device_type_tests names tests: FUNCTION_OP_DEVICE_DTYPE in the class CLASS + DEVICE. The
 * words of a `parametrize` stand before or after the op, and nothing marks where a part ends. */
#pragma once

#include "import/opinfo/scan.h"

/* A regex for the names of an op's tests. `function` and `op` may each be NULL for any. */
char *test_names_regex(const OpScan *scan, const char *function, const char *op);
/* One that also takes any words between the function and the op. */
char *test_names_loose_regex(const char *function, const GPtrArray *ops);
char *test_names_class_regex(const char *class_name);
/* The class as it is written, for the suite of a test on this device; NULL if it is not named so. */
char *test_names_class_of(const char *suite, const char *device);
/* Whether the preset finds this device in every test's name. */
bool test_names_show_device(const char *device);
/* Whether these words, just before an op, are surely part of a longer op, as `__refs` is. */
bool test_names_end_in_namespace(const char *words);
