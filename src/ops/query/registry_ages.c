#include "ops/query/registry_ages.h"

#define PATIENCE (20 * G_TIME_SPAN_SECOND)

static void blame_clear(void *blame)
{
    g_free(((Blame *)blame)->commit);
}

static int compare_sizes(const void *a, const void *b)
{
    return (int)(*(GPtrArray *const *)b)->len - (int)(*(GPtrArray *const *)a)->len;
}

/* For each file, the largest first, its entries that have no `added`. */
static GPtrArray *group_undated(const Registry *registry)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_file = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < registry->entries->len; i++) {
        Entry *entry = registry->entries->pdata[i];
        if (entry->dates.added)
            continue;
        GPtrArray *group = g_hash_table_lookup(by_file, entry->source.file);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_file, (char *)entry->source.file, group);
        }
        g_ptr_array_add(group, entry);
    }
    g_ptr_array_sort(groups, compare_sizes);
    return groups;
}

static void blame_file(Project *project, const GPtrArray *entries, GArray *ages)
{
    const EntrySource *source = &((const Entry *)entries->pdata[0])->source;
    const char *text = source->folder ? NULL : sources_read(project->sources, source->file, NULL);
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (guint i = 0; i < entries->len; i++)
        g_array_append_val(lines, ((const Entry *)entries->pdata[i])->source.telling_line);
    g_autofree Blame *answers = g_new0(Blame, entries->len);
    vcs_blame_lines(project_vcs(project), source->file, text, lines, answers);
    for (guint i = 0; i < entries->len; i++)
        g_array_index(ages, Blame, ((const Entry *)entries->pdata[i])->index) = answers[i];
}

GArray *registry_ages(Project *project)
{
    const Registry *registry = project->registry;
    GArray *ages = g_array_new(FALSE, FALSE, sizeof(Blame));
    g_array_set_clear_func(ages, blame_clear);
    for (guint i = 0; i < registry->entries->len; i++) {
        const Entry *entry = registry->entries->pdata[i];
        Blame age = {.at = entry->dates.added_at};
        if (!entry->dates.added)
            age.why_unknown = "git took too long over the other files";
        g_array_append_val(ages, age);
    }
    g_autoptr(GPtrArray) groups = group_undated(registry);
    gint64 deadline = g_get_monotonic_time() + PATIENCE;
    for (guint i = 0; i < groups->len && g_get_monotonic_time() < deadline; i++)
        blame_file(project, groups->pdata[i], ages);
    return ages;
}
