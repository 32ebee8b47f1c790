/* One walk through a checkout, for the skip lists and the signs of a test runner in it. */
#pragma once

#include "ops/starter/found_list.h"

/* Source files with marks in them, as a registry includes them. */
typedef struct {
    char *pattern;
    const char *format;
} MarkedFiles;

/* Paths are relative to the root, and sorted. */
typedef struct {
    GPtrArray *lists;         /* of FoundList: those with known names */
    GPtrArray *left_out;      /* of FoundList: those that may only look like one */
    GArray *marked_files;     /* of MarkedFiles */
    GPtrArray *ctest_folders; /* CMake build folders that have tests */
    bool has_pytest_files;
} CheckoutScan;

CheckoutScan checkout_scan(const char *root);
void checkout_scan_clear(CheckoutScan *scan);
/* Whether pytest reads a file of that name unasked. */
bool checkout_is_pytest_file(const char *path);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckoutScan, checkout_scan_clear)
