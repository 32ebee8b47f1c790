#include "ops/ingest/placement.h"

#include "base/clock.h"
#include "base/text.h"
#include "model/history/run_parts.h"

/* The files of one run are rarely written further apart. */
#define LONGEST_RUN (12 * G_TIME_SPAN_HOUR)

/* --complete and --lifted are left out: they describe the same run better, and do not make it another.
 * Histories hold fingerprints, so the same file and flags must keep giving the same one. */
static Digest fingerprint_of(const GivenFiles *given_files, const RunFile *file)
{
    const Run *header = given_files->header;
    g_autofree char *tags = facets_describe(header->tags);
    g_autofree char *numbers = g_strdup_printf("%u/%u@%" G_GINT64_FORMAT, given_files->shard,
                                               header->extent.shard_count, header->times.first);
    bool is_told_by_code = !file->written_at || given_files->options->commit;
    const char *fields[] = {file->content.hex,
                            run_kind_names[header->kind],
                            header->config,
                            tags,
                            header->name,
                            numbers,
                            is_told_by_code ? header->code.commit : NULL};
    g_autoptr(Hasher) hasher = hasher_new();
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        hasher_add_field(hasher, fields[i]);
    if (is_told_by_code && header->code.dirty)
        hasher_add_field(hasher, header->code.tree.hex);
    return hasher_digest(hasher);
}

/* The digests and fingerprints of the files of the newest run that is like `header`, or of all that tie. */
static GHashTable *find_newest_files(const History *known, const Run *header)
{
    GHashTable *files = g_hash_table_new(g_str_hash, g_str_equal);
    gint64 newest = 0;
    for (guint r = 0; r < history_run_count(known); r++) {
        const Run *run = history_run(known, r);
        gint64 at = MAX(run->times.stored, run->times.last);
        if (at < newest || run->config != header->config || run->kind == RUN_LIST ||
            facets_clash(run->tags, header->tags))
            continue;
        if (at > newest)
            g_hash_table_remove_all(files);
        newest = at;
        for (guint i = 0; i < run->files->len; i++) {
            g_hash_table_add(files, run_file(run, i)->content.hex);
            g_hash_table_add(files, run_file(run, i)->fingerprint.hex);
        }
    }
    return files;
}

/* Nothing tells whether an undated failure that comes again is new. If another run came in between, it may
 * be, and then that run's passes must not stand. */
static bool may_have_failed_again(const GivenFiles *given_files, GHashTable *newest_files, const Run *file)
{
    const RunFile *about = run_file(file, 0);
    if (about->written_at || given_files->options->at || !rows_have_failure(file->rows))
        return false;
    return g_hash_table_size(newest_files) && !g_hash_table_contains(newest_files, about->content.hex) &&
           !g_hash_table_contains(newest_files, about->fingerprint.hex);
}

static Digest make_unique(Digest fingerprint, gint64 stored_at)
{
    g_autoptr(Hasher) hasher = hasher_new();
    hasher_add_field(hasher, fingerprint.hex);
    hasher_add(hasher, &stored_at, sizeof stored_at);
    return hasher_digest(hasher);
}

/* Takes the file's rows. */
static void add_file(Run *part, Run *file)
{
    if (!part->files->len)
        part->code.packages = g_strdup(file->code.packages);
    else if (g_strcmp0(part->code.packages, file->code.packages) != 0)
        g_clear_pointer(&part->code.packages, g_free);
    run_add_file(part, run_file(file, 0));
    g_autoptr(GArray) rows = g_steal_pointer(&file->rows);
    if (part->rows->len) {
        g_array_append_vals(part->rows, rows->data, rows->len);
    } else {
        g_array_unref(part->rows);
        part->rows = g_steal_pointer(&rows);
    }
    facets_fill(part->shared_keys, file->shared_keys);
    run_extent_absorb(&part->extent, &file->extent);
}

static void note_odd_times(Project *project, const Run *part, const RunFile *oldest, gint64 newest)
{
    g_autofree char *last = clock_format(newest);
    if (part->times.is_ahead) {
        project_note(project,
                     "the files are dated %s, which is in the future, so their passes count as older than "
                     "any failure of the same code; --at sets the time",
                     last);
    } else if (oldest && newest - oldest->written_at > LONGEST_RUN) {
        g_autofree char *first = clock_format(oldest->written_at);
        project_note(project,
                     "%s is dated %s, long before the rest (%s), so the run's passes count as that old; "
                     "leave it out if it is left over from another run",
                     oldest->name, first, last);
    }
}

static void date_part(const GivenFiles *given_files, Run *part)
{
    const RunFile *oldest = NULL;
    gint64 newest = part->times.first;
    for (guint i = 0; !given_files->options->at && i < part->files->len; i++) {
        const RunFile *file = run_file(part, i);
        newest = MAX(newest, file->written_at ? file->written_at : part->times.stored);
        if (file->written_at && (!oldest || file->written_at < oldest->written_at))
            oldest = file;
    }
    run_set_times(part, oldest ? oldest->written_at : newest, newest);
    if (!given_files->welcomes_repeats)
        note_odd_times(given_files->project, part, oldest, newest);
}

