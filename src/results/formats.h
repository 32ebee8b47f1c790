/* The reader of each format, for the table in results.c. Errors name the file and the line. */
#pragma once

#include "results/reader.h"

bool junit_read(Reader *reader, GError **error);
bool test_list_read(Reader *reader, GError **error);
