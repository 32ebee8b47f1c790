/* All that the HTML report's script shows. Only page/report.js reads it, so its keys are no contract. */
#pragma once

#include "ops/query/overview.h"

/* JSON, compressed with gzip and written in Base64, so that nothing in it can be taken for markup. */
char *page_data_encode(const Overview *overview);
