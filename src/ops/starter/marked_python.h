/* Finds the Python tests that have marks in them. */
#pragma once

#include "ops/starter/checkout_scan.h"

/* `path` is a file of pytest's, from the root. If it has a mark, the scan gets a pattern for its suite. */
void marked_python_note(const char *root, const char *path, CheckoutScan *scan);
