#include "ops/query/cell_lookup.h"

#include "base/text.h"
#include "model/edit/shortest_match.h"
#include "model/history/cause.h"
#include "model/history/timeline.h"
#include "vcs/library.h"

enum { HEADLINE_LENGTH = 200, SAMPLED_TESTS = 2000 };

/* Shared with its thread, which may outlive the browser. */
typedef struct {
    char *path, *text;
    unsigned line;
    Blame blame;
    int is_done;
} Inquiry;

struct CellLookup {
    Project *project;
    Timeline *timeline;
    Deriver *deriver;
    GHashTable *headlines;
    GHashTable *inquiries; /* by entry */
    Inquiry *pending;
    GPtrArray *keys;
};

static void inquiry_clear(void *data)
{
    Inquiry *inquiry = data;
    g_free(inquiry->path);
    g_free(inquiry->text);
    g_free(inquiry->blame.commit);
}

static void inquiry_release(void *inquiry)
{
    g_atomic_rc_box_release_full(inquiry, inquiry_clear);
}

CellLookup *cell_lookup_new(Project *project)
{
    /* Left to a blame thread, libgit2 could start up while the program exits. */
    vcs_need_library();
    return g_memdup2(&(CellLookup){project, NULL, deriver_new(project->registry->rules),
                                   g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                   g_hash_table_new_full(NULL, NULL, NULL, inquiry_release)},
                     sizeof(CellLookup));
}

void cell_lookup_free(CellLookup *lookup)
{
    g_clear_pointer(&lookup->timeline, timeline_free);
    g_clear_pointer(&lookup->keys, g_ptr_array_unref);
    deriver_free(lookup->deriver);
    g_hash_table_unref(lookup->headlines);
    g_hash_table_unref(lookup->inquiries);
    g_free(lookup);
}

static const Sighting *sightings_of(CellLookup *lookup, guint32 test, guint *count)
{
    if (!lookup->timeline)
        lookup->timeline = timeline_new(lookup->project->history);
    return timeline_of(lookup->timeline, test, count);
}

static bool is_result_in(const History *history, const Sighting *sighting, const char *config)
{
    return sighting_run(history, sighting)->config == config &&
           sighting_run(history, sighting)->kind != RUN_LIST;
}

GPtrArray *cell_lookup_results(CellLookup *lookup, guint32 test, const char *config)
{
    GPtrArray *results = g_ptr_array_new();
    guint count;
    for (const Sighting *sighting = sightings_of(lookup, test, &count); count--; sighting++)
        if (is_result_in(lookup->project->history, sighting, config))
            g_ptr_array_add(results, (Row *)sighting_result(lookup->project->history, sighting));
    return results;
}

const Row *cell_lookup_result(CellLookup *lookup, guint32 test, const char *config, const Run **run)
{
    const History *history = lookup->project->history;
    guint count;
    const Sighting *sightings = sightings_of(lookup, test, &count);
    while (count && !is_result_in(history, &sightings[count - 1], config))
        count--;
    if (count && run)
        *run = sighting_run(history, &sightings[count - 1]);
    return count ? sighting_result(history, &sightings[count - 1]) : NULL;
}

Subject cell_lookup_subject(CellLookup *lookup, guint32 test, const char *config)
{
    const Run *run = NULL;
    const Row *row = cell_lookup_result(lookup, test, config, &run);
    Subject subject = row ? history_subject(lookup->project->history, run, row)
                          : (Subject){history_test(lookup->project->history, test), config};
    deriver_fill(lookup->deriver, &subject);
    return subject;
}

/* "a.b.Error: why" has little room for the why. */
static const char *without_module(const char *headline)
{
    size_t length = strspn(headline, G_CSET_a_2_z G_CSET_DIGITS "_.");
    return length && headline[length - 1] == '.' && g_ascii_isupper(headline[length]) ? headline + length
                                                                                      : headline;
}

const char *cell_lookup_headline(CellLookup *lookup, guint32 number)
{
    char *headline = g_hash_table_lookup(lookup->headlines, GUINT_TO_POINTER(number));
    if (headline)
        return headline;
    g_auto(Failure) failure = {0};
    g_autoptr(GError) fault = NULL;
    g_autofree char *whole = failure_load(&lookup->project->failures, number, &failure, &fault)
                                 ? failure_headline(&failure)
                                 : g_strdup(fault->message);
    g_hash_table_insert(lookup->headlines, GUINT_TO_POINTER(number),
                        headline = text_summary(without_module(whole), HEADLINE_LENGTH));
    return headline;
}

const GPtrArray *cell_lookup_keys(CellLookup *lookup)
{
    const History *history = lookup->project->history;
    if (lookup->keys)
        return lookup->keys;
    g_autoptr(GPtrArray) points = points_new();
    for (guint r = history->runs->len; r-- > 0 && points->len < 2 * SAMPLED_TESTS;) {
        const Run *run = history_run(history, r);
        for (guint i = 0; i < run->rows->len; i += run->rows->len / SAMPLED_TESTS + 1) {
            Subject subject = cell_lookup_subject(lookup, run_row(run, i)->test, run->config);
            points_add(points, run_row(run, i)->test, &subject);
        }
    }
    g_autoptr(GHashTable) unfit = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *const *key = (const char *const[]){"config", "case", "name", "suite", "strict", NULL};
         *key; key++)
        g_hash_table_add(unfit, (char *)*key);
    lookup->keys = shortest_match_keys(points, unfit);
    g_ptr_array_add(lookup->keys, "suite");
    g_ptr_array_add(lookup->keys, "name");
    return lookup->keys;
}

static void *ask_git(void *data)
{
    Inquiry *inquiry = data;
    g_autofree char *folder = g_path_get_dirname(inquiry->path);
    g_autoptr(Vcs) vcs = vcs_open(folder);
    inquiry->blame = vcs_blame(vcs, inquiry->path, inquiry->text, inquiry->line);
    g_clear_pointer(&vcs, vcs_free);
    g_atomic_int_set(&inquiry->is_done, true);
    inquiry_release(inquiry);
    return NULL;
}

const Blame *cell_lookup_age(CellLookup *lookup, const Entry *entry)
{
    Inquiry *inquiry = g_hash_table_lookup(lookup->inquiries, entry);
    if (!inquiry && (entry->dates.added || !lookup->pending)) {
        g_hash_table_insert(lookup->inquiries, (Entry *)entry, inquiry = g_atomic_rc_box_new0(Inquiry));
        *inquiry = (Inquiry){.line = entry->source.telling_line,
                             .blame.at = entry->dates.added_at,
                             .is_done = entry->dates.added != NULL};
        if (!entry->dates.added) {
            inquiry->path = g_strdup(entry->source.file);
            inquiry->text = g_strdup(sources_read(lookup->project->sources, entry->source.file, NULL));
            g_thread_unref(
                g_thread_new("blame", ask_git, lookup->pending = g_atomic_rc_box_acquire(inquiry)));
        }
    }
    return inquiry && inquiry != lookup->pending ? &inquiry->blame : NULL;
}

bool cell_lookup_is_busy(const CellLookup *lookup)
{
    return lookup->pending;
}

bool cell_lookup_take_news(CellLookup *lookup)
{
    bool has_news = lookup->pending && g_atomic_int_get(&lookup->pending->is_done);
    if (has_news) {
        g_clear_pointer(&lookup->pending->text, g_free);
        lookup->pending = NULL;
    }
    return has_news;
}
