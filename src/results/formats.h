/* The reader of each format, for the table in results.c. Errors name the file and the line. */
#pragma once

#include "results/reader.h"

bool junit_read(ResultReader *reader, GError **error);
bool own_lines_read(ResultReader *reader, GError **error);
bool pytest_report_read(ResultReader *reader, GError **error);
bool pytest_log_read(ResultReader *reader, GError **error);
bool gtest_read(ResultReader *reader, GError **error);
bool lit_read(ResultReader *reader, GError **error);
bool ctrf_read(ResultReader *reader, GError **error);
bool jest_read(ResultReader *reader, GError **error);
bool go_is_meant(const char *head, size_t length);
bool go_read(ResultReader *reader, GError **error);
bool torch_mlir_log_read(ResultReader *reader, GError **error);
bool test_list_read(ResultReader *reader, GError **error);
