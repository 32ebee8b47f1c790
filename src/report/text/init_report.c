#include "report/text/init_report.h"

#include "report/term.h"

void init_print_text(const char *path, const Starter *starter, const char *program)
{
    const GPtrArray *found = starter->lists;
    g_autofree char *command = starter_describe_command(starter);
    bool includes_any = found->len || starter->marked_files->len;
    term_line(STYLE_PLAIN, "Wrote %s%s", path, includes_any ? ", which includes:" : ".");
    for (guint i = 0; i < found->len; i++)
        term_line(STYLE_PLAIN, "  %s", (char *)found->pdata[i]);
    if (starter->add_into)
        term_line(STYLE_PLAIN, "`unskip add` will write to %s; change that under `add_into:`.",
                  starter->add_into);
    for (guint i = 0; i < starter->marked_files->len; i++) {
        const MarkedFiles *files = &g_array_index(starter->marked_files, MarkedFiles, i);
        term_line(STYLE_PLAIN, "  %s, for its %s marks", files->pattern, files->format);
    }
    if (command)
        term_line(STYLE_PLAIN, "`unskip verify` will run `%s`; change that under `verify:`.", command);
    else if (starter->runner.obstacle)
        term_line(STYLE_PLAIN, "`verify:` is left for you to fill in: %s.", starter->runner.obstacle);
    term_newline();
    term_line(STYLE_BOLD, "Next:");
    term_suggest_words(program, "ingest FILE", "store a run's results, such as JUnit XML");
    if (includes_any)
        term_suggest_words(program, "status", "see which entries can go");
    else
        term_suggest_words(program, "check", "see what is unexpected in it");
}
