#include "report/escape.h"

#include "base/log_guard.h"
#include "base/text.h"

#include <stdio.h>

static bool looks_like_formula(const char *text)
{
    const char *start = text + strspn(text, " \t\r\n");
    return *start && strchr("=+-@", *start);
}

void csv_put(const char *text, CsvPlace place)
{
    bool first = place == CSV_FIRST;
    if (!first)
        putchar(',');
    if (!text)
        return;
    g_autoptr(GString) field = g_string_new(looks_like_formula(text) ? "'" : "");
    text_append_printable(field, text);
    if (strpbrk(field->str, first ? "#:" : "#")) {
        g_autofree char *guarded = log_guard_pass(&(LogGuard){.past_start = !first}, field->str);
        g_string_assign(field, guarded);
    }
    /* Some spreadsheets split at semicolons, and ClickHouse takes an opening apostrophe for a quote. */
    bool quoted = !field->len || strpbrk(field->str, "\",;'\\ ");
    g_string_replace(field, "\"", "\"\"", 0);
    printf(quoted ? "\"%s\"" : "%s", field->str);
}

char *markdown_escape(const char *text)
{
    g_autoptr(GString) printable = g_string_new(NULL);
    text_append_printable(printable, text);
    GString *escaped = g_string_new(NULL);
    for (const char *c = printable->str; *c; c++) {
        bool inside_word = *c == '_' && c > printable->str && g_ascii_isalnum(c[-1]) && g_ascii_isalnum(c[1]);
        if (*c == '<')
            g_string_append(escaped, "&lt;");
        else if (*c == '>')
            g_string_append(escaped, "&gt;");
        else if (*c == '&')
            g_string_append(escaped, "&amp;");
        else if (strchr("\\`*_[]|~$!#@", *c) && !inside_word)
            g_string_append_printf(escaped, "\\%c", *c);
        else
            g_string_append_c(escaped, *c);
    }
    return g_string_free(escaped, FALSE);
}
