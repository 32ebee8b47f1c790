/* The way from a command line to a command. */
#include "base/child.h"
#include "base/journaled_files.h"
#include "base/out_of_memory.h"
#include "base/platform.h"
#include "base/text.h"
#include "cli/command_table.h"
#include "cli/flags.h"
#include "model/match/regex_overrun.h"
#include "report/term.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void print_overview(void)
{
    term_line(STYLE_PLAIN, "unskip tells which skipped and expected-to-fail tests can be switched back on.");
    term_newline();
    term_line(STYLE_BOLD, "Usage: unskip [-C DIR] [--registry FILE] [--db FILE] COMMAND [ARGUMENTS]");
    term_newline();
    for (const Command *const *command = command_table; *command; command++) {
        term_put(STYLE_COMMAND, "  %-10s", (*command)->name);
        term_line(STYLE_PLAIN, "%s", (*command)->summary);
    }
    term_newline();
    flags_print_help(LEADING_FLAGS);
    term_newline();
    term_line(STYLE_PLAIN,
              "`unskip COMMAND --help` tells more. Exit codes: 0 fine, 1 findings, 2 bad usage or input.");
}

static void print_command_help(const Command *command)
{
    g_autofree char *flags = command_own_flags(command);
    term_line(STYLE_BOLD, "Usage: unskip %s%s%s%s", command->name, *flags ? " [FLAGS]" : "",
              *command->usage ? " " : "", command->usage);
    printf("\n%s\n\n", command->details);
    flags_print_help(flags);
    if (command->formats) {
        g_autoptr(GString) formats = g_string_new(command->formats);
        g_string_replace(formats, " ", ", ", 0);
        term_line(STYLE_PLAIN, "%24s(%s)", "", formats->str);
    }
    flags_print_help(GLOBAL_FLAGS);
}

static bool check_invocation(const Command *command, Invocation *invocation, GError **error)
{
    int count = (int)g_strv_length((char **)invocation->arguments);
    if (count < command->least_arguments)
        return fail(error, "an argument is missing; usage: unskip %s %s", command->name, command->usage);
    if (command->most_arguments >= 0 && count > command->most_arguments)
        return fail(error, "unexpected argument '%s'; usage: unskip %s %s",
                    invocation->arguments[command->most_arguments], command->name, command->usage);
    g_auto(GStrv) formats = g_strsplit(text_or(command->formats, "text"), " ", -1);
    if (!invocation->flags.output.format)
        invocation->flags.output.format = g_strdup(formats[0]);
    return choose_word("format", invocation->flags.output.format, (const char *const *)formats, error) >= 0;
}

static bool enter_folders(Invocation *invocation, GError **error)
{
    g_auto(GStrv) folders = g_steal_pointer(&invocation->flags.global.folders);
    for (char **folder = folders; folder && *folder; folder++) {
        if (chdir(*folder) != 0)
            return fail_at(error, *folder, 0, "cannot enter it: %s", g_strerror(errno));
        text_append_argument(invocation->program, "-C", *folder);
    }
    return true;
}

/* Moves what follows "--" out of `words`. */
static char **take_test_command(char **words)
{
    char **separator = words;
    while (*separator && !g_str_equal(*separator, "--"))
        separator++;
    if (!*separator)
        return NULL;
    char **command = g_strdupv(separator + 1);
    for (char **word = separator; *word; word++)
        g_clear_pointer(word, g_free);
    return command;
}

static ExitCode run(char ***words, Invocation *invocation, GError **error)
{
    Flags *flags = &invocation->flags;
    if (!flags_parse(flags, LEADING_FLAGS, FLAGS_BEFORE_WORDS, words, error) ||
        !enter_folders(invocation, error))
        return EXIT_BAD_INPUT;
    if (flags->global.version) {
        puts("unskip " UNSKIP_VERSION);
        return EXIT_FINE;
    }
    bool asks_help = g_strcmp0((*words)[1], "help") == 0;
    const char *name = (*words)[asks_help ? 2 : 1];
    if (!name && !flags->global.help && !asks_help) {
        error_set(error, "no command was given; `unskip --help` lists them");
        return EXIT_BAD_INPUT;
    }
    if (!name) {
        print_overview();
        return EXIT_FINE;
    }
    const Command *command = command_find(name, error);
    if (!command)
        return EXIT_BAD_INPUT;
    if (command->takes_command)
        invocation->test_command = take_test_command(*words);
    g_autofree char *own = command_own_flags(command);
    g_autofree char *all = g_strchug(g_strconcat(own, " " GLOBAL_FLAGS, NULL));
    if (!flags_parse(flags, all, FLAGS_ANYWHERE, words, error) || !enter_folders(invocation, error))
        return EXIT_BAD_INPUT;
    if (flags->global.help || asks_help) {
        print_command_help(command);
        return EXIT_FINE;
    }
    text_append_argument(invocation->program, "--registry", flags->global.registry);
    text_append_argument(invocation->program, "--db", flags->global.db);
    invocation->arguments = (const char *const *)*words + 2;
    if (!check_invocation(command, invocation, error))
        return EXIT_BAD_INPUT;
    journaled_recover(".", invocation->notes);
    return command->run(invocation, error);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    out_of_memory_start();
    platform_start(argv[0]);
    /* Only for the names in archives: messages and numbers stay the same in every locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) program = g_string_new("unskip");
    Invocation invocation = {.notes = notes, .program = program};
    ExitCode code = run(&words, &invocation, &error);
    if (!error)
        regex_overrun_check(&error);
    flags_clear(&invocation.flags);
    g_strfreev(invocation.test_command);
    term_progress_end();
    if ((fflush(stdout) != 0 || ferror(stdout)) && !error)
        error_set(&error, "cannot write the output: %s", g_strerror(errno));
    for (guint i = 0; i < notes->len; i++)
        if (!error || !strstr(error->message, notes->pdata[i]))
            term_message("%s", (char *)notes->pdata[i]);
    if (error)
        term_message("%s", error->message);
    /* A shell stops its script only if the command died of the signal. */
    if (children_stop_signal() && signal(children_stop_signal(), SIG_DFL) != SIG_ERR)
        raise(children_stop_signal());
    return error ? EXIT_BAD_INPUT : (int)code;
}
