#include "model/match/regex_overrun.h"

enum { MOST_QUOTED_CHARACTERS = 100 };

static GError *overrun;
static const char *overrun_file;
static unsigned overrun_line;

void regex_overrun_note(const char *regex, const char *file, unsigned line, const char *value)
{
    if (overrun)
        return;
    overrun_file = g_intern_string(file);
    overrun_line = line;
    glong length = MIN(g_utf8_strlen(value, -1), MOST_QUOTED_CHARACTERS);
    g_autofree char *start = g_utf8_substring(value, 0, length);
    error_set(&overrun, "the regex '%s' is over the limit on regex work for '%s%s'; simplify it", regex,
              start, value[strlen(start)] ? "..." : "");
    if (file)
        error_locate(&overrun, file, line);
}

bool regex_overrun_check(GError **error)
{
    return !overrun || fail(error, "%s", overrun->message);
}

unsigned regex_overrun_line_in(const char *file)
{
    return overrun && g_strcmp0(file, overrun_file) == 0 ? overrun_line : 0;
}

void regex_overrun_forget(void)
{
    g_clear_error(&overrun);
}
