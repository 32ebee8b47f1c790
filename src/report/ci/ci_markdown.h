/* Annotations as Markdown tables. */
#pragma once

#include "report/ci/annotations.h"

void ci_print_markdown(const Annotations *annotations);
/* Leaves out, and counts, the rows that do not fit in `most_bytes`. NULL if not even the heading fits. */
char *ci_markdown(const Annotations *annotations, size_t most_bytes);
