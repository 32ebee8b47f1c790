#include "report/html/page_entries.h"

#include "base/clock.h"
#include "report/advice.h"
#include "report/doubt_phrases.h"
#include "report/evidence_phrases.h"
#include "report/html/page_values.h"
#include "report/phrases.h"

/* Most cells show the same as many others, so each is a number in one list. */
typedef struct {
    Json *list;
    GHashTable *numbers; /* by all that an item says */
} EvidenceList;

static guint32 number_evidence(EvidenceList *evidence, const Cell *cell)
{
    static const char *const states[] = {
        [CELL_UNTESTED] = "untested", [CELL_FAILING] = "failing", [CELL_PASSING] = "passing"};
    g_autofree char *phrase = phrase_cell(cell);
    gint64 failed_in = cell->failure.run ? cell->failure.run->number : 0;
    g_autofree char *key = g_strdup_printf("%u %d %s %u %" G_GINT64_FORMAT " %s", cell->environment->index,
                                           cell->state, cell->recent, cell->failure.text, failed_in, phrase);
    void *known;
    if (g_hash_table_lookup_extended(evidence->numbers, key, NULL, &known))
        return GPOINTER_TO_UINT(known);
    guint32 number = g_hash_table_size(evidence->numbers);
    g_hash_table_insert(evidence->numbers, g_steal_pointer(&key), GUINT_TO_POINTER(number));
    Json *item = json_append_object(evidence->list);
    page_set_text(item, "environment", cell->environment->name);
    page_set_text(item, "state", states[cell->state]);
    page_set_text(item, "phrase", phrase);
    page_set_text(item, "recent", cell->recent);
    json_set_int(item, "failure", cell->failure.text);
    json_set_int(item, "failedIn", failed_in);
    return number;
}

/* Pairs of a test's number and its evidence's. */
static Json *cells_of(EvidenceList *evidence, const Assessment *assessment)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        const guint32 pair[] = {cell->test, number_evidence(evidence, cell)};
        g_array_append_vals(numbers, pair, G_N_ELEMENTS(pair));
    }
    return page_numbers(numbers);
}

static char *phrase_lack_of_proof(const Assessment *assessment)
{
    const Cell *cell = assessment_obstacle(assessment);
    if (cell && cell->state == CELL_UNTESTED) {
        g_autofree char *gap = phrase_cell(cell);
        return g_strconcat("A test ", gap, NULL);
    }
    if (cell)
        return g_strdup("A test needs more passes");
    if (assessment->passing && assessment_is_held_by_doubt(assessment))
        return g_strdup("A pass does not answer its reason");
    if (assessment->is_near_miss)
        return g_strdup("It misses a test by a hair");
    if (assessment->lacks_census)
        return g_strdup("It needs a complete run");
    return g_strdup(assessment->cells->len ? "It lacks proof" : "No known test is under it");
}

/* What holds the entry back, in words that the entries like it share; NULL if it can go. */
static char *phrase_hold(const Assessment *assessment)
{
    if (verdict_is_stale(assessment->verdict))
        return NULL;
    if (assessment->pull_need)
        return g_strdup("Results that it needs are only on the remote");
    if (advice_can_narrow(assessment))
        return g_strdup("Some tests fail, but the rest can be freed");
    switch (assessment->verdict) {
    case VERDICT_PARTIAL: return g_strdup("Some tests fail, and the rest lack proof");
    case VERDICT_FLAKY: return g_strdup("A test passes and fails by turns");
    case VERDICT_NEEDED: return g_strdup("Its tests still fail");
    case VERDICT_BY_DESIGN: return g_strdup("It is meant to stay");
    case VERDICT_INACTIVE: return g_strdup("No run had its config or condition");
    default: return phrase_lack_of_proof(assessment);
    }
}

/* Takes the command, which may be NULL. */
static void add_step(Json *item, const char *key, char *command, const char *purpose)
{
    if (!command)
        return;
    Json *step = json_add_object(item, key);
    page_take_text(step, "command", command);
    page_set_text(step, "purpose", purpose);
}

/* `next` is for this entry alone, and `sharedNext` for all that are held back in the same way. */
static void add_steps(Json *item, const Overview *overview, const Assessment *assessment)
{
    const Project *project = overview->project;
    const char *purpose = NULL;
    char *command = advice_next_command(project, overview->judgement, assessment, &purpose);
    add_step(item, "next", command, purpose);
    if (assessment->pull_need || assessment->lacks_census)
        command = advice_next_command(project, overview->judgement, assessment, &purpose);
    else
        command = advice_proof_command(project, overview->judgement, assessment, &purpose);
    add_step(item, "sharedNext", command, purpose);
}

static void add_holdups(Json *list, const Assessment *assessment)
{
    g_autoptr(GArray) holdups = holdups_of(assessment);
    for (guint i = 0; i < holdups->len; i++) {
        const Holdup *holdup = &g_array_index(holdups, Holdup, i);
        Json *item = json_append_object(list);
        page_set_text(item, "environment", holdup->environment->name);
        page_take_text(item, "phrase", phrase_holdup(holdup));
    }
}

static void describe_entry(Json *item, const Entry *entry, const Blame *age)
{
    page_set_text(item, "id", entry->id);
    page_set_text(item, "expect", expect_names[entry->expect]);
    page_take_text(item, "place", phrase_place(entry));
    page_take_text(item, "covers", entry_describe(entry));
    page_set_text(item, "reason", entry->notes.reason);
    page_set_text(item, "owner", entry->notes.owner);
    page_set_text(item, "issue", entry->notes.issue);
    page_set_text(item, "expires", entry->dates.expires);
    page_take_text(item, "added", age->why_unknown ? NULL : clock_format_day(age->at));
    page_set_text(item, "addedIn", age->commit);
    page_set_text(item, "whyUndated", age->why_unknown);
}

void page_add_entries(Json *root, const Overview *overview)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EvidenceList evidence = {.list = json_add_array(root, "evidence"), .numbers = numbers};
    Json *entries = json_add_array(root, "entries");
    g_autoptr(GPtrArray) ranked = status_ranked(overview->judgement);
    for (guint i = 0; i < ranked->len; i++) {
        const Assessment *assessment = ranked->pdata[i];
        const Entry *entry = assessment->entry;
        Json *item = json_append_object(entries);
        describe_entry(item, entry, &g_array_index(overview->ages, Blame, entry->index));
        page_set_text(item, "verdict", verdict_names[assessment->verdict]);
        page_take_text(item, "why", phrase_argument(overview->judgement, assessment));
        page_take_text(item, "hold", phrase_hold(assessment));
        json_set_bool(item, "canShrink", advice_can_narrow(assessment));
        page_set_text(item, "doubt", doubt_name_of(assessment));
        page_take_text(item, "doubtPhrase", phrase_doubt(assessment));
        add_steps(item, overview, assessment);
        add_holdups(json_add_array(item, "holdups"), assessment);
        json_object_object_add(item, "cells", cells_of(&evidence, assessment));
    }
}
