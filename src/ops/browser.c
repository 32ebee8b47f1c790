#include "ops/browser.h"

#include "base/text.h"
#include "model/cause.h"
#include "model/outline.h"
#include "model/timeline.h"

enum { HEADLINE_LENGTH = 200, SAMPLED_TESTS = 2000 };

/* Shared with its thread, which may outlive the browser. */
typedef struct {
    char *path, *text;
    unsigned line;
    Blame blame;
    int is_done;
} Inquiry;

struct Browser {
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

Browser *browser_new(Project *project)
{
    /* Left to a blame thread, libgit2 could start up while the program exits. */
    vcs_need_library();
    return g_memdup2(&(Browser){project, NULL, deriver_new(project->registry->rules),
                                g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                g_hash_table_new_full(NULL, NULL, NULL, inquiry_release)},
                     sizeof(Browser));
}

void browser_free(Browser *browser)
{
    g_clear_pointer(&browser->timeline, timeline_free);
    g_clear_pointer(&browser->keys, g_ptr_array_unref);
    deriver_free(browser->deriver);
    g_hash_table_unref(browser->headlines);
    g_hash_table_unref(browser->inquiries);
    g_free(browser);
}

static const Sighting *sightings_of(Browser *browser, guint32 test, guint *count)
{
    if (!browser->timeline)
        browser->timeline = timeline_new(browser->project->history);
    return timeline_of(browser->timeline, test, count);
}

static bool is_result_in(const History *history, const Sighting *sighting, const char *config)
{
    return sighting_run(history, sighting)->config == config &&
           sighting_run(history, sighting)->kind != RUN_LIST;
}

GPtrArray *browser_results(Browser *browser, guint32 test, const char *config)
{
    GPtrArray *results = g_ptr_array_new();
    guint count;
    for (const Sighting *sighting = sightings_of(browser, test, &count); count--; sighting++)
        if (is_result_in(browser->project->history, sighting, config))
            g_ptr_array_add(results, (Row *)sighting_result(browser->project->history, sighting));
    return results;
}

const Row *browser_result(Browser *browser, guint32 test, const char *config, const Run **run)
{
    const History *history = browser->project->history;
    guint count;
    const Sighting *sightings = sightings_of(browser, test, &count);
    while (count && !is_result_in(history, &sightings[count - 1], config))
        count--;
    if (count && run)
        *run = sighting_run(history, &sightings[count - 1]);
    return count ? sighting_result(history, &sightings[count - 1]) : NULL;
}

Subject browser_subject(Browser *browser, guint32 test, const char *config)
{
    const Run *run = NULL;
    const Row *row = browser_result(browser, test, config, &run);
    Subject subject = row ? history_subject(browser->project->history, run, row)
                          : (Subject){history_test(browser->project->history, test), config};
    deriver_fill(browser->deriver, &subject);
    return subject;
}

/* "a.b.Error: why" has little room for the why. */
static const char *without_module(const char *headline)
{
    size_t length = strspn(headline, G_CSET_a_2_z G_CSET_DIGITS "_.");
    return length && headline[length - 1] == '.' && g_ascii_isupper(headline[length]) ? headline + length
                                                                                      : headline;
}

const char *browser_headline(Browser *browser, guint32 number)
{
    char *headline = g_hash_table_lookup(browser->headlines, GUINT_TO_POINTER(number));
    if (headline)
        return headline;
    g_auto(Failure) failure = {0};
    g_autoptr(GError) fault = NULL;
    g_autofree char *whole = failure_load(&browser->project->failures, number, &failure, &fault)
                                 ? failure_headline(&failure)
                                 : g_strdup(fault->message);
    g_hash_table_insert(browser->headlines, GUINT_TO_POINTER(number),
                        headline = text_summary(without_module(whole), HEADLINE_LENGTH));
    return headline;
}

const GPtrArray *browser_keys(Browser *browser)
{
    const History *history = browser->project->history;
    if (browser->keys)
        return browser->keys;
    g_autoptr(GPtrArray) points = points_new();
    for (guint r = history->runs->len; r-- > 0 && points->len < 2 * SAMPLED_TESTS;) {
        const Run *run = history_run(history, r);
        for (guint i = 0; i < run->rows->len; i += run->rows->len / SAMPLED_TESTS + 1) {
            Subject subject = browser_subject(browser, run_row(run, i)->test, run->config);
            points_add(points, run_row(run, i)->test, &subject);
        }
    }
    g_autoptr(GHashTable) unfit = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *const *key = (const char *const[]){"config", "case", "name", "suite", "strict", NULL};
         *key; key++)
        g_hash_table_add(unfit, (char *)*key);
    browser->keys = outline_keys(points, unfit);
    g_ptr_array_add(browser->keys, "suite");
    g_ptr_array_add(browser->keys, "name");
    return browser->keys;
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

const Blame *browser_age(Browser *browser, const Entry *entry)
{
    Inquiry *inquiry = g_hash_table_lookup(browser->inquiries, entry);
    if (!inquiry && (entry->added || !browser->pending)) {
        g_hash_table_insert(browser->inquiries, (Entry *)entry, inquiry = g_atomic_rc_box_new0(Inquiry));
        *inquiry = (Inquiry){
            .line = entry->telling_line, .blame.at = entry->added_at, .is_done = entry->added != NULL};
        if (!entry->added) {
            inquiry->path = g_strdup(entry->file);
            inquiry->text = g_strdup(sources_read(browser->project->sources, entry->file, NULL));
            g_thread_unref(
                g_thread_new("blame", ask_git, browser->pending = g_atomic_rc_box_acquire(inquiry)));
        }
    }
    return inquiry && inquiry != browser->pending ? &inquiry->blame : NULL;
}

bool browser_is_busy(const Browser *browser)
{
    return browser->pending;
}

bool browser_take_news(Browser *browser)
{
    bool has_news = browser->pending && g_atomic_int_get(&browser->pending->is_done);
    if (has_news) {
        g_clear_pointer(&browser->pending->text, g_free);
        browser->pending = NULL;
    }
    return has_news;
}
