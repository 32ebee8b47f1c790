/* The comments that belong to a mark. */
#pragma once

#include "import/common/remarks.h"
#include "import/gtest/marks.h"

/* For an alias or a skip that comes first under an `#if`, they are those above that too. */
Remarks gtest_remarks_of(const CppSource *source, const GtestMark *mark);
