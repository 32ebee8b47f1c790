/* What `import` has made of a foreign list. */
#pragma once

#include "ops/query/list_preview.h"

typedef enum { IMPORT_FIRST_LINES, IMPORT_ALL_LINES } ImportLength;

void import_print_yaml(const char *yaml);
void import_print_preview(const ListPreview *preview, ImportLength length);
/* "     12  skip   name=test_a  the reason" */
void import_print_entry(const Entry *entry, const char *remark);
/* As it stands under `include`, with its indent. */
void import_print_include(const FoundList *list);
