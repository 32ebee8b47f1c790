#include "ops/query/cell_lookup.h"

#include "base/text.h"
#include "model/edit/shortest_match.h"
#include "model/history/cause.h"
#include "vcs/library.h"

enum { HEADLINE_LENGTH = 200, SAMPLED_TESTS = 2000 };

/* Shared with its thread, which may outlive the lookup. */
typedef struct {
    char *path, *text;
    unsigned line;
    Blame blame;
    int is_done;
} Inquiry;

struct CellLookup {
    Project *project;
    const Environments *environments;
    TestResults *results; /* of the test that was last asked about */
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

CellLookup *cell_lookup_new(Project *project, const Judgement *judgement)
{
    /* Left to a blame thread, libgit2 could start up while the program exits. */
    vcs_need_library();
    CellLookup *lookup = g_new0(CellLookup, 1);
    lookup->project = project;
    lookup->environments = judgement->index->environments;
    lookup->deriver = deriver_new(project->registry->rules);
    lookup->headlines = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    lookup->inquiries = g_hash_table_new_full(NULL, NULL, NULL, inquiry_release);
    return lookup;
}

void cell_lookup_free(CellLookup *lookup)
{
    g_free(lookup->results);
    g_clear_pointer(&lookup->keys, g_ptr_array_unref);
    deriver_free(lookup->deriver);
    g_hash_table_unref(lookup->headlines);
    g_hash_table_unref(lookup->inquiries);
    g_free(lookup);
}

static const TestResults *results_of(CellLookup *lookup, guint32 test)
{
    if (!lookup->results || lookup->results->test != test) {
        g_free(lookup->results);
        lookup->results = results_in_turn(lookup->project->history, test);
    }
    return lookup->results;
}

static bool is_result_in(const CellLookup *lookup, const Run *run, const CellPlace *place)
{
    if (run->config != place->config || run->kind == RUN_LIST)
        return false;
    const GPtrArray *legs = environments_membership(lookup->environments, run)->legs;
    for (guint i = 0; place->environment && i < legs->len; i++)
        if (((Environment *)legs->pdata[i])->current == place->environment)
            return true;
    return !place->environment;
}

GPtrArray *cell_lookup_results(CellLookup *lookup, const CellPlace *place)
{
    const TestResults *results = results_of(lookup, place->test);
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; i < results->count; i++)
        if (is_result_in(lookup, results->sightings[i].run, place))
            g_ptr_array_add(rows, (Row *)sighting_result(&results->sightings[i]));
    return rows;
}

static const Sighting *find_newest(CellLookup *lookup, const CellPlace *place)
{
    const TestResults *results = results_of(lookup, place->test);
    for (guint i = results->count; i-- > 0;)
        if (is_result_in(lookup, results->sightings[i].run, place))
            return &results->sightings[i];
    return NULL;
}

const Row *cell_lookup_result(CellLookup *lookup, const CellPlace *place)
{
    const Sighting *newest = find_newest(lookup, place);
    return newest ? sighting_result(newest) : NULL;
}

Subject cell_lookup_subject(CellLookup *lookup, const CellPlace *place)
{
    const History *history = lookup->project->history;
    const Sighting *newest = find_newest(lookup, place);
    Subject subject = {.test = history_test(history, place->test), .config = place->config};
    if (newest)
        subject = history_subject(history, newest->run, sighting_result(newest));
    else if (place->environment)
        subject.layers[LAYER_TAGS] = place->environment->tags;
    deriver_fill(lookup->deriver, &subject);
    return subject;
}

Subject cell_lookup_judged_subject(CellLookup *lookup, const Cell *cell)
{
    const History *history = lookup->project->history;
    Subject subject = {.test = history_test(history, cell->test), .config = cell->environment->config};
    Row newest = {.test = cell->test, .facets = cell->newest_facets};
    if (cell->newest_run)
        subject = history_subject(history, cell->newest_run, &newest);
    else
        subject.layers[LAYER_TAGS] = cell->environment->tags;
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
    headline = text_summary(without_module(whole), HEADLINE_LENGTH);
    g_hash_table_insert(lookup->headlines, GUINT_TO_POINTER(number), headline);
    return headline;
}

const GPtrArray *cell_lookup_keys(CellLookup *lookup)
{
    const History *history = lookup->project->history;
    if (lookup->keys)
        return lookup->keys;
    g_autoptr(GPtrArray) points = points_new();
    for (guint r = history_run_count(history); r-- > 0 && points->len < 2 * SAMPLED_TESTS;) {
        const Run *run = history_run(history, r);
        g_autoptr(GArray) rows = history_read_run(history, run, NULL);
        for (guint i = 0; rows && i < rows->len; i += rows->len / SAMPLED_TESTS + 1) {
            /* The first row is never a sample. */
            const Row *row = rows_at(rows, i);
            while (row_is_sample(row))
                row--;
            Subject subject = history_subject(history, run, row);
            deriver_fill(lookup->deriver, &subject);
            points_add(points, row->test, &subject);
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
            if (!entry->source.folder)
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
