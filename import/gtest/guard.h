/* The condition under which the compiler sees a line. Only the macros for systems are understood. */
#pragma once

#include "import/syntax/cpp.h"
#include "model/match/condition.h"

/* NULL for "always". Either branch may be NULL, and both must hold. */
Condition *gtest_guard(const CppSource *source, const CppBranch *branch, const CppBranch *other);

/* Gives the formula of what follows an `#if`, an `#ifdef` or their like. */
typedef Condition *(*DirectiveTranslator)(const CppDirective *start, const void *data);

/* The same as a formula, for a caller that understands more. */
Condition *gtest_formula_of_branch(const CppSource *source, const CppBranch *branch,
                                   DirectiveTranslator translate, const void *data);
/* NULL unless it is the macro of a system. */
Condition *gtest_condition_of_macro(const char *macro);
