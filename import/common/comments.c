#include "import/common/comments.h"

#include "import/syntax/python_comments.h"

void comments_add(GString *comments, const char *text, Span span)
{
    g_autofree char *found = NULL;
    python_comments_add(&found, text, span);
    if (!found)
        return;
    g_auto(GStrv) lines = g_strsplit(found, "\n", -1);
    for (char **line = lines; *line; line++)
        if (!strstr(comments->str, *line))
            g_string_append_printf(comments, "%s%s", comments->len ? "\n" : "", *line);
}

char *comments_finish(GString *comments)
{
    return comments->len ? g_strdup(comments->str) : NULL;
}
