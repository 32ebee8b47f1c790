/* Lifts marks by putting tracers in their place. pytest hands those on to tests as it would the marks, and so
 * shows what each covers. src/rerun/pytest/unskip_marks.py is their other half. */
#pragma once

#include "base/splice.h"

/* `entries` are marks of one file, whose text `splices` has. */
void pytest_marks_trace(const GPtrArray *entries, Splices *splices);
