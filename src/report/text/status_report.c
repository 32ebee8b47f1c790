#include "report/text/status_report.h"

#include "base/clock.h"
#include "base/text.h"
#include "ops/query/status_notes.h"
#include "report/advice.h"
#include "report/doubt_phrases.h"
#include "report/evidence_phrases.h"
#include "report/json_parts.h"
#include "report/phrases.h"
#include "report/text/hints.h"
#include "report/text/sharing_report.h"

enum { MOST_STALE_LISTED = 50, MOST_PROOF_STEPS = 4, MOST_ENVIRONMENTS_LISTED = 8, VERDICT_WIDTH = 11 };
enum { MOST_DOUBTED_LISTED = 5 };

char *status_describe_basis(const History *history, const Judgement *judgement)
{
    guint runs = 0;
    for (guint i = 0; i < history_run_count(history); i++) {
        const Run *run = history_run(history, i);
        if (run_counts(run) && g_ptr_array_find(judgement->configs, run->config, NULL))
            runs++;
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "judged on %u %s", runs, text_plural(runs, "run", "runs"));
    for (guint i = 0; i < judgement->configs->len; i++)
        if (judgement->configs->len > 1 || !g_str_equal(judgement->configs->pdata[0], DEFAULT_CONFIG))
            g_string_append_printf(text, "%s%s", i ? ", " : " of ", (char *)judgement->configs->pdata[i]);
    return g_string_free(text, FALSE);
}

static void print_counts(const StatusReport *report, const StatusTally *tally)
{
    const Judgement *judgement = report->judgement;
    g_autofree char *entries = phrase_count(judgement->assessments->len, "entry", "entries");
    g_autofree char *basis = status_describe_basis(report->project->history, judgement);
    if (report->chosen)
        term_put(STYLE_BOLD, "%u of ", tally->ranked->len);
    term_put(STYLE_BOLD, "%s", entries);
    term_put(STYLE_PLAIN, ", %s", basis);
    g_autofree char *last_pull = last_pull_describe(report->project);
    if (last_pull)
        term_put(last_pull_is_due(report->project) ? STYLE_WARN : STYLE_PLAIN, "; %s", last_pull);
    term_newline();
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (!tally->counts[verdict])
            continue;
        term_put(verdict_style(verdict), "%6u ", tally->counts[verdict]);
        term_pad(verdict_style(verdict), verdict_names[verdict], VERDICT_WIDTH);
        term_line(STYLE_DIM, "%s", verdict_gloss(verdict));
    }
    g_autoptr(GPtrArray) includes = registry_describe_includes(report->project->registry);
    for (guint i = 0; i < includes->len; i++)
        term_line(STYLE_DIM, "%s", (char *)includes->pdata[i]);
    if (tally->hidden_tests) {
        term_newline();
        term_line(STYLE_BOLD, "They hide %u passing %s.", tally->hidden_tests,
                  text_plural(tally->hidden_tests, "test", "tests"));
    }
}

static void print_entries(const StatusReport *report, Assessment *const *assessments, guint count)
{
    size_t place_width = 0;
    size_t id_width = 0;
    for (guint i = 0; i < count; i++) {
        g_autofree char *place = phrase_place(assessments[i]->entry);
        place_width = MAX(place_width, strlen(place));
        id_width = MAX(id_width, text_width(assessments[i]->entry->id));
    }
    for (guint i = 0; i < count; i++) {
        const Assessment *assessment = assessments[i];
        g_autofree char *place = phrase_place(assessment->entry);
        term_put(STYLE_PLAIN, "  ");
        term_pad(verdict_style(assessment->verdict), verdict_names[assessment->verdict], VERDICT_WIDTH - 1);
        term_pad(STYLE_PLAIN, place, place_width + 2);
        term_pad(STYLE_BOLD, assessment->entry->id, id_width + 2);
        term_finish_with(STYLE_DIM, assessment->entry->notes.reason);
        if (!verdict_is_stale(assessment->verdict)) {
            g_autofree char *why = phrase_argument(report->judgement, assessment);
            term_line(STYLE_PLAIN, "%*s%s", VERDICT_WIDTH + 1, "", why);
        }
        g_autofree char *doubt = phrase_doubt(assessment);
        if (doubt)
            term_line(STYLE_WARN, "%*sdoubt: %s", VERDICT_WIDTH + 1, "", doubt);
    }
}

static void print_stale(const StatusReport *report, const StatusTally *tally)
{
    guint stale = tally->stale;
    if (!stale) {
        term_line(STYLE_PLAIN, "No entry is proven stale.");
        return;
    }
    term_line(STYLE_BOLD, "%u stale %s can go:", stale, text_plural(stale, "entry", "entries"));
    print_entries(report, (Assessment *const *)tally->ranked->pdata, MIN(stale, MOST_STALE_LISTED));
    if (stale > MOST_STALE_LISTED)
        term_line(STYLE_DIM, "  and %u more; --all lists every entry", stale - MOST_STALE_LISTED);
}

