/* Errors are messages for the user. These helpers return false, so a failure is one `return`. */
#pragma once

#include <glib.h>
#include <stdbool.h>

void error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Puts "file:line: " before the message; line 0 is left out. */
void error_locate(GError **error, const char *file, unsigned line);

/* Marks an error as that of a test runner that got to no test, or of its build. An edit may be the cause. */
void error_mark_failed_start(GError **error);
bool error_is_failed_start(const GError *error);

static inline bool error_result(void)
{
    return false;
}

#define fail(error, ...) (error_set(error, __VA_ARGS__), error_result())
#define fail_in(error, file, line) (error_locate(error, file, line), error_result())
#define fail_at(error, file, line, ...) (error_set(error, __VA_ARGS__), fail_in(error, file, line))

/* "unknown <what> 'word'", with the nearest of the NULL-terminated `valid` words, or else all of them. */
bool fail_unknown(GError **error, const char *what, const char *word, const char *const *valid);
/* The index of `word` in `valid`, or -1 and the error of fail_unknown(). */
int choose_word(const char *what, const char *word, const char *const *valid, GError **error);
