/* One walk through a checkout, for the skip lists and the signs of a test runner in it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Source files with marks in them, as a registry includes them. */
typedef struct {
    char *pattern;
    const char *format;
} MarkedFiles;

/* Paths are relative to the root, and sorted. */
typedef struct {
    GPtrArray *lists;         /* those that import_recognise() knows */
    GArray *marked_files;     /* of MarkedFiles */
    GPtrArray *ctest_folders; /* CMake build folders that have tests */
    bool has_pytest_files;
} CheckoutScan;

CheckoutScan checkout_scan(const char *root);
void checkout_scan_clear(CheckoutScan *scan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckoutScan, checkout_scan_clear)