static void print_doubted(const StatusReport *report, const GPtrArray *ranked)
{
    g_autoptr(GPtrArray) doubted = g_ptr_array_new();
    for (guint i = 0; i < ranked->len; i++) {
        Assessment *assessment = ranked->pdata[i];
        if (assessment->verdict == VERDICT_PASSING && assessment_is_held_by_doubt(assessment))
            g_ptr_array_add(doubted, assessment);
    }
    if (!doubted->len)
        return;
    term_line(STYLE_BOLD, "%u %s, but that does not answer %s reason:", doubted->len,
              text_plural(doubted->len, "mark passes", "marks pass"),
              text_plural(doubted->len, "its", "their"));
    print_entries(report, (Assessment *const *)doubted->pdata, MIN(doubted->len, MOST_DOUBTED_LISTED));
    if (doubted->len > MOST_DOUBTED_LISTED)
        term_line(STYLE_DIM, "  and %u more; --all lists every entry", doubted->len - MOST_DOUBTED_LISTED);
}

static char *describe_dirty(const GPtrArray *assessments)
{
    guint dirty = 0;
    for (guint i = 0; i < assessments->len; i++)
        if (((Assessment *)assessments->pdata[i])->on_dirty_tree)
            dirty++;
    if (!dirty)
        return NULL;
    return g_strdup_printf("The evidence for %u %s includes runs on uncommitted changes.", dirty,
                           text_plural(dirty, "entry", "entries"));
}

char *status_describe_dirty(const Judgement *judgement)
{
    g_autoptr(GPtrArray) all = status_ranked(judgement);
    return describe_dirty(all);
}

static bool has_several_legs(const Judgement *judgement)
{
    for (guint i = 0; i < judgement->configs->len; i++)
        if (environments_in(judgement->index->environments, judgement->configs->pdata[i])->len > 1)
            return true;
    return false;
}

static void print_held_entries(const HeldEntries *entries)
{
    g_autofree char *held = phrase_held_entries(entries);
    term_put(STYLE_BOLD, "%s", entries->environment->name);
    term_line(STYLE_PLAIN, " %s.", held);
}

static void print_environments(const Judgement *judgement, const GPtrArray *assessments)
{
    g_autoptr(GArray) held =
        has_several_legs(judgement) ? holdups_count_entries(judgement, assessments) : NULL;
    guint holders = 0;
    for (guint i = 0; held && i < held->len; i++) {
        const HeldEntries *entries = &g_array_index(held, HeldEntries, i);
        if (!entries->environment)
            continue;
        holders++;
        if (holders <= MOST_ENVIRONMENTS_LISTED)
            print_held_entries(entries);
    }
    if (holders > MOST_ENVIRONMENTS_LISTED)
        term_line(STYLE_DIM, "So do %u more environments.", holders - MOST_ENVIRONMENTS_LISTED);
    g_autoptr(GPtrArray) ended = status_describe_ended(judgement);
    for (guint i = 0; i < ended->len; i++)
        term_line(STYLE_DIM, "%s", (char *)ended->pdata[i]);
}

/* One for each environment that lacks proof. */
static void suggest_proof_steps(Hints *hints, const StatusReport *report, const GPtrArray *ranked)
{
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < ranked->len && g_hash_table_size(shown) < MOST_PROOF_STEPS; i++) {
        const Environment *place = advice_place_to_prove(report->judgement, ranked->pdata[i]);
        const Entry *entry = ((Assessment *)ranked->pdata[i])->entry;
        const char *purpose;
        if (!place || (entry_heeds_doubts(entry) && entry->doubt.kind == DOUBT_COST) ||
            (place->config == report->verified_config && !facets_clash(place->tags, report->verified_tags)))
            continue;
        char *command = advice_proof_command(report->project, report->judgement, ranked->pdata[i], &purpose);
        if (g_hash_table_add(shown, command))
            hints_add(hints, command, purpose);
    }
}

static bool is_stale(const Assessment *assessment)
{
    return verdict_is_stale(assessment->verdict);
}

/* `prune` fails on a named entry that it cannot edit, so of a choice with names it is given only the fit. */
static char *describe_choice(const StatusReport *report, const GPtrArray *ranked,
                             bool (*is_fit)(const Assessment *))
{
    g_autoptr(GHashTable) named = choice_find_named(report->project, &report->choice);
    if (!g_hash_table_size(named))
        return choice_shell_words(&report->choice);
    GString *words = g_string_new(NULL);
    for (guint i = 0; i < ranked->len; i++)
        if (is_fit(ranked->pdata[i]))
            text_append_argument(words, NULL, ((Assessment *)ranked->pdata[i])->entry->id);
    return g_string_free(words, FALSE);
}