static bool find_target(const GivenFiles *given_files, const History *known, Placement *placement,
                        GError **error)
{
    Project *project = given_files->project;
    const Run *part = placement->part;
    g_autofree char *conflict = NULL;
    placement->target = history_find_continued(known, part, project->registry->policy.labels, &conflict);
    if (conflict)
        return fail(error, "these files cannot be part of run '%s': %s; give each run a name of its own",
                    part->name, conflict);
    if (placement->target && part->times.last - placement->target->times.first > LONGEST_RUN) {
        g_autofree char *began = clock_format(placement->target->times.first);
        project_note(
            project,
            "run '%s' began on %s, so these files' passes count as that old; give each run a name of its own",
            part->name, began);
    }
    return true;
}

typedef struct {
    GPtrArray *names;
    Run *owner; /* of the last of them */
    bool has_several_owners;
    const char *bad_exit; /* why they are broken, if that is only known now */
} RepeatedFiles;

/* Gives each file its fingerprint, and adds those that are new to `part`. */
static void sort_out_files(GivenFiles *given_files, const History *known, Run *part, RepeatedFiles *repeated)
{
    g_autoptr(GHashTable) owners = history_file_owners(known);
    g_autoptr(GHashTable) newest_files = find_newest_files(known, given_files->header);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < given_files->files->len; i++) {
        Run *file = given_files->files->pdata[i];
        RunFile *about = run_file(file, 0);
        about->fingerprint = fingerprint_of(given_files, about);
        if (!g_hash_table_add(seen, g_strdup(about->fingerprint.hex)))
            continue;
        Run *owner = g_hash_table_lookup(owners, about->fingerprint.hex);
        if (owner && may_have_failed_again(given_files, newest_files, file)) {
            about->fingerprint = make_unique(about->fingerprint, part->times.stored);
            owner = NULL;
        }
        if (!owner) {
            add_file(part, file);
            continue;
        }
        repeated->has_several_owners |= repeated->owner && repeated->owner != owner;
        repeated->owner = owner;
        if (file->extent.exited_badly && !owner->extent.broken)
            repeated->bad_exit = file->extent.broken;
        g_ptr_array_add(repeated->names, about->name);
    }
}

static void note_repeated(Project *project, const RepeatedFiles *repeated)
{
    g_autofree char *some = list_some_names(repeated->names);
    g_autofree char *label = run_label(repeated->owner);
    project_note(project, "already ingested, so %s nothing: %s (in %s%s)",
                 text_plural(repeated->names->len, "it adds", "they add"), some, label,
                 repeated->has_several_owners ? " and others" : "");
}

/* For files that add nothing, but whose flags may say more than they did before. */
static bool correct_owner(const History *known, const Run *header, const RepeatedFiles *repeated,
                          Placement *placement, GError **error)
{
    Run *owner = repeated->owner;
    placement->target = owner;
    if (!owner || repeated->has_several_owners)
        return true;
    placement->corrected = run_correct(owner, header, repeated->names->len);
    if (!repeated->bad_exit)
        return true;
    if (!history_load_run(known, owner, error))
        return false;
    run_mark_broken(owner, repeated->bad_exit);
    placement->corrected = true;
    return true;
}

bool placement_find(GivenFiles *given_files, const History *known, Placement *placement, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    RepeatedFiles repeated = {.names = names};
    Run *part = given_files->header;
    sort_out_files(given_files, known, part, &repeated);
    if (repeated.owner && !given_files->welcomes_repeats)
        note_repeated(given_files->project, &repeated);
    if (!part->files->len)
        return correct_owner(known, part, &repeated, placement, error);
    if (repeated.owner && !part->name && !part->extent.partial)
        part->extent.partial = g_strdup("some of its files belong to an earlier run");
    rows_fold(part->rows);
    date_part(given_files, part);
    placement->part = g_steal_pointer(&given_files->header);
    return find_target(given_files, known, placement, error);
}

void placement_clear(Placement *placement)
{
    g_clear_pointer(&placement->part, run_free);
}

const Run *given_files_join_history(GivenFiles *given_files, GError **error)
{
    Project *project = given_files->project;
    g_auto(Placement) placement = {0};
    if (!placement_find(given_files, project->history, &placement, error))
        return NULL;
    if (placement.target && !history_load_run(project->history, placement.target, error))
        return NULL;
    const Run *run = placement.target ? placement.target : placement.part;
    if (placement.part && placement.target)
        run_absorb(placement.target, placement.part);
    else if (placement.part)
        history_add_run(project->history, g_steal_pointer(&placement.part));
    /* The gate alone needs no git. */
    if (project->store)
        project_place_runs(project);
    else
        history_order_runs(project->history);
    return run;
}
