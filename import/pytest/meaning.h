/* Reads an expression as a mask: pytest's and unittest's own, an alias of one, or a name from another file.
 */
#pragma once

#include "import/pytest/names.h"
#include "model/match/condition.h"

/* For a mark or a decorator. `call_when`, which may be NULL, is as in a MarkUse. */
MaskMeaning meaning_of_mark(const Names *names, const PyNode *node, char **call_when);
/* For a call that ends a test at once, or an exception that does. */
MaskMeaning meaning_of_call(const Names *names, const PyNode *node);
/* For a function that may be a decorator, or may make one. */
MaskMeaning meaning_of_function(Names *names, const PyNode *function);
/* For a name whose definition is not understood: an unknown mask if it is named like one. */
MaskMeaning meaning_of_unknown_name(const char *dotted_name);
/* Gives a bare or a wrapping `definition` what its use adds. */
void meaning_apply_use(MaskMeaning *definition, const MaskMeaning *use, const char *call_when);

/* Takes the condition, and gives NULL for "always". */
char *meaning_print_condition(Condition *condition);
Condition *meaning_parse_condition(const char *text);
/* How often the text names one of pytest's or unittest's masks. */
guint meaning_count_mentions(const char *text, Span span);
