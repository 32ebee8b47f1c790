#include "report/ci/ci_formats.h"

#include "report/ci/ci_github.h"
#include "report/ci/ci_gitlab.h"
#include "report/ci/ci_junit.h"
#include "report/ci/ci_markdown.h"
#include "report/ci/ci_sarif.h"
#include "report/term.h"

static const struct {
    const char *name;
    void (*print)(const Annotations *annotations);
} formats[] = {
    {.name = "github", .print = ci_print_github},     {.name = "gitlab", .print = ci_print_gitlab},
    {.name = "sarif", .print = ci_print_sarif},       {.name = "junit", .print = ci_print_junit},
    {.name = "markdown", .print = ci_print_markdown},
};

void ci_print(const Annotations *annotations, const char *format)
{
    term_progress_end();
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_str_equal(formats[i].name, format))
            formats[i].print(annotations);
}