static void suggest_prune(Hints *hints, const StatusReport *report, const GPtrArray *ranked)
{
    g_autofree char *choice = describe_choice(report, ranked, is_stale);
    g_autofree char *words = g_strconcat("prune", choice, NULL);
    hints_add_words(hints, report->project->program, words,
                    "print the patch that deletes them; --write applies it");
}

static void suggest_narrow(Hints *hints, const StatusReport *report, const GPtrArray *ranked)
{
    g_autofree char *choice = describe_choice(report, ranked, advice_can_narrow);
    g_autofree char *words = g_strconcat("prune --narrow", choice, NULL);
    hints_add_words(hints, report->project->program, words,
                    "print the patch that frees the proven tests of partial entries");
}

static void suggest_next_steps(Hints *hints, const StatusReport *report, const StatusTally *tally)
{
    const char *program = report->project->program;
    const GPtrArray *ranked = tally->ranked;
    guint stale = tally->stale;
    bool can_narrow = false;
    for (guint i = 0; i < ranked->len; i++)
        if (advice_can_narrow(ranked->pdata[i]))
            can_narrow = true;
    if (last_pull_is_due(report->project))
        hints_add_words(hints, program, "pull", "fetch the team's runs");
    if (stale)
        suggest_prune(hints, report, ranked);
    else if (!ranked->len)
        hints_add_words(hints, program, "add --reason TEXT FILE",
                        "print entries for a run's failures; --write adds them");
    if (can_narrow)
        suggest_narrow(hints, report, ranked);
    if (!history_run_count(report->project->history)) {
        hints_add_words(hints, program,
                        report->judgement->configs->len > 1 ? "ingest --tag config=NAME FILE" : "ingest FILE",
                        "store a run's results, such as JUnit XML");
        return;
    }
    if (report->project->registry->verify.runner || !stale)
        suggest_proof_steps(hints, report, ranked);
    if (ranked->len) {
        g_autoptr(GString) words = g_string_new("explain");
        const Assessment *example = ranked->pdata[stale < ranked->len ? stale : 0];
        text_append_argument(words, NULL, example->entry->id);
        hints_add_words(hints, program, words->str, "see the evidence for an entry");
    }
}

static void print_next_steps(const StatusReport *report, const StatusTally *tally)
{
    g_autoptr(Hints) hints = hints_new();
    suggest_next_steps(hints, report, tally);
    term_line(STYLE_BOLD, "Next:");
    hints_print(hints);
}

void status_print_text(const StatusReport *report)
{
    g_auto(StatusTally) tally = status_tally(report->judgement, report->chosen);
    const GPtrArray *listed = report->listed;
    if (!listed && report->chosen && report->chosen->len <= MOST_STALE_LISTED)
        listed = tally.ranked;
    print_counts(report, &tally);
    term_newline();
    if (listed && !listed->len) {
        term_line(STYLE_PLAIN, "No entry matches.");
    } else if (listed) {
        print_entries(report, (Assessment *const *)listed->pdata, listed->len);
    } else {
        print_stale(report, &tally);
        print_doubted(report, tally.ranked);
    }
    print_environments(report->judgement, tally.ranked);
    g_autofree char *dirty = describe_dirty(tally.ranked);
    if (dirty)
        term_line(STYLE_WARN, "%s", dirty);
    term_newline();
    print_next_steps(report, &tally);
}

Json *status_to_json(const StatusReport *report)
{
    g_auto(StatusTally) tally = status_tally(report->judgement, report->chosen);
    const GPtrArray *listed = report->listed ? report->listed : tally.ranked;
    Json *root = json_object_new_object();
    Json *entries = json_add_array(root, "entries");
    Json *counts = json_object_new_object();
    for (guint i = 0; i < listed->len; i++)
        json_object_array_add(entries,
                              json_from_assessment(report->project, report->judgement, listed->pdata[i]));
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_set_int(counts, verdict_names[verdict], tally.counts[verdict]);
    json_object_object_add(root, "counts", counts);
    json_set_int(root, "hidden", tally.hidden_tests);
    gint64 pulled_at = report->project->last_pull.at;
    g_autofree char *pull_time = pulled_at ? clock_format(pulled_at) : NULL;
    json_set_text(root, "pulled_at", pull_time);
    json_object_object_add(root, "environments", json_from_environments(report->judgement));
    Json *lists = json_add_array(root, "lists");
    for (guint i = 0; i < report->project->registry->accounts->len; i++) {
        const Account *account = &g_array_index(report->project->registry->accounts, Account, i);
        if (account->is_source && !account->exact && !account->unknown && !account->not_understood)
            continue;
        Json *list = json_append_object(lists);
        json_set_text(list, "file", account->file);
        json_set_text(list, "format", account->format);
        json_set_int(list, "exact", account->exact);
        json_set_int(list, "unknown", account->unknown);
        json_set_int(list, "not_understood", account->not_understood);
    }
    return root;
}

void status_print_json(const StatusReport *report)
{
    g_autoptr(Json) root = status_to_json(report);
    json_print(root);
}
