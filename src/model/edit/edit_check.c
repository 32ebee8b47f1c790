#include "model/edit/edit_check.h"

#include "base/text.h"
#include "model/judge/verdict.h"

/* A foreign list's reasons are guesses from nearby comments, which an edit may move. */
static char *signature_of(const Entry *entry)
{
    g_autofree char *effect = entry_effect_key(entry);
    return g_strdup_printf("%s\n%s\n%d %s\n%s\n%s\n%s\n%s", entry->source.file, effect, entry->by_design,
                           entry->source.format ? "" : entry->notes.reason, text_or(entry->notes.issue, ""),
                           text_or(entry->notes.owner, ""), text_or(entry->dates.added, ""),
                           text_or(entry->dates.expires, ""));
}

/* Maps each signature to the entries that have it. */
static GHashTable *index_entries(const GPtrArray *entries)
{
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < entries->len; i++) {
        g_autofree char *signature = signature_of(entries->pdata[i]);
        GPtrArray *alike = g_hash_table_lookup(index, signature);
        if (!alike) {
            alike = g_ptr_array_new();
            g_hash_table_insert(index, g_steal_pointer(&signature), alike);
        }
        g_ptr_array_add(alike, entries->pdata[i]);
    }
    return index;
}

static bool take_twin(GHashTable *index, const Entry *entry)
{
    g_autofree char *signature = signature_of(entry);
    GPtrArray *alike = g_hash_table_lookup(index, signature);
    return alike && alike->len && g_ptr_array_steal_index(alike, alike->len - 1);
}

GPtrArray *edits_find_unpaired(const Registry *registry, const Registry *other)
{
    g_autoptr(GHashTable) unclaimed = index_entries(other->entries);
    GPtrArray *unpaired = g_ptr_array_new();
    for (guint i = 0; i < registry->entries->len; i++)
        if (!take_twin(unclaimed, registry->entries->pdata[i]))
            g_ptr_array_add(unpaired, registry->entries->pdata[i]);
    return unpaired;
}

static char *cell_key(Expect expect, const Cell *cell, const History *history)
{
    const Environment *environment = cell->environment;
    return g_strdup_printf("%s (%s, in %s%s)", history_test(history, cell->test)->id, expect_names[expect],
                           facets_is_empty(environment->tags) ? "config " : "", environment->name);
}

static char *point_key(guint32 test, const char *config)
{
    return g_strdup_printf("%u %s", test, config);
}

/* The keys of the points and the cells that the edit frees. */
static GHashTable *collect_freed(const Edit *edit, Expect expect, const History *history)
{
    GHashTable *freed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; edit && i < edit->narrowing.freed->len; i++) {
        const Point *point = edit->narrowing.freed->pdata[i];
        g_hash_table_add(freed, point_key(point->number, point->config));
    }
    for (guint i = 0; edit && i < edit->narrowing.freed_cells->len; i++)
        g_hash_table_add(freed, cell_key(expect, edit->narrowing.freed_cells->pdata[i], history));
    return freed;
}

/* `edit` may be NULL. */
static void add_cells(GHashTable *cells, const Assessment *assessment, const Edit *edit,
                      const History *history)
{
    Expect expect = edit && edit->kind == EDIT_DEMOTE ? EXPECT_XFAIL : assessment->entry->expect;
    g_autoptr(GHashTable) freed = collect_freed(edit, expect, history);
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        g_autofree char *key = cell_key(expect, cell, history);
        g_autofree char *point = point_key(cell->test, cell->environment->config);
        if (!g_hash_table_contains(freed, key) && !g_hash_table_contains(freed, point))
            g_hash_table_add(cells, g_steal_pointer(&key));
    }
}

static gboolean is_missing_from(void *key, void *value G_GNUC_UNUSED, void *others)
{
    return !g_hash_table_contains(others, key);
}

