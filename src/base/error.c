#include "base/error.h"

#include "base/text.h"

enum { MOST_WORDS_LISTED = 32, CODE_FAILED_START = 1 };

void error_set(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(g_quark_from_static_string("unskip"), 0, format, arguments));
    va_end(arguments);
}

void error_locate(GError **error, const char *file, unsigned line)
{
    if (line)
        g_prefix_error(error, "%s:%u: ", file, line);
    else
        g_prefix_error(error, "%s: ", file);
}

void error_mark_failed_start(GError **error)
{
    if (error && *error)
        (*error)->code = CODE_FAILED_START;
}

bool error_is_failed_start(const GError *error)
{
    return g_error_matches(error, g_quark_from_static_string("unskip"), CODE_FAILED_START);
}

bool fail_unknown(GError **error, const char *what, const char *word, const char *const *valid)
{
    const char *nearest = text_nearest(word, valid);
    if (nearest)
        return fail(error, "unknown %s '%s'; did you mean '%s'?", what, word, nearest);
    if (!valid[0] || g_strv_length((char **)valid) > MOST_WORDS_LISTED)
        return fail(error, "unknown %s '%s'", what, word);
    g_autofree char *all = g_strjoinv(", ", (char **)valid);
    return fail(error, "unknown %s '%s'; choose from %s", what, word, all);
}

int choose_word(const char *what, const char *word, const char *const *valid, GError **error)
{
    for (int i = 0; valid[i]; i++)
        if (g_str_equal(valid[i], word))
            return i;
    fail_unknown(error, what, word, valid);
    return -1;
}
