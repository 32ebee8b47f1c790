#include "report/ci/ci_formats.h"

#include "report/term.h"

static const struct {
    const char *name;
    void (*print)(const Annotations *annotations);
} formats[] = {
    {"github", ci_print_github}, {"gitlab", ci_print_gitlab},     {"sarif", ci_print_sarif},
    {"junit", ci_print_junit},   {"markdown", ci_print_markdown},
};

void ci_print(const Annotations *annotations, const char *format)
{
    term_progress_end();
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_str_equal(formats[i].name, format))
            formats[i].print(annotations);
}
