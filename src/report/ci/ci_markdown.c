#include "report/ci/ci_markdown.h"

#include "base/text.h"
#include "report/escape.h"

#include <stdio.h>

enum { ROOM_FOR_THE_REST = 64 };

static void append_cell(GString *out, const char *text)
{
    g_auto(GStrv) lines = text_lines(text);
    g_string_append_c(out, ' ');
    for (char **line = lines; *line; line++) {
        g_autofree char *escaped = markdown_escape(*line);
        g_string_append_printf(out, "%s%s", line == lines ? "" : "<br>", escaped);
    }
    g_string_append(out, " |");
}

static void append_row(GString *out, const Annotation *annotation, guint most_tests)
{
    g_autofree char *place = g_strdup_printf("%s:%u", annotation->path, annotation->line);
    g_autofree char *details = annotation_details(annotation, most_tests);
    g_string_append_printf(out, annotation->level == LEVEL_ERROR ? "| **%s** |" : "| %s |", annotation->rule);
    append_cell(out, annotation->line ? place : "");
    append_cell(out, annotation->subject);
    append_cell(out, details);
    append_cell(out, text_or(annotation->command, ""));
    g_string_append_c(out, '\n');
}

static void append_heading(GString *out, const Annotations *annotations)
{
    g_autofree char *headline = markdown_escape(annotations->headline);
    g_string_append_printf(out, "## unskip %s\n\n%s\n", annotations->command, headline);
    if (annotations->rules->len)
        g_string_append(out, "\n| Count | Kind | Meaning |\n|--:|---|---|\n");
    for (guint i = 0; i < annotations->rules->len; i++) {
        const AnnotationRule *rule = &g_array_index(annotations->rules, AnnotationRule, i);
        g_string_append_printf(out, "| %u | %s | %s |\n", rule->count, rule->name, rule->meaning);
    }
}

char *ci_markdown(const Annotations *annotations, size_t most_bytes)
{
    g_autoptr(GString) out = g_string_new(NULL);
    append_heading(out, annotations);
    if (out->len + ROOM_FOR_THE_REST > most_bytes)
        return NULL;
    for (guint i = 0; i < annotations->items->len; i++) {
        size_t before = out->len;
        if (!i)
            g_string_append(out, "\n| Kind | Where | What | Details | Next |\n|---|---|---|---|---|\n");
        append_row(out, annotations->items->pdata[i], annotations->most_tests);
        if (out->len + ROOM_FOR_THE_REST > most_bytes) {
            g_string_truncate(out, before);
            g_string_append_printf(out, "\n%u more did not fit here.\n", annotations->items->len - i);
            break;
        }
    }
    return g_string_free(g_steal_pointer(&out), FALSE);
}

void ci_print_markdown(const Annotations *annotations)
{
    g_autofree char *markdown = ci_markdown(annotations, G_MAXSIZE);
    fputs(markdown, stdout);
}
