/* Annotations as GitHub's workflow commands. */
#pragma once

#include "report/ci/annotations.h"

/* Also appends to the file that $GITHUB_STEP_SUMMARY names. */
void ci_print_github(const Annotations *annotations);
