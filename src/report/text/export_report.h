/* Exported results, with the same columns as CSV and as JSON Lines. */
#pragma once

#include "ops/query/export.h"

void export_print_csv_header(void);
void export_print_csv(const ExportedResult *result);
void export_print_json(const ExportedResult *result);
