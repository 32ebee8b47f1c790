/* The string literals of a C++ initializer or argument, and how they are written. */
#pragma once

#include "import/described/cpp_conditions.h"
#include "import/described/list_scan.h"

typedef struct {
    ListScan *scan;
    CppTranslator translator;
    const GArray *tokens;
} CppListReader;

/* A fixed length would be made up with null pointers. One that the compiler deduces cannot be zero. */
typedef enum { CPP_LENGTH_FREE, CPP_LENGTH_DEDUCED, CPP_LENGTH_FIXED } CppLength;

/* The tokens from `first` to before `end`, as item `index` of `holder`: "a" "b", or std::regex("a"). */
void cpp_read_item(const CppListReader *reader, guint first, guint end, Site *site, Holder *holder,
                   guint index);
/* The items in the braces that open at `open`. Each is limited by its own `#if`. */
void cpp_read_braces(const CppListReader *reader, guint open, CppLength length, const Site *around);
/* Reports each `#define` that names a variable or a call of the description, as its uses are not expanded. */
void cpp_report_macros(const CppListReader *reader);
/* The first comma outside brackets, or `end`. */
guint cpp_find_comma(const GArray *tokens, guint first, guint end);
void cpp_pass_over(const CppListReader *reader, guint first, guint end, const char *why);

char *cpp_quote_like(const char *text, const ListedString *like, const char *value);
