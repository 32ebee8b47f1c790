/* Annotations as GitLab's Code Quality report. */
#pragma once

#include "report/ci/annotations.h"

void ci_print_gitlab(const Annotations *annotations);
