/* The OPTIONS and COMMANDS of unskip.1. */
#include "cli/command_table.h"
#include "packaging/describe.h"

#include <stdio.h>

/* Prints text that roff must neither obey nor make typographic, with what is `quoted` in bold. */
static void print_text(const char *text)
{
    bool bold = false;
    for (const char *at = text; *at; at++) {
        if ((at == text || at[-1] == '\n') && strchr(".'", *at))
            fputs("\\&", stdout);
        if (*at == '`') {
            bold = !bold;
            fputs(bold ? "\\fB" : "\\fR", stdout);
        } else if (*at == '-')
            fputs("\\-", stdout);
        else if (*at == '\\')
            fputs("\\e", stdout);
        else
            putchar(*at);
    }
}

static void print_flag(const Flag *flag, const char *formats)
{
    printf(".TP\n");
    if (flag->letter)
        printf("\\fB\\-%c\\fR, ", flag->letter);
    printf("\\fB\\-\\-");
    print_text(flag->name);
    printf("\\fR");
    if (flag->value_name)
        printf(" \\fI%s\\fR", flag->value_name);
    putchar('\n');
    print_text(flag->help);
    if (flag_value(flag) == TAKES_FORMAT) {
        g_autoptr(GString) list = g_string_new(formats);
        g_string_replace(list, " ", ", ", 0);
        printf(" (%s)", list->str);
    }
    putchar('\n');
}

static void print_flags(const char *names, const char *formats)
{
    g_auto(GStrv) listed = g_strsplit(names, " ", -1);
    for (char **name = listed; *name; name++)
        print_flag(flag_named(*name), formats);
}

static void print_command(const Command *command)
{
    g_autofree char *flags = command_own_flags(command);
    printf(".SS \"unskip %s%s%s", command->name, *flags ? " [FLAGS]" : "", *command->usage ? " " : "");
    print_text(command->usage);
    printf("\"\n%c", g_ascii_toupper(*command->summary));
    print_text(command->summary + 1);
    printf(".\n.PP\n");
    print_text(command->details);
    putchar('\n');
    print_flags(flags, command->formats);
}

void describe_for_man(void)
{
    puts(".SH OPTIONS\nThese come before the command. All but \\fB\\-\\-version\\fR may also follow it.");
    print_flags(LEADING_FLAGS, NULL);
    puts(".SH COMMANDS");
    for (const Command *const *command = command_table; *command; command++)
        print_command(*command);
}
