#include "base/text.h"
#include "cli/command_table.h"
#include "import/import.h"
#include "packaging/describe.h"
#include "registry/include_load.h"

static void scope_free(void *data)
{
    Scope *scope = data;
    g_ptr_array_unref(scope->flags);
    g_free(scope->formats);
    g_free(scope->words);
    g_free(scope);
}

static Scope *scope_add(GPtrArray *scopes, const char *name, const char *summary, const char *flag_names)
{
    Scope *scope = g_new(Scope, 1);
    *scope = (Scope){name, summary, g_ptr_array_new()};
    g_auto(GStrv) names = g_strsplit(flag_names, " ", -1);
    for (char **flag = names; *flag; flag++)
        g_ptr_array_add(scope->flags, (void *)flag_named(*flag));
    g_ptr_array_add(scopes, scope);
    return scope;
}

static char *command_names(void)
{
    GString *names = g_string_new(NULL);
    for (const Command *const *command = command_table; *command; command++)
        g_string_append_printf(names, "%s%s", names->len ? " " : "", (*command)->name);
    return g_string_free(names, FALSE);
}

/* In a usage, lower-case words stand for themselves, as in "install|uninstall|run". */
static char *first_argument_words(const Command *command)
{
    if (command == &command_import) {
        g_autoptr(GPtrArray) formats = include_format_names(importer_get());
        return g_strjoinv(" ", (char **)formats->pdata);
    }
    if (!g_ascii_islower(*command->usage))
        return NULL;
    return g_strdelimit(g_strndup(command->usage, strcspn(command->usage, " ")), "|", ' ');
}

GPtrArray *scopes_list(void)
{
    GPtrArray *scopes = g_ptr_array_new_with_free_func(scope_free);
    g_autofree char *names = command_names();
    scope_add(scopes, "", "", LEADING_FLAGS)->words = g_strconcat(names, " help", NULL);
    for (const Command *const *row = command_table; *row; row++) {
        const Command *command = *row;
        g_autofree char *own = command_own_flags(command), *all = g_strconcat(own, " " GLOBAL_FLAGS, NULL);
        Scope *scope = scope_add(scopes, command->name, command->summary, g_strchug(all));
        scope->formats = g_strdup(command->formats);
        scope->words = first_argument_words(command);
        scope->takes_files = g_regex_match_simple("\\b(FILE|PATH|DIR|DB|EXPECTED)\\b", command->usage, 0, 0);
    }
    scope_add(scopes, "help", "describe a command", GLOBAL_FLAGS)->words = g_steal_pointer(&names);
    return scopes;
}

FlagValue flag_value(const Flag *flag)
{
    if (flag->kind == FLAG_SWITCH)
        return TAKES_NONE;
    if (flag->kind == FLAG_PATH || flag->kind == FLAG_PATHS)
        return g_str_equal(flag->value_name, "DIR") ? TAKES_FOLDER : TAKES_FILE;
    return g_str_equal(flag->name, "format") ? TAKES_FORMAT : TAKES_TEXT;
}
