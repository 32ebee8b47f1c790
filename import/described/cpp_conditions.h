/* C++'s `if` and `#if` as formulas. Only the macros for systems, and a description's `conditions`, are known.
 */
#pragma once

#include "import/syntax/cpp.h"
#include "model/match/condition.h"
#include "model/match/description.h"

typedef struct {
    const CppSource *source;
    const Description *description;
} CppTranslator;

/* Of the tokens from `first` to before `end`. */
Condition *cpp_formula_of_test(const CppTranslator *translator, const GArray *tokens, guint first, guint end);
/* Of the `#if` branches around a token. `branch` may be NULL. */
Condition *cpp_formula_of_branch(const CppTranslator *translator, const CppBranch *branch);
