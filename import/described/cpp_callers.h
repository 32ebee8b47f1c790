/* Doubts the strings in a C++ function or lambda that its file calls under a condition. */
#pragma once

#include "import/described/list_scan.h"
#include "import/syntax/cpp.h"

typedef struct CppCallers CppCallers;

CppCallers *cpp_callers_new(void);
void cpp_callers_free(CppCallers *callers);
void cpp_callers_add_function(CppCallers *callers, const CppToken *name, StringRange strings);
/* `caller` is the name of the function around the call, or NULL. `formula` is that of the `if`s around it. */
void cpp_callers_add_call(CppCallers *callers, const CppToken *name, const CppToken *caller,
                          const Condition *formula);
/* Whether a function of that name has ended, and has given strings. */
bool cpp_callers_has_strings(const CppCallers *callers, const char *name);
void cpp_callers_doubt(const CppCallers *callers, ListScan *scan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CppCallers, cpp_callers_free)
