#include "report/text/hints.h"

#include "base/text.h"
#include "report/term.h"

/* A command that is this much wider than the shortest would push every description off the screen. */
enum { MOST_PADDING = 48 };

struct Hints {
    GPtrArray *commands;
    GPtrArray *purposes;
};

Hints *hints_new(void)
{
    Hints *hints = g_new(Hints, 1);
    hints->commands = g_ptr_array_new_with_free_func(g_free);
    hints->purposes = g_ptr_array_new_with_free_func(g_free);
    return hints;
}

void hints_free(Hints *hints)
{
    g_ptr_array_unref(hints->commands);
    g_ptr_array_unref(hints->purposes);
    g_free(hints);
}

void hints_add(Hints *hints, const char *command, const char *purpose)
{
    g_ptr_array_add(hints->commands, g_strdup(command));
    g_ptr_array_add(hints->purposes, g_strdup(purpose));
}

void hints_add_words(Hints *hints, const char *program, const char *words, const char *purpose)
{
    g_autofree char *command = g_strjoin(" ", program, words, NULL);
    hints_add(hints, command, purpose);
}

static size_t command_column_width(const Hints *hints)
{
    size_t shortest = G_MAXSIZE;
    for (guint i = 0; i < hints->commands->len; i++)
        shortest = MIN(shortest, text_width(hints->commands->pdata[i]));
    size_t widest = 0;
    for (guint i = 0; i < hints->commands->len; i++) {
        size_t width = text_width(hints->commands->pdata[i]);
        if (width - shortest <= MOST_PADDING)
            widest = MAX(widest, width);
    }
    return widest;
}

static void print_line(const char *command, size_t width, const char *purpose)
{
    term_put(STYLE_PLAIN, "  ");
    term_pad(STYLE_COMMAND, command, width);
    term_line(STYLE_DIM, "  # %s", purpose);
}

void hints_print(const Hints *hints)
{
    size_t width = command_column_width(hints);
    for (guint i = 0; i < hints->commands->len; i++) {
        const char *command = hints->commands->pdata[i];
        const char *purpose = hints->purposes->pdata[i];
        if (text_width(command) <= width) {
            print_line(command, width, purpose);
        } else {
            term_put(STYLE_PLAIN, "  ");
            term_line(STYLE_COMMAND, "%s", command);
            print_line("", width, purpose);
        }
    }
}

void hint_print(const char *command, const char *purpose)
{
    print_line(command, 0, purpose);
}
