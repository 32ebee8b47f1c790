/* The scopes as each shell's template wants them. */
#include "base/text.h"
#include "packaging/describe.h"

#include <stdio.h>

static char *backslashed(const char *text, const char *special)
{
    GString *out = g_string_new(NULL);
    for (; *text; text++)
        g_string_append_printf(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
    return g_string_free(out, FALSE);
}

static void print_bash_flags(const Scope *scope, const char *variable, FlagValue kind)
{
    printf("        %s='", variable);
    for (guint i = 0; i < scope->flags->len; i++) {
        const Flag *flag = scope->flags->pdata[i];
        if (flag_value(flag) != kind)
            continue;
        printf(" --%s", flag->name);
        if (flag->letter)
            printf(" -%c", flag->letter);
    }
    puts(" '");
}

void describe_for_bash(void)
{
    static const char *const variables[] = {
        [TAKES_NONE] = "switches",   [TAKES_TEXT] = "text_flags",     [TAKES_FORMAT] = "format_flags",
        [TAKES_FILE] = "file_flags", [TAKES_FOLDER] = "folder_flags",
    };
    g_autoptr(GPtrArray) scopes = scopes_list();
    for (guint i = 0; i < scopes->len; i++) {
        const Scope *scope = scopes->pdata[i];
        printf("    '%s')\n", scope->name);
        for (FlagValue kind = 0; kind < G_N_ELEMENTS(variables); kind++)
            print_bash_flags(scope, variables[kind], kind);
        printf("        formats='%s' first_words='%s' takes_files='%s'\n        ;;\n",
               text_or(scope->formats, ""), text_or(scope->words, ""), scope->takes_files ? "yes" : "");
    }
}

static char *zsh_value(const Scope *scope, const Flag *flag)
{
    static const char *const actions[] = {
        [TAKES_TEXT] = " ", [TAKES_FILE] = "_files", [TAKES_FOLDER] = "_files -/"};
    FlagValue kind = flag_value(flag);
    if (kind == TAKES_NONE)
        return g_strdup("");
    g_autofree char *name = backslashed(flag->value_name, ":\\");
    return kind == TAKES_FORMAT ? g_strdup_printf(":%s:(%s)", name, scope->formats)
                                : g_strdup_printf(":%s:%s", name, actions[kind]);
}

static G_GNUC_PRINTF(1, 2) void print_zsh_item(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *item = g_strdup_vprintf(format, arguments), *quoted = g_shell_quote(item);
    va_end(arguments);
    printf("            %s\n", quoted);
}

static void print_zsh_flag(const Scope *scope, const Flag *flag)
{
    g_autofree char *help = backslashed(flag->help, "[]:\\"), *value = zsh_value(scope, flag);
    const char *repeats = flag_is_list(flag) ? "*" : "";
    print_zsh_item("%s--%s%s[%s]%s", repeats, flag->name, *value ? "=" : "", help, value);
    if (flag->letter)
        print_zsh_item("%s-%c[%s]%s", repeats, flag->letter, help, value);
}

void describe_for_zsh(void)
{
    g_autoptr(GPtrArray) scopes = scopes_list();
    for (guint i = 0; i < scopes->len; i++) {
        const Scope *scope = scopes->pdata[i];
        printf("    '%s')\n        specs=(\n", scope->name);
        for (guint j = 0; j < scope->flags->len; j++)
            print_zsh_flag(scope, scope->flags->pdata[j]);
        if (*scope->name && scope->words)
            print_zsh_item("1:argument:(%s)", scope->words);
        if (*scope->name)
            print_zsh_item("*:argument:%s", scope->takes_files ? "_files" : "()");
        if (!*scope->name) {
            puts("        )\n        subcommands=(");
            for (guint j = 1; j < scopes->len; j++)
                print_zsh_item("%s:%s", ((Scope *)scopes->pdata[j])->name,
                               ((Scope *)scopes->pdata[j])->summary);
        }
        puts("        )\n        ;;");
    }
}

static void print_fish_description(const char *text)
{
    g_autofree char *escaped = backslashed(text, "'\\");
    printf(" -d '%s'\n", escaped);
}

static void print_fish_flag(const Scope *scope, const Flag *flag)
{
    static const char *const values[] = {
        [TAKES_NONE] = "",
        [TAKES_TEXT] = " -x",
        [TAKES_FORMAT] = " -x",
        [TAKES_FILE] = " -r -F",
        [TAKES_FOLDER] = " -x -a '(__fish_complete_directories)'",
    };
    printf("complete -c unskip -n '__unskip_in \"%s\"' -l %s%s", scope->name, flag->name,
           values[flag_value(flag)]);
    if (flag->letter)
        printf(" -s %c", flag->letter);
    if (flag_value(flag) == TAKES_FORMAT)
        printf(" -a '%s'", scope->formats);
    print_fish_description(flag->help);
}

static void print_fish_valued_flags(const Scope *scope)
{
    printf("set -a __unskip_valued_flags");
    for (guint i = 0; i < scope->flags->len; i++) {
        const Flag *flag = scope->flags->pdata[i];
        if (flag->kind != FLAG_SWITCH)
            printf(" --%s", flag->name);
        if (flag->kind != FLAG_SWITCH && flag->letter)
            printf(" -%c", flag->letter);
    }
    putchar('\n');
}

void describe_for_fish(void)
{
    g_autoptr(GPtrArray) scopes = scopes_list();
    for (guint i = 0; i < scopes->len; i++) {
        const Scope *scope = scopes->pdata[i];
        putchar('\n');
        print_fish_valued_flags(scope);
        for (guint j = 0; j < scope->flags->len; j++)
            print_fish_flag(scope, scope->flags->pdata[j]);
        if (!*scope->name)
            continue;
        printf("complete -c unskip -n '__unskip_in \"\"' -a %s", scope->name);
        print_fish_description(scope->summary);
        if (scope->words)
            printf("complete -c unskip -n '__unskip_just_after %s' -a '%s'\n", scope->name, scope->words);
        if (scope->takes_files)
            printf("complete -c unskip -n '__unskip_in %s%s%s' -F\n", scope->name,
                   scope->words ? "; and not __unskip_just_after " : "", scope->words ? scope->name : "");
    }
}
