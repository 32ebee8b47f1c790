#include "ops/load_notes.h"

#include "base/text.h"

static const Warning *warning_at(const Registry *registry, guint index)
{
    return &g_array_index(registry->warnings, Warning, index);
}

static char *describe(const Warning *warning)
{
    return g_strdup_printf("%s:%u: %s", warning->file, warning->line, warning->message);
}

/* "list.py", or "3 files" */
static char *name_files(const GPtrArray *warnings)
{
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < warnings->len; i++)
        g_hash_table_add(files, (char *)((Warning *)warnings->pdata[i])->file);
    if (g_hash_table_size(files) == 1)
        return g_strdup(((Warning *)warnings->pdata[0])->file);
    return g_strdup_printf("%u files", g_hash_table_size(files));
}

static char *count_exceptions(const GPtrArray *exceptions, const char *program)
{
    guint unknown = 0;
    for (guint i = 0; i < exceptions->len; i++)
        unknown += ((Warning *)exceptions->pdata[i])->kind == WARNING_UNKNOWN_CONDITION;
    guint not_understood = exceptions->len - unknown;
    g_autofree char *files = name_files(exceptions);
    GString *note = g_string_new(files);
    g_string_append(note, ": ");
    if (not_understood)
        g_string_append_printf(note, "%u %s not understood", not_understood,
                               text_plural(not_understood, "item", "items"));
    if (not_understood && unknown)
        g_string_append(note, ", ");
    if (unknown)
        g_string_append_printf(note, "%u %s kept with an unknown condition", unknown,
                               text_plural(unknown, "entry", "entries"));
    g_string_append_printf(note, "; `%s lint --all` lists them", program);
    return g_string_free(note, FALSE);
}

static char *tell_first(const GPtrArray *warnings, const char *program)
{
    g_autofree char *first = describe(warnings->pdata[0]);
    guint more = warnings->len - 1;
    return g_strdup_printf("%s; `%s lint --all` lists %u more %s", first, program, more,
                           text_plural(more, "warning", "warnings"));
}

/* The other warnings are the user's to fix, so they must not hide in a line that a list prints for good. */
void load_notes_add_brief(const Registry *registry, const char *program, GPtrArray *notes)
{
    g_autoptr(GPtrArray) exceptions = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < registry->warnings->len; i++) {
        const Warning *warning = warning_at(registry, i);
        g_ptr_array_add(warning->kind == WARNING_OTHER ? others : exceptions, (Warning *)warning);
    }
    if (exceptions->len == 1)
        g_ptr_array_add(notes, describe(exceptions->pdata[0]));
    else if (exceptions->len > 1)
        g_ptr_array_add(notes, count_exceptions(exceptions, program));
    if (others->len == 1)
        g_ptr_array_add(notes, describe(others->pdata[0]));
    else if (others->len > 1)
        g_ptr_array_add(notes, tell_first(others, program));
}

void load_notes_add_all(const Registry *registry, GPtrArray *notes)
{
    for (guint i = 0; i < registry->warnings->len; i++)
        g_ptr_array_add(notes, describe(warning_at(registry, i)));
}