/* A demoted test needs no new entry where an xfail that stays already excuses its failure. */
static void add_excused_cells(GHashTable *cells, const Judgement *judgement, const GPtrArray *changed,
                              GHashTable *edits, const History *history)
{
    g_autoptr(GHashTable) demoted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < changed->len; i++) {
        const Edit *edit = g_hash_table_lookup(edits, changed->pdata[i]);
        if (edit && edit->kind == EDIT_DEMOTE)
            add_cells(demoted, judgement_at(judgement, edit->entry->index), edit, history);
    }
    for (guint i = 0; g_hash_table_size(demoted) && i < judgement->assessments->len; i++) {
        const Assessment *other = judgement_at(judgement, i);
        if (g_hash_table_contains(edits, other->entry) ||
            g_ptr_array_find((GPtrArray *)changed, other->entry, NULL))
            continue;
        for (guint j = 0; j < other->cells->len; j++) {
            const Cell *cell = assessment_cell(other, j);
            g_autofree char *key = cell_key(other->entry->expect, cell, history);
            if (cell->state == CELL_FAILING && g_hash_table_contains(demoted, key))
                g_hash_table_add(cells, g_steal_pointer(&key));
        }
    }
}

/* The old and the new entries are judged together, so that the same runs count as complete for both. */
static bool compare_cells(const Registry *before, const GPtrArray *changed, const GPtrArray *appeared,
                          GHashTable *edits, const History *history, GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_ptr_array_extend(entries, before->entries, NULL, NULL);
    for (guint i = 0; i < appeared->len; i++) {
        ((Entry *)appeared->pdata[i])->index = entries->len;
        g_ptr_array_add(entries, appeared->pdata[i]);
    }
    Registry both = *before;
    both.entries = entries;
    g_autoptr(Judgement) judgement = judgement_new(&both, history);
    for (guint i = before->entries->len; i < entries->len; i++)
        if (judgement_at(judgement, i)->pull_need == NEEDS_PULL)
            return fail(error, "the edited list may cover tests whose results are not all here; "
                               "`unskip pull --all` fetches them");
    g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < changed->len; i++)
        add_cells(wanted, judgement_at(judgement, ((Entry *)changed->pdata[i])->index),
                  g_hash_table_lookup(edits, changed->pdata[i]), history);
    for (guint i = before->entries->len; i < entries->len; i++)
        add_cells(found, judgement_at(judgement, i), NULL, history);
    add_excused_cells(found, judgement, changed, edits, history);
    const char *lost = g_hash_table_find(wanted, is_missing_from, found);
    const char *gained = g_hash_table_find(found, is_missing_from, wanted);
    return (!lost || fail(error, "the edit would uncover %s", lost)) &&
           (!gained || fail(error, "the edited list would cover %s", gained));
}

guint edits_count_not_understood(const Registry *registry)
{
    guint count = 0;
    for (guint i = 0; i < registry->accounts->len; i++)
        count += g_array_index(registry->accounts, Account, i).not_understood;
    return count;
}

static void extend_with(void *signature G_GNUC_UNUSED, void *entries, void *all)
{
    g_ptr_array_extend(all, entries, NULL, NULL);
}

/* Whether an edited mark is in the same function as this one, and may be a branch before it. */
static bool has_edited_neighbour(const Entry *entry, const GPtrArray *edits)
{
    for (guint i = 0; i < edits->len; i++) {
        const Entry *edited = ((Edit *)edits->pdata[i])->entry;
        if (edited->mark && edited->source.file == entry->source.file &&
            edited->mark->function_line == entry->mark->function_line &&
            edited->mark->span.start < entry->mark->span.start)
            return true;
    }
    return false;
}

static bool may_be_reworded(const Entry *entry, const GPtrArray *edits, const char *reworded_format)
{
    if (entry->mark)
        return has_edited_neighbour(entry, edits);
    /* It has an exception for each longer line. */
    if (entry->source.description && entry->source.description->longest_wins)
        return true;
    return entry->source.format && entry->source.format == reworded_format;
}

static bool is_key_in_use(const Registry *registry, const char *key)
{
    for (guint i = 0; i < registry->entries->len; i++) {
        const Entry *entry = registry->entries->pdata[i];
        if (entry->mark && g_str_equal(entry->mark->key, key))
            return true;
    }
    return false;
}

/* A mark with an unknown condition is never traced, so there is nothing under its key to inherit. */
static bool inherits_a_history(const Entry *entry, const Registry *before)
{
    bool is_unknown = entry->when && condition_find_unknown(entry->when);
    return !is_unknown && is_key_in_use(before, entry->mark->key);
}

