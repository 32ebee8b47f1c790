#include "base/clock.h"
#include "base/text.h"
#include "ops/query/status_notes.h"
#include "report/advice.h"
#include "report/doubt_phrases.h"
#include "report/evidence_phrases.h"
#include "report/phrases.h"
#include "report/text/explain_report.h"
#include "report/text/hints.h"

enum {
    LABEL_WIDTH = 12,
    MOST_CELLS = 20,
    MOST_RESULTS = 10,
    MOST_CAUSES = 5,
    MOST_FIXES = 3,
    MOST_COMMITS = 10,
    MOST_TEXT_LINES = 15,
    STRIP_LENGTH = 10
};

static guint at_most(const ExplainReport *report, guint count, guint most)
{
    return report->all ? count : MIN(count, most);
}

static void print_field(const char *label, const char *value)
{
    if (!value)
        return;
    term_put(STYLE_PLAIN, "  ");
    term_pad(STYLE_DIM, label, LABEL_WIDTH);
    g_autofree char *one_line = g_strdelimit(g_strdup(value), "\r\n", ' ');
    term_line(STYLE_PLAIN, "%s", one_line);
}

static void print_fields(const Entry *entry, const Blame *blame)
{
    g_autofree char *covers = entry_describe(entry);
    g_autofree char *added = phrase_age(blame);
    term_put(STYLE_BOLD, "%s", entry->id);
    term_line(STYLE_PLAIN, "  %s:%u", entry->source.file, entry->source.line);
    print_field(expect_names[entry->expect], covers);
    for (guint i = 0; i < entry->fails_with->len; i++)
        print_field("fails with", ((Pattern *)entry->fails_with->pdata[i])->text);
    print_field("reason", entry->notes.reason);
    print_field("issue", entry->notes.issue);
    print_field("owner", entry->notes.owner);
    print_field("added", added);
    print_field("expires", entry->dates.expires);
}

static void print_verdict(const ExplainReport *report, const Assessment *assessment)
{
    g_autofree char *why = phrase_argument(report->explanation->judgement, assessment);
    term_put(verdict_style(assessment->verdict), "%s", verdict_names[assessment->verdict]);
    term_line(STYLE_PLAIN, ": %s", why);
}

static const char *strip_of(const Cell *cell)
{
    size_t length = strlen(cell->recent);
    return text_or(cell->recent + length - MIN(length, STRIP_LENGTH), "-");
}

/* Whatever stands in the way comes first. */
static int compare_cells(const void *a, const void *b)
{
    static const int ranks[] = {[CELL_FAILING] = 0, [CELL_UNTESTED] = 2, [CELL_PASSING] = 1};
    const Cell *x = *(Cell *const *)a;
    const Cell *y = *(Cell *const *)b;
    return x->state != y->state ? ranks[x->state] - ranks[y->state] : (int)x->streak - (int)y->streak;
}

static void print_cells(const ExplainReport *report, const Assessment *assessment)
{
    static const Style styles[] = {
        [CELL_UNTESTED] = STYLE_DIM, [CELL_FAILING] = STYLE_BAD, [CELL_PASSING] = STYLE_GOOD};
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < assessment->cells->len; i++)
        g_ptr_array_add(cells, (Cell *)assessment_cell(assessment, i));
    g_ptr_array_sort(cells, compare_cells);
    size_t name_width = 0;
    size_t strip_width = 0;
    for (guint i = 0; i < at_most(report, cells->len, MOST_CELLS); i++) {
        g_ptr_array_add(names, phrase_cell_name(report->explanation->judgement, cells->pdata[i]));
        name_width = MAX(name_width, text_width(names->pdata[i]));
        strip_width = MAX(strip_width, strlen(strip_of(cells->pdata[i])));
    }
    for (guint i = 0; i < names->len; i++) {
        const Cell *cell = cells->pdata[i];
        g_autofree char *state = phrase_cell(cell);
        term_put(STYLE_PLAIN, "  ");
        term_pad(styles[cell->state], strip_of(cell), strip_width + 2);
        term_pad(STYLE_PLAIN, names->pdata[i], name_width + 2);
        term_line(STYLE_DIM, "%s", state);
    }
    if (names->len < cells->len)
        term_line(STYLE_DIM, "  and %u more; --all lists them", cells->len - names->len);
}

static void print_causes(const ExplainReport *report)
{
    const GPtrArray *groups = report->explanation->causes->groups;
    if (!groups->len)
        return;
    term_newline();
    term_line(STYLE_BOLD, "It fails with:");
    for (guint i = 0; i < at_most(report, groups->len, MOST_CAUSES); i++)
        phrase_print_cause(groups->pdata[i]);
    if (at_most(report, groups->len, MOST_CAUSES) < groups->len)
        term_line(STYLE_DIM, "  and %u more causes", groups->len - MOST_CAUSES);
}

