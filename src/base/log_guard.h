/* Keeps text from being a command to GitHub's runner, which obeys `::` at a line's start, after any blanks,
 * and `##[` anywhere. The character that would complete either is spelt out. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { SPELL_FOR_PEOPLE, SPELL_FOR_JSON, SPELL_FOR_XML } Spelling;

/* Remembers the line so far, as a command could be printed in pieces. Zeros are the start of a line. */
typedef struct {
    Spelling spelling;
    bool past_start;
    guint colons, hashes;
} LogGuard;

/* `text` is UTF-8. */
char *log_guard_pass(LogGuard *guard, const char *text);
/* Whether `text`, printed as whole lines, holds a command. */
bool log_guard_objects(const char *text);
