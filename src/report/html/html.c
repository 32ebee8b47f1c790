#include "report/html/html.h"

#include "base/log_guard.h"
#include "base/text.h"

#include <stdio.h>

/* GLib writes control characters as references, which a browser would turn back into them. */
static void spell_out_references(GString *markup)
{
    for (const char *at = strstr(markup->str, "&#x"); at; at = strstr(markup->str, "&#x")) {
        char *end;
        g_autofree char *spelt = g_strdup_printf("\\x%02lx", strtoul(at + strlen("&#x"), &end, 16));
        g_autofree char *reference = g_strndup(at, (gsize)(end + 1 - at));
        g_string_replace(markup, reference, spelt, 0);
    }
}

void html_put(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    bool ends_line = g_str_has_suffix(format, "\n");
    if (ends_line)
        markup[strlen(markup) - 1] = '\0';
    g_autoptr(GString) printable = g_string_new(NULL);
    text_append_printable(printable, markup);
    spell_out_references(printable);
    g_autofree char *guarded = log_guard_pass(&(LogGuard){.spelling = SPELL_FOR_XML}, printable->str);
    printf("%s%s", guarded, ends_line ? "\n" : "");
}
