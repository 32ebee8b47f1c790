/* The tests that are not run unasked, as an entry says that they cost too much. */
#pragma once

#include "ops/verify/test_bed.h"

/* Such an entry that may cover the test here, or NULL. */
const Entry *costly_entry_of_test(const TestBed *bed, guint32 test);
