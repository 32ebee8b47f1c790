#include "report/ci/annotations.h"

#include "base/text.h"

enum { MOST_TESTS = 5, LONGEST_LINE = 500 };

static char *printable(const char *text)
{
    GString *out = g_string_new(NULL);
    text_append_printable(out, text);
    return g_string_free(out, FALSE);
}

static char *short_printable(const char *text)
{
    g_autofree char *whole = printable(text);
    return text_summary(whole, LONGEST_LINE);
}

static void annotation_free(void *data)
{
    Annotation *annotation = data;
    g_free(annotation->path);
    g_free(annotation->subject);
    g_free(annotation->message);
    g_ptr_array_unref(annotation->tests);
    g_free(annotation->command);
    g_free(annotation);
}

Annotations *annotations_new(Project *project, const char *command, const char *config)
{
    Annotations *annotations = g_new(Annotations, 1);
    *annotations = (Annotations){.project = project,
                                 .command = command,
                                 .config = config,
                                 .rules = g_array_new(FALSE, FALSE, sizeof(AnnotationRule)),
                                 .items = g_ptr_array_new_with_free_func(annotation_free),
                                 .most_tests = MOST_TESTS};
    return annotations;
}

void annotations_free(Annotations *annotations)
{
    g_free(annotations->headline);
    g_array_unref(annotations->rules);
    g_ptr_array_unref(annotations->items);
    g_free(annotations);
}

/* Without the line, counts and test names, which change while the matter stays the same. */
static Digest fingerprint(const char *config, const char *rule, const char *path, const char *subject)
{
    g_autoptr(Hasher) hasher = hasher_new();
    hasher_add_field(hasher, config);
    hasher_add_field(hasher, rule);
    hasher_add_field(hasher, path);
    hasher_add_field(hasher, subject);
    return hasher_digest(hasher);
}

Annotation *annotations_add(Annotations *annotations, const AnnotationDraft *draft)
{
    Project *project = annotations->project;
    const Entry *entry = draft->entry;
    const char *subject = entry ? entry->id : draft->subject;
    g_autofree char *path =
        project_path_from_top(project, entry ? entry->source.file : project->paths.registry);
    Annotation *annotation = g_new(Annotation, 1);
    *annotation = (Annotation){
        .level = draft->level,
        .rule = draft->rule,
        .path = printable(path),
        .line = entry ? entry->source.line : 0,
        .subject = short_printable(subject),
        .message = short_printable(draft->message),
        .tests = g_ptr_array_new_with_free_func(g_free),
        .command = draft->command ? printable(draft->command) : NULL,
        .fingerprint = fingerprint(annotations->config, draft->rule, path, subject),
    };
    g_ptr_array_add(annotations->items, annotation);
    return annotation;
}

void annotations_set_headline(Annotations *annotations, const char *headline)
{
    annotations->headline = short_printable(headline);
}

void annotation_add_test(Annotation *annotation, const char *line)
{
    g_ptr_array_add(annotation->tests, short_printable(line));
}

char *annotation_details(const Annotation *annotation, guint most_tests)
{
    GString *text = g_string_new(annotation->message);
    for (guint i = 0; i < MIN(annotation->tests->len, most_tests); i++)
        g_string_append_printf(text, "\n%s", (char *)annotation->tests->pdata[i]);
    if (annotation->tests->len > most_tests)
        g_string_append_printf(text, "\nand %u more", annotation->tests->len - most_tests);
    return g_string_free(text, FALSE);
}

char *annotation_text(const Annotation *annotation, guint most_tests)
{
    g_autofree char *details = annotation_details(annotation, most_tests);
    if (!annotation->command)
        return g_strdup_printf("%s: %s", annotation->subject, details);
    return g_strdup_printf("%s: %s\nNext: %s", annotation->subject, details, annotation->command);
}
