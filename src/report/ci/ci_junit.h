/* Annotations as JUnit XML. */
#pragma once

#include "report/ci/annotations.h"

void ci_print_junit(const Annotations *annotations);
