#include "report/ci/ci_gitlab.h"

#include "report/json_parts.h"

static const char *const severities[LEVEL_COUNT] = {"major", "minor", "info"};

void ci_print_gitlab(const Annotations *annotations)
{
    g_autoptr(Json) root = json_object_new_array();
    for (guint i = 0; i < annotations->items->len; i++) {
        const Annotation *annotation = annotations->items->pdata[i];
        /* GitLab shows the description on one line, and often without the check's name. */
        g_autofree char *text = annotation_text(annotation, annotations->most_tests);
        g_autoptr(GString) description = g_string_new(NULL);
        g_string_printf(description, "%s: %s", annotation->rule, text);
        g_string_replace(description, "\n", "; ", 0);
        Json *issue = json_append_object(root);
        json_set_text(issue, "description", description->str);
        json_set_text(issue, "check_name", annotation->rule);
        json_set_text(issue, "fingerprint", annotation->fingerprint.hex);
        json_set_text(issue, "severity", severities[annotation->level]);
        Json *location = json_add_object(issue, "location");
        json_set_text(location, "path", annotation->path);
        json_set_int(json_add_object(location, "lines"), "begin", MAX(annotation->line, 1));
    }
    json_print(root);
}
