#include "cli/command_table.h"

#include "base/text.h"

const Command *const command_table[] = {
    &command_sweep,   &command_init,    &command_ingest,    &command_check,
    &command_status,  &command_explain, &command_verify,    &command_prune,
    &command_add,     &command_lint,    &command_import,    &command_hook,
    &command_tui,     &command_runs,    &command_diff,      &command_matrix,
    &command_report,  &command_push,    &command_pull,      &command_merge,
    &command_gc,      &command_export,  &command_read,      &command_match,
    &command_compare, &command_catalog, &command_reference, NULL,
};

const Command *command_find(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(command_table)] = {0};
    for (size_t i = 0; command_table[i]; i++)
        names[i] = command_table[i]->name;
    int index = choose_word("command", name, names, error);
    return index < 0 ? NULL : command_table[index];
}

char *command_own_flags(const Command *command)
{
    return g_strstrip(g_strconcat(text_or(command->flags, ""), command->formats ? " format" : "", NULL));
}
