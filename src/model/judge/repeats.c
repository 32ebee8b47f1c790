#include "model/judge/repeats.h"

#include "base/text.h"

struct Repeats {
    GPtrArray *shared; /* by run index: the set of its files' sources that other runs have too, or NULL */
    GHashTable *uses;  /* by source: the set of runs that have it */
};

/* What identifies the execution behind a file. */
static char *source_of(const Run *run, const RunFile *file)
{
    /* Release 0.1.0 kept only the time of the whole run. */
    gint64 at = *file->content.hex ? file->written_at : run->times.first;
    if (at)
        return g_strdup_printf("%" G_GINT64_FORMAT, at);
    return g_strjoin(" ", file->content.hex, text_or(run->code.commit, ""),
                     run->code.dirty ? run->code.tree.hex : "", NULL);
}

static void note_use(GHashTable *uses, const Run *run, const RunFile *file)
{
    g_autofree char *source = source_of(run, file);
    GHashTable *runs = g_hash_table_lookup(uses, source);
    if (!runs) {
        runs = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(uses, g_steal_pointer(&source), runs);
    }
    g_hash_table_add(runs, (Run *)run);
}

static void note_shared(void *source, void *runs, void *data)
{
    GPtrArray *shared = data;
    if (g_hash_table_size(runs) < 2)
        return;
    GHashTableIter users;
    g_hash_table_iter_init(&users, runs);
    for (void *run; g_hash_table_iter_next(&users, &run, NULL);) {
        void **sources = &shared->pdata[((Run *)run)->index];
        if (!*sources)
            *sources = g_hash_table_new(NULL, NULL);
        g_hash_table_add(*sources, source);
    }
}

static void sources_unref(void *sources)
{
    if (sources)
        g_hash_table_unref(sources);
}

Repeats *repeats_new(const History *history)
{
    Repeats *repeats = g_new(Repeats, 1);
    repeats->uses =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < history_run_count(history); i++) {
        const Run *run = history_run(history, i);
        for (guint j = 0; run->kind == RUN_RESULTS && j < run->files->len; j++)
            note_use(repeats->uses, run, run_file(run, j));
    }
    repeats->shared = g_ptr_array_new_with_free_func(sources_unref);
    g_ptr_array_set_size(repeats->shared, (int)history_run_count(history));
    g_hash_table_foreach(repeats->uses, note_shared, repeats->shared);
    return repeats;
}

void repeats_free(Repeats *repeats)
{
    g_ptr_array_unref(repeats->shared);
    g_hash_table_unref(repeats->uses);
    g_free(repeats);
}

bool repeats_concern(const Repeats *repeats, const Run *run)
{
    return repeats->shared->pdata[run->index] != NULL;
}

static gboolean is_in_set(void *source, void *value G_GNUC_UNUSED, void *set)
{
    return g_hash_table_contains(set, source);
}

/* Formats round a duration in their own ways, and some leave it out. */
static bool may_be_same_duration(float a, float b)
{
    const float rounding = 0.001F;
    return a < 0 || b < 0 || ABS(a - b) < rounding;
}

bool repeats_are_same(const Repeats *repeats, const Sighting *a, const Sighting *b)
{
    GHashTable *ours = repeats->shared->pdata[a->run->index];
    GHashTable *theirs = repeats->shared->pdata[b->run->index];
    if (!ours || !theirs || !g_hash_table_find(ours, is_in_set, theirs))
        return false;
    return may_be_same_duration(sighting_result(a)->duration, sighting_result(b)->duration);
}
