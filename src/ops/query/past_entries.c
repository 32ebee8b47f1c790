#include "ops/query/past_entries.h"

#include "model/history/mark_runs.h"
#include "model/history/mask_list.h"
#include "model/match/regex_overrun.h"
#include "ops/proof/committed_masks.h"

struct PastEntries {
    Registry *owner; /* of the entries */
    Registry view;   /* borrows all that it has */
    GHashTable *by_line;
    GHashTable
        *by_list;    /* a mask list -> a bool for each entry index up to its last; NULL if it is garbled */
    GArray **by_run; /* by run index; lent from there */
};

static const Entry *entry_of_line(PastEntries *past, const char *line)
{
    Entry *entry = g_hash_table_lookup(past->by_line, line);
    if (entry)
        return entry;
    entry = mask_list_read_entry(line);
    entry->source.line = past->owner->entries->len + 1;
    /* Without an id, it cannot fail. */
    registry_add(past->owner, entry, NULL);
    g_hash_table_insert(past->by_line, g_strdup(line), entry);
    return entry;
}

static bool can_read_all(const PastEntries *past, char **lines)
{
    for (char **line = lines; *line; line++) {
        if (g_hash_table_contains(past->by_line, *line))
            continue;
        g_autoptr(Entry) entry = mask_list_read_entry(*line);
        if (!entry)
            return false;
    }
    return true;
}

/* A garbled list adds no entry, so that each belongs to some run. */
static GArray *read_list(PastEntries *past, GBytes *list)
{
    g_auto(GStrv) lines = mask_list_lines(list);
    if (!lines || !can_read_all(past, lines))
        return NULL;
    GArray *has = g_array_new(FALSE, TRUE, sizeof(bool));
    for (char **line = lines; *line; line++) {
        const Entry *entry = entry_of_line(past, *line);
        g_array_set_size(has, MAX(has->len, entry->index + 1));
        g_array_index(has, bool, entry->index) = true;
    }
    return has;
}

static GArray *entries_of_list(PastEntries *past, GBytes *list)
{
    if (!g_hash_table_contains(past->by_list, list))
        g_hash_table_insert(past->by_list, g_bytes_ref(list), read_list(past, list));
    return g_hash_table_lookup(past->by_list, list);
}

static void free_array_if_any(void *array)
{
    if (array)
        g_array_unref(array);
}

PastEntries *past_entries_new(Project *project, const GPtrArray *runs)
{
    PastEntries *past = g_new(PastEntries, 1);
    *past = (PastEntries){
        .owner = registry_new(),
        .view = *project->registry,
        .by_line = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .by_list = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                         free_array_if_any),
        .by_run = g_new0(GArray *, history_run_count(project->history) + 1),
    };
    LoadedRegistry loaded = {
        .path = project->paths.registry, .registry = project->registry, .sources = project->sources};
    g_autoptr(CommittedMasks) committed = committed_masks_new(project_vcs(project), &loaded);
    for (guint i = runs->len; i-- > 0;) {
        const Run *run = runs->pdata[i];
        g_autoptr(GBytes) list =
            run->code.masks ? g_bytes_ref(run->code.masks) : committed_masks_find(committed, run);
        if (list)
            past->by_run[run->index] = entries_of_list(past, list);
    }
    mark_runs_apply(project->history, past->owner);
    past->view.entries = past->owner->entries;
    past->view.by_id = past->owner->by_id;
    past->view.exemptions = past->owner->exemptions;
    return past;
}

void past_entries_free(PastEntries *past)
{
    g_free(past->by_run);
    g_hash_table_unref(past->by_list);
    g_hash_table_unref(past->by_line);
    registry_free(past->owner);
    g_free(past);
}

const Registry *past_entries_registry(const PastEntries *past)
{
    return &past->view;
}

bool past_entries_are_known(const PastEntries *past, const Run *run)
{
    return past->by_run[run->index] != NULL;
}

static bool lists_entry(const PastEntries *past, const Run *run, guint index)
{
    const GArray *has = past->by_run[run->index];
    return has && index < has->len && g_array_index(has, bool, index);
}

bool past_entries_had(const PastEntries *past, const Run *run, const Entry *entry)
{
    /* An old result that is stored late is older than some of the entries that it finds. */
    return lists_entry(past, run, entry->index) && entry->dates.added_at <= run->times.first;
}

guint past_entries_drop_overrun(const PastEntries *past, GPtrArray *runs)
{
    unsigned line = regex_overrun_line_in(MASK_LIST_FILE);
    if (!line)
        return 0;
    regex_overrun_forget();
    guint before = runs->len;
    for (guint i = runs->len; i-- > 0;)
        if (lists_entry(past, runs->pdata[i], line - 1))
            g_ptr_array_remove_index(runs, i);
    return before - runs->len;
}
