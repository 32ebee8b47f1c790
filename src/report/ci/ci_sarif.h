/* Annotations as SARIF 2.1.0. */
#pragma once

#include "report/ci/annotations.h"

void ci_print_sarif(const Annotations *annotations);