static void print_fix(const ExplainReport *report, const FixRange *range)
{
    term_newline();
    term_line(STYLE_BOLD, "Between the last failure (%.10s) and the first pass (%.10s%s):",
              text_or(range->failure->code.commit, ""), text_or(range->first_pass->code.commit, ""),
              range->first_pass->code.dirty ? ", with uncommitted changes" : "");
    guint shown = at_most(report, range->commits->len, MOST_COMMITS);
    for (guint i = 0; i < shown; i++) {
        const CommitTitle *title = &g_array_index(range->commits, CommitTitle, i);
        term_put(STYLE_DIM, "  %.10s  ", title->id.hex);
        term_finish_with(STYLE_PLAIN, text_or(title->subject, ""));
    }
    if (shown < range->total)
        term_line(STYLE_DIM, "  and %u more commits", range->total - shown);
}

static void print_fixes(const ExplainReport *report)
{
    const GArray *fixes = report->explanation->fixes;
    for (guint i = 0; i < at_most(report, fixes->len, MOST_FIXES); i++)
        print_fix(report, &g_array_index(fixes, FixRange, i));
}

static void print_environments(const ExplainReport *report, const Assessment *assessment)
{
    const Judgement *judgement = report->explanation->judgement;
    g_autoptr(GArray) holdups = holdups_of(assessment);
    for (guint i = 0; i < at_most(report, holdups->len, MOST_CELLS); i++) {
        const Holdup *holdup = &g_array_index(holdups, Holdup, i);
        g_autofree char *why = phrase_holdup(holdup);
        if (environments_in(judgement->index->environments, holdup->environment->config)->len > 1)
            term_line(STYLE_PLAIN, "Held back by %s: %s.", holdup->environment->name, why);
    }
    g_autoptr(GPtrArray) ended = status_describe_ended(judgement);
    for (guint i = 0; i < ended->len; i++)
        term_line(STYLE_DIM, "%s", (char *)ended->pdata[i]);
}

static void print_entry(const ExplainReport *report, const Assessment *assessment)
{
    g_autofree char *doubt = phrase_doubt(assessment);
    print_fields(assessment->entry, &report->explanation->age);
    print_field("doubt", doubt);
    term_newline();
    print_verdict(report, assessment);
    print_cells(report, assessment);
    print_environments(report, assessment);
    print_causes(report);
    print_fixes(report);
    const char *purpose;
    g_autofree char *command =
        advice_next_command(report->project, report->explanation->judgement, assessment, &purpose);
    if (command) {
        term_newline();
        term_line(STYLE_BOLD, "Next:");
        hint_print(command, purpose);
    }
}

static void print_results(const ExplainReport *report, const GArray *results)
{
    guint first = results->len - at_most(report, results->len, MOST_RESULTS);
    term_line(STYLE_BOLD, "%s", results->len ? "History:" : "No run that counts has it.");
    if (first)
        term_line(STYLE_DIM, "  %u earlier runs; --all lists them", first);
    for (guint i = first; i < results->len; i++) {
        const PastResult *past = &g_array_index(results, PastResult, i);
        g_autofree char *at = clock_format(past->run->times.first);
        g_autofree char *label = run_label(past->run);
        g_autofree char *tags = facets_describe(past->run->tags);
        term_put(STYLE_PLAIN, "  ");
        term_pad(outcome_style(past->result.outcome), outcome_names[past->result.outcome], 7);
        term_put(STYLE_PLAIN, "%s  %s  %s", at, label, past->run->config);
        term_line(STYLE_DIM, "%s%s%s%s%s", *tags ? " " : "", tags, past->run->lifted ? ", lifted" : "",
                  past->run->code.dirty ? ", uncommitted changes" : "",
                  past->result.marks & MARK_MIXED ? ", both passed and failed" : "");
    }
}

static void print_story(const ExplainReport *report, const TestStory *story)
{
    g_autofree char *facets = facets_describe(story->facets);
    term_line(STYLE_BOLD, "%s", story->test->id);
    print_field("facets", text_or(facets, NULL));
    print_field("address", story->test->address);
    term_newline();
    term_line(STYLE_BOLD, "%s",
              story->covering->len ? "Entries that cover it, or may:" : "No entry covers it.");
    for (guint i = 0; i < story->covering->len; i++) {
        const Assessment *assessment = story->covering->pdata[i];
        const Entry *entry = assessment->entry;
        term_put(STYLE_PLAIN, "  %s:%u  %s  %s  ", entry->source.file, entry->source.line, entry->id,
                 expect_names[entry->expect]);
        term_finish_with(STYLE_DIM, entry->notes.reason);
        term_put(STYLE_PLAIN, "    ");
        print_verdict(report, assessment);
        g_autofree char *doubt = phrase_doubt(assessment);
        if (doubt)
            term_line(STYLE_WARN, "    doubt: %s", doubt);
    }
    term_newline();
    print_results(report, story->results);
    if (story->last_failure.text) {
        term_newline();
        term_line(STYLE_BOLD, "Its last failure:");
        term_quote(text_or(story->last_failure.text, text_or(story->last_failure.message, "(no message)")),
                   report->all ? G_MAXUINT : MOST_TEXT_LINES);
    }
}

void explain_print_text(const ExplainReport *report)
{
    const Explanation *explanation = report->explanation;
    if (explanation->assessment)
        print_entry(report, explanation->assessment);
    for (guint i = 0; i < explanation->stories->len; i++) {
        if (i)
            term_newline();
        print_story(report, &g_array_index(explanation->stories, TestStory, i));
    }
    if (!explanation->assessment)
        print_fixes(report);
}
