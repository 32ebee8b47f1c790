/* How a file of ONNX's backend tests has to be started. */
#pragma once

#include <stdbool.h>

/* Whether it makes its tests only when it runs as a script, so that pytest would find none. */
bool backend_tests_need_script(const char *root, const char *path);
