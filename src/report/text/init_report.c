#include "report/text/init_report.h"

#include "base/text.h"
#include "report/term.h"
#include "report/text/hints.h"
#include "report/text/import_report.h"

enum { MOST_ENTRIES = 3 };

static void print_reading(const FoundList *list)
{
    g_autoptr(GPtrArray) accounts = registry_describe_includes(list->reading);
    for (guint i = 0; i < accounts->len; i++)
        term_line(STYLE_PLAIN, "    %s", (char *)accounts->pdata[i]);
    for (guint i = 0; list->guess && i < MIN(list->reading->entries->len, MOST_ENTRIES); i++)
        import_print_entry(list->reading->entries->pdata[i], NULL);
}

static void print_list(const FoundList *list)
{
    if (!list->reading) {
        term_line(STYLE_PLAIN, "  %s", list->path);
        return;
    }
    if (list->guess)
        term_line(STYLE_PLAIN, "  %s, guessed to be of the format %s; its comments say what to check",
                  list->path, list->format);
    else
        term_line(STYLE_PLAIN, "  %s, as a list of the format %s", list->path, list->format);
    print_reading(list);
}

static void suggest_checking_guesses(Hints *hints, const GPtrArray *lists, const char *program)
{
    for (guint i = 0; i < lists->len; i++) {
        const FoundList *list = lists->pdata[i];
        if (!list->guess || !list->reading)
            continue;
        g_autofree char *path = text_shell_word(list->reading->files->pdata[1]);
        g_autofree char *words = g_strdup_printf("import %s results.xml", path);
        hints_add_words(hints, program, words, "see how many entries match a test");
    }
}

void init_print_includes(const char *path, const GPtrArray *lists, const char *program)
{
    term_line(STYLE_PLAIN, "%s exists, and is left as it is. Add this under its `include:`", path);
    term_newline();
    for (guint i = 0; i < lists->len; i++)
        import_print_include(lists->pdata[i]);
    for (guint i = 0; i < lists->len; i++) {
        const FoundList *list = lists->pdata[i];
        if (!list->reading)
            continue;
        term_newline();
        print_reading(list);
    }
    g_autoptr(Hints) hints = hints_new();
    suggest_checking_guesses(hints, lists, program);
    hints_print(hints);
}

void init_print_text(const char *path, const Starter *starter, const char *program)
{
    const GPtrArray *found = starter->lists;
    g_autofree char *command = starter_describe_command(starter);
    bool includes_any = found->len || starter->marked_files->len;
    term_line(STYLE_PLAIN, "Wrote %s%s", path, includes_any ? ", which includes:" : ".");
    for (guint i = 0; i < found->len; i++)
        print_list(found->pdata[i]);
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
    g_autoptr(Hints) hints = hints_new();
    suggest_checking_guesses(hints, found, program);
    if (includes_any && command)
        hints_add_words(hints, program, "sweep",
                        "run the masked tests, and print a patch for those that pass");
    hints_add_words(hints, program, "ingest FILE", "store a run's results, such as JUnit XML");
    if (includes_any)
        hints_add_words(hints, program, "status", "see which entries can go");
    else
        hints_add_words(hints, program, "check", "see what is unexpected in it");
    hints_print(hints);
}
