#include "report/ci/ci_junit.h"

#include "base/log_guard.h"
#include "base/text.h"

#include <stdio.h>

static char *xml_text(const char *text)
{
    /* The two printable characters that XML forbids, even as references. */
    g_autoptr(GString) allowed = g_string_new(text);
    g_string_replace(allowed, "\xEF\xBF\xBE", "\\ufffe", 0);
    g_string_replace(allowed, "\xEF\xBF\xBF", "\\uffff", 0);
    g_autofree char *escaped = g_markup_escape_text(allowed->str, -1);
    return log_guard_pass(&(LogGuard){.spelling = SPELL_FOR_XML}, escaped);
}

/* Readers merge cases of one name, and long subjects may have been cut to the same text. */
static char *case_name(const Annotation *annotation, GHashTable *taken)
{
    if (g_hash_table_add(taken, g_strconcat(annotation->rule, " ", annotation->subject, NULL)))
        return xml_text(annotation->subject);
    g_autofree char *name = g_strconcat(annotation->subject, " ", annotation->fingerprint.hex, NULL);
    return xml_text(name);
}

static void print_case(const char *suite, const Annotation *annotation, GHashTable *taken)
{
    const char *element = annotation->level == LEVEL_ERROR ? "failure" : "skipped";
    g_autofree char *text = annotation_text(annotation, G_MAXUINT);
    g_autofree char *name = case_name(annotation, taken);
    g_autofree char *path = xml_text(annotation->path);
    g_autofree char *message = xml_text(annotation->message);
    g_autofree char *body = xml_text(text);
    printf("    <testcase classname=\"%s.%s\" name=\"%s\"", suite, annotation->rule, name);
    if (annotation->line)
        printf(" file=\"%s\" line=\"%u\"", path, annotation->line);
    printf(">\n      <%s message=\"%s\">%s</%s>\n    </testcase>\n", element, message, body, element);
}

static char *suite_name(const Annotations *annotations)
{
    g_autoptr(GString) name = g_string_new("unskip.");
    g_string_append(name, annotations->command);
    if (annotations->config && !g_str_equal(annotations->config, DEFAULT_CONFIG))
        text_append_printable(g_string_append_c(name, '.'), annotations->config);
    return xml_text(name->str);
}

void ci_print_junit(const Annotations *annotations)
{
    guint count = annotations->items->len;
    guint failures = 0;
    for (guint i = 0; i < count; i++) {
        const Annotation *annotation = annotations->items->pdata[i];
        if (annotation->level == LEVEL_ERROR)
            failures++;
    }
    g_autofree char *suite = suite_name(annotations);
    puts("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>");
    printf("  <testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"0\" skipped=\"%u\">\n", suite,
           failures ? count : count + 1, failures, count - failures);
    /* Some readers take a report in which nothing ran for a failure. */
    if (!failures)
        printf("    <testcase classname=\"%s\" name=\"ok\"/>\n", suite);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < count; i++)
        print_case(suite, annotations->items->pdata[i], taken);
    puts("  </testsuite>\n</testsuites>");
}