/* When a branch goes, a mark in a later one stands under other words, and so has another key. It then starts
 * without a history; it must not come into that of another mark. */
static bool take_reworded_mark(GPtrArray *appeared, const Entry *entry, const Registry *before)
{
    for (guint i = 0; i < appeared->len; i++) {
        const Entry *other = appeared->pdata[i];
        if (other->mark && other->source.file == entry->source.file && other->expect == entry->expect &&
            other->mark->form == entry->mark->form && !inherits_a_history(other, before))
            return g_ptr_array_steal_index(appeared, i);
    }
    return false;
}

/* No tests have been collected for the marks that an edit writes, so they have no cells to compare. */
static void drop_written_marks(GPtrArray *appeared, const Entry *edited, const Registry *before)
{
    for (guint i = appeared->len; i-- > 0;) {
        const Entry *entry = appeared->pdata[i];
        if (entry->mark && entry->source.file == edited->source.file &&
            !is_key_in_use(before, entry->mark->key))
            g_ptr_array_remove_index(appeared, i);
    }
}

/* Takes the marks out of both arrays, as far as the edits account for them. */
static bool pair_marks(const Registry *before, GPtrArray *changed, GPtrArray *appeared, GHashTable *edit_of,
                       GError **error)
{
    for (guint i = 0; i < changed->len; i++) {
        const Entry *entry = changed->pdata[i];
        if (entry->mark && !g_hash_table_contains(edit_of, entry) &&
            !take_reworded_mark(appeared, entry, before))
            return fail(error, "the edit would also change the entry at %s:%u", entry->source.file,
                        entry->source.line);
    }
    for (guint i = changed->len; i-- > 0;) {
        const Entry *entry = changed->pdata[i];
        if (entry->mark && g_hash_table_contains(edit_of, entry))
            drop_written_marks(appeared, entry, before);
        if (entry->mark)
            g_ptr_array_remove_index(changed, i);
    }
    return true;
}

/* An alias stays if other files may import it, and is then reported as one that its own file does not use. */
static guint count_spared_aliases(const GPtrArray *edits)
{
    guint count = 0;
    for (guint i = 0; i < edits->len; i++) {
        const SourceMark *mark = ((Edit *)edits->pdata[i])->entry->mark;
        count += mark && mark->is_shared && mark->definition;
    }
    return count;
}

bool edits_check(const Registry *before, Registry *after, const GPtrArray *edits, const History *history,
                 GError **error)
{
    g_autoptr(GHashTable) unclaimed = index_entries(after->entries);
    g_autoptr(GHashTable) edit_of = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    g_autoptr(GPtrArray) appeared = g_ptr_array_new();
    /* Taking a name out of an exception rewords the entry that has it. */
    const char *reworded_format = NULL;
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = edits->pdata[i];
        g_hash_table_insert(edit_of, (Entry *)edit->entry, (Edit *)edit);
        reworded_format = edit->entry->is_exemption ? edit->entry->source.format : reworded_format;
        if (edit->kind == EDIT_ADD && !take_twin(unclaimed, edit->entry))
            return fail(error, "the new entry would not be read back as it is meant");
    }
    for (guint i = 0; i < before->entries->len; i++) {
        const Entry *entry = before->entries->pdata[i];
        const Edit *edit = g_hash_table_lookup(edit_of, entry);
        if (edit ? edit->kind == EDIT_REMOVE : take_twin(unclaimed, entry))
            continue;
        if (!edit && !may_be_reworded(entry, edits, reworded_format))
            return fail(error, "the edit would also change the entry at %s:%u", entry->source.file,
                        entry->source.line);
        g_ptr_array_add(changed, (Entry *)entry);
    }
    g_hash_table_foreach(unclaimed, extend_with, appeared);
    if (!pair_marks(before, changed, appeared, edit_of, error))
        return false;
    if (edits_count_not_understood(after) > edits_count_not_understood(before) + count_spared_aliases(edits))
        return fail(error, "the edited list would not be understood");
    if (!changed->len)
        return !appeared->len ||
               fail(error, "the edited list would have an entry that is not meant, on line %u",
                    ((Entry *)appeared->pdata[0])->source.line);
    return compare_cells(before, changed, appeared, edit_of, history, error);
}
