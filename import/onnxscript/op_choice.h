/* Finds the op and the variant of a test, whose name joins them with no sign of where the op ends. */
#pragma once

#include "import/onnxscript/scan.h"
#include "model/edit/list_addition.h"

typedef struct {
    const OpInfoCall *info; /* NULL if the test is refused */
    const char *variant;    /* may be empty */
} OpChoice;

OpChoice onnxscript_choose_op(const OpTable *scan, const ListAddition *addition, FailedTest *test);
