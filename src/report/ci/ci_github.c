#include "report/ci/ci_github.h"

#include "base/log_guard.h"
#include "base/text.h"
#include "report/ci/ci_markdown.h"
#include "report/term.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

/* GitHub drops a step's further annotations in silence, and a summary that is too large altogether. */
enum { MOST_OF_A_LEVEL = 10, MOST_SUMMARY_BYTES = 1024 * 1024 };

static const char *const level_names[LEVEL_COUNT] = {"error", "warning", "notice"};

/* The runner writes the decoded text to the log, so that is guarded too. */
static void put_encoded(const char *text, const char *reserved)
{
    g_autofree char *guarded = log_guard_pass(&(LogGuard){0}, text);
    for (const char *c = guarded; *c; c++)
        printf(strchr(reserved, *c) ? "%%%02X" : "%c", *c);
}

static void print_annotation(const Annotation *annotation, guint most_tests)
{
    g_autofree char *text = annotation_text(annotation, most_tests);
    printf("::%s ", level_names[annotation->level]);
    if (annotation->line) {
        fputs("file=", stdout);
        put_encoded(annotation->path, "%:,");
        printf(",line=%u,", annotation->line);
    }
    printf("title=unskip %s::", annotation->rule);
    put_encoded(text, "%\n");
    putchar('\n');
}

/* The reason for a failure, or NULL. */
static const char *append_summary(const Annotations *annotations, const char *path)
{
    struct stat status;
    size_t used = stat(path, &status) == 0 ? (size_t)status.st_size : 0;
    /* What is there may end in the middle of a line or a table. */
    const char *gap = used ? "\n\n" : "";
    g_autofree char *markdown =
        ci_markdown(annotations, MOST_SUMMARY_BYTES - MIN(used + strlen(gap), MOST_SUMMARY_BYTES));
    if (!markdown)
        return "it would be over GitHub's limit of 1 MiB";
    FILE *file = fopen(path, "ae");
    if (!file)
        return g_strerror(errno);
    bool written = fprintf(file, "%s%s", gap, markdown) >= 0;
    return fclose(file) == 0 && written ? NULL : g_strerror(errno);
}

void ci_print_github(const Annotations *annotations)
{
    guint counts[LEVEL_COUNT] = {0};
    for (guint i = 0; i < annotations->items->len; i++) {
        const Annotation *annotation = annotations->items->pdata[i];
        counts[annotation->level]++;
        if (counts[annotation->level] <= MOST_OF_A_LEVEL)
            print_annotation(annotation, annotations->most_tests);
    }
    for (AnnotationLevel level = 0; level < LEVEL_COUNT; level++)
        if (counts[level] > MOST_OF_A_LEVEL)
            term_line(STYLE_PLAIN, "and %u more %s%s: GitHub shows %d for a step",
                      counts[level] - MOST_OF_A_LEVEL, level_names[level],
                      text_plural(counts[level] - MOST_OF_A_LEVEL, "", "s"), MOST_OF_A_LEVEL);
    term_line(STYLE_PLAIN, "%s", annotations->headline);
    const char *path = g_getenv("GITHUB_STEP_SUMMARY");
    const char *why_not = text_is_empty(path) ? NULL : append_summary(annotations, path);
    /* Not an error, as the exit code is for the findings. */
    if (why_not)
        term_message("%s: cannot add to the step summary: %s", path, why_not);
}
