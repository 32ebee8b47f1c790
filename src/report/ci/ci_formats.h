/* The writers of annotations, one for each format that a CI system reads. */
#pragma once

#include "report/ci/annotations.h"

#define CI_FORMATS "github gitlab sarif junit markdown"

/* `format` is one of CI_FORMATS. */
void ci_print(const Annotations *annotations, const char *format);

/* Also appends to the file that $GITHUB_STEP_SUMMARY names. */
void ci_print_github(const Annotations *annotations);
void ci_print_gitlab(const Annotations *annotations);
void ci_print_sarif(const Annotations *annotations);
void ci_print_junit(const Annotations *annotations);
void ci_print_markdown(const Annotations *annotations);

/* Leaves out, and counts, the rows that do not fit in `most_bytes`. NULL if not even the heading fits. */
char *ci_markdown(const Annotations *annotations, size_t most_bytes);
