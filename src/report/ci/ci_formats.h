/* The table of the formats that CI systems read, each with its writer. */
#pragma once

#include "report/ci/annotations.h"

#define CI_FORMATS "github gitlab sarif junit markdown"

/* `format` is one of CI_FORMATS. */
void ci_print(const Annotations *annotations, const char *format);
