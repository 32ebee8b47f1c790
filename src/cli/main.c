/* The command table, and the way from a command line to a command. */
#include "base/child.h"
#include "base/text.h"
#include "cli/flags.h"
#include "report/term.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static const Command *const commands[] = {
    &command_init,      &command_ingest, &command_check,  &command_status,  &command_explain,
    &command_verify,    &command_prune,  &command_add,    &command_lint,    &command_import,
    &command_runs,      &command_diff,   &command_matrix, &command_merge,   &command_gc,
    &command_export,    &command_read,   &command_match,  &command_compare, &command_catalog,
    &command_reference,
};

static void print_overview(void)
{
    term_line(STYLE_PLAIN, "unskip tells which skipped and expected-to-fail tests can be switched back on.");
    term_newline();
    term_line(STYLE_BOLD, "Usage: unskip [-C DIR] [--registry FILE] [--db FILE] COMMAND [ARGUMENTS]");
    term_newline();
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        term_put(STYLE_COMMAND, "  %-10s", commands[i]->name);
        term_line(STYLE_PLAIN, "%s", commands[i]->summary);
    }
    term_newline();
    flags_print_help(GLOBAL_FLAGS " version");
    term_newline();
    term_line(STYLE_PLAIN,
              "`unskip COMMAND --help` tells more. Exit codes: 0 fine, 1 findings, 2 bad usage or input.");
}

static char *own_flags(const Command *command)
{
    return g_strstrip(g_strconcat(text_or(command->flags, ""), command->formats ? " format" : "", NULL));
}

static void print_command_help(const Command *command)
{
    g_autofree char *flags = own_flags(command);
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

static const Command *find_command(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(commands) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        names[i] = commands[i]->name;
    int index = choose_word("command", name, names, error);
    return index < 0 ? NULL : commands[index];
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
    if (!invocation->flags.format)
        invocation->flags.format = g_strdup(formats[0]);
    return choose_word("format", invocation->flags.format, (const char *const *)formats, error) >= 0;
}

static bool enter_folders(Flags *flags, GError **error)
{
    g_auto(GStrv) folders = g_steal_pointer(&flags->folders);
    for (char **folder = folders; folder && *folder; folder++)
        if (chdir(*folder) != 0)
            return fail_at(error, *folder, 0, "cannot enter it: %s", g_strerror(errno));
    return true;
}

static ExitCode run(char ***words, Invocation *invocation, GError **error)
{
    Flags *flags = &invocation->flags;
    if (!flags_parse(flags, GLOBAL_FLAGS " version", true, words, error) || !enter_folders(flags, error))
        return EXIT_BAD_INPUT;
    if (flags->version) {
        puts("unskip " UNSKIP_VERSION);
        return EXIT_FINE;
    }
    bool asks_help = g_strcmp0((*words)[1], "help") == 0;
    const char *name = (*words)[1 + asks_help];
    if (!name && !flags->help && !asks_help) {
        error_set(error, "no command was given; `unskip --help` lists them");
        return EXIT_BAD_INPUT;
    }
    if (!name) {
        print_overview();
        return EXIT_FINE;
    }
    const Command *command = find_command(name, error);
    g_autofree char *own = command ? own_flags(command) : NULL;
    g_autofree char *all = command ? g_strchug(g_strconcat(own, " " GLOBAL_FLAGS, NULL)) : NULL;
    if (!command || !flags_parse(flags, all, false, words, error) || !enter_folders(flags, error))
        return EXIT_BAD_INPUT;
    if (flags->help || asks_help) {
        print_command_help(command);
        return EXIT_FINE;
    }
    invocation->arguments = (const char *const *)*words + 2;
    return check_invocation(command, invocation, error) ? command->run(invocation, error) : EXIT_BAD_INPUT;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    /* Only for the names in archives: messages and numbers stay the same in every locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    Invocation invocation = {.notes = notes};
    ExitCode code = run(&words, &invocation, &error);
    flags_clear(&invocation.flags);
    term_progress_end();
    if ((fflush(stdout) != 0 || ferror(stdout)) && !error)
        error_set(&error, "cannot write the output: %s", g_strerror(errno));
    for (guint i = 0; i < notes->len; i++)
        term_message("%s", (char *)notes->pdata[i]);
    if (error)
        term_message("%s", error->message);
    /* A shell stops its script only if the command died of the signal. */
    if (children_stop_signal() && signal(children_stop_signal(), SIG_DFL) != SIG_ERR)
        raise(children_stop_signal());
    return error ? EXIT_BAD_INPUT : (int)code;
}
