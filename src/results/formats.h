/* The reader of each format, for the table in results.c. Errors name the file and the line. */
#pragma once

#include "results/reader.h"

bool junit_read(Reader *reader, GError **error);
bool own_lines_read(Reader *reader, GError **error);
bool pytest_report_read(Reader *reader, GError **error);
bool pytest_log_read(Reader *reader, GError **error);
bool gtest_read(Reader *reader, GError **error);
bool lit_read(Reader *reader, GError **error);
bool ctrf_read(Reader *reader, GError **error);
bool jest_read(Reader *reader, GError **error);
bool go_is_meant(const char *head, size_t length);
bool go_read(Reader *reader, GError **error);
bool torch_mlir_log_read(Reader *reader, GError **error);
bool test_list_read(Reader *reader, GError **error);
