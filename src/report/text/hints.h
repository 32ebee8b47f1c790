/* The commands that a report suggests. They are collected before they are printed, so that their
 * descriptions line up in one column. */
#pragma once

#include <glib.h>

typedef struct Hints Hints;

Hints *hints_new(void);
void hints_free(Hints *hints);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hints, hints_free)

void hints_add(Hints *hints, const char *command, const char *purpose);
/* The same for the command "`program` `words`". */
void hints_add_words(Hints *hints, const char *program, const char *words, const char *purpose);
/* Prints "  command  # purpose" for each. */
void hints_print(const Hints *hints);

/* Prints a hint that stands alone. */
void hint_print(const char *command, const char *purpose);
