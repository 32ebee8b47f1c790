#include "tui/details.h"

#include "base/text.h"
#include "report/doubt_phrases.h"
#include "report/evidence_phrases.h"
#include "report/phrases.h"
#include "tui/environments_page.h"
#include "tui/source_lines.h"

enum {
    MOST_CELLS = 100,
    MOST_TEXT_LINES = 200,
    STRIP_LENGTH = 10,
    COUNTS_WIDTH = 12,
    MOST_NAME_WIDTH = 56,
    MOST_COVERS = 400,
    CELL_NAME_EXTRA = 7
};

static const Style state_styles[] = {
    [CELL_UNTESTED] = STYLE_DIM, [CELL_FAILING] = STYLE_BAD, [CELL_PASSING] = STYLE_GOOD};

void add_entry_item(View *view, const Assessment *assessment)
{
    const Entry *entry = assessment->entry;
    g_autofree char *match = selector_describe(entry->match);
    view_add(view,
             (Item){.key = g_strdup(entry->id),
                    .text = g_strjoin("\n", entry->id, match, entry->notes.reason, entry->source.file, NULL),
                    .assessment = assessment});
}

static CellPlace place_of(const Item *item)
{
    return (CellPlace){.test = item->test, .config = item->config, .environment = item->environment};
}

void add_cell_item(App *app, View *view, Item item, const char *group)
{
    const char *id = history_test(app->project->history, item.test)->id;
    item.key = g_strjoin("\n", id, item.environment ? item.environment->name : item.config, group, NULL);
    item.text = g_strdup(item.key);
    view_add(view, item);
}

static int name_width(const Pen *pen)
{
    return MIN((pen->end - pen->x) * 11 / 20, MOST_NAME_WIDTH);
}

void draw_entry(const Assessment *assessment, Pen *pen)
{
    static const char *const signs[] = {[CELL_UNTESTED] = "?", [CELL_FAILING] = "✗", [CELL_PASSING] = "✓"};
    const guint counts[] = {[CELL_UNTESTED] = assessment->untested,
                            [CELL_FAILING] = assessment->failing,
                            [CELL_PASSING] = assessment->passing};
    const Entry *entry = assessment->entry;
    g_autofree char *reason = g_strdelimit(g_strdup(entry->notes.reason), "\r\n", ' ');
    pen_column(pen, STYLE_PLAIN, entry->id, name_width(pen));
    pen_column(pen, STYLE_DIM, expect_names[entry->expect], (int)strlen("xfail "));
    Pen tally = {
        .y = pen->y, .x = pen->x, .end = MIN(pen->end, pen->x + COUNTS_WIDTH), .ground = pen->ground};
    for (int state = CELL_PASSING; state >= 0; state--)
        if (counts[state])
            pen_format(&tally, state_styles[state], "%u%s ", counts[state], signs[state]);
    pen_fill(&tally, STYLE_PLAIN, " ");
    pen->x = tally.x;
    if (assessment_is_held_by_doubt(assessment) && !verdict_is_stale(assessment->verdict))
        pen_put(pen, STYLE_WARN, "doubt: ");
    pen_put(pen, STYLE_DIM, reason);
}

void draw_cell(App *app, const Item *item, Pen *pen)
{
    CellPlace place = place_of(item);
    const Row *row = cell_lookup_result(app->lookup, &place);
    g_autofree char *name = phrase_test_in(app->judgement, item->test, item->config, item->environment);
    pen_column(pen, STYLE_PLAIN, name, name_width(pen) + CELL_NAME_EXTRA);
    pen_column(pen, row ? outcome_style(row->outcome) : STYLE_DIM,
               row && row->outcome ? outcome_names[row->outcome] : "-", (int)strlen("error "));
    if (row && row->failure)
        pen_put(pen, STYLE_DIM, cell_lookup_headline(app->lookup, row->failure));
}

static void put_strip(Page *page, const char *recent, int width)
{
    size_t length = strlen(recent);
    const char *shown = recent + length - MIN(length, (size_t)width);
    for (const char *letter = shown; *letter; letter++) {
        if (*letter == 'P')
            page_put(page, STYLE_GOOD, "✓");
        else if (*letter == 'F')
            page_put(page, STYLE_BAD, "✗");
        else
            page_put(page, STYLE_WARN, "~");
    }
    page_put(page, STYLE_DIM, "%-*s", width + 1 - (int)strlen(shown), *shown ? "" : "?");
}

static void list_cell(App *app, const Cell *cell, int strip_width, Page *page)
{
    g_autofree char *name = phrase_cell_name(app->judgement, cell);
    g_autofree char *state = phrase_cell(cell);
    page_line(page, strip_width + 3);
    put_strip(page, cell->recent, strip_width);
    page_put(page, STYLE_PLAIN, "%s  ", name);
    page_put(page, STYLE_DIM, "%s", state);
    if (cell->state == CELL_FAILING)
        page_put(page, STYLE_DIM, ": %s", cell_lookup_headline(app->lookup, cell->failure.text));
}

/* Cells that keep the entry from being removed are listed first. */
static void list_cells(App *app, const Assessment *assessment, Page *page)
{
    static const CellState order[] = {CELL_FAILING, CELL_UNTESTED, CELL_PASSING};
    guint listed = 0;
    int strip_width = 1;
    for (guint i = 0; i < assessment->cells->len; i++)
        strip_width =
            MAX(strip_width, MIN((int)strlen(assessment_cell(assessment, i)->recent), STRIP_LENGTH));
    for (size_t turn = 0; turn < G_N_ELEMENTS(order); turn++) {
        for (guint i = 0; i < assessment->cells->len && listed < MOST_CELLS; i++) {
            const Cell *cell = assessment_cell(assessment, i);
            if (cell->state != order[turn])
                continue;
            list_cell(app, cell, strip_width, page);
            listed++;
        }
    }
    if (listed < assessment->cells->len)
        page_say(page, STYLE_DIM, "Enter lists all the tests.");
}

void describe_entry(App *app, const Assessment *assessment, Page *page)
{
    const Entry *entry = assessment->entry;
    const Blame *blame = cell_lookup_age(app->lookup, entry);
    g_autofree char *why = phrase_argument(app->judgement, assessment);
    g_autofree char *whole = entry_describe(entry);
    g_autofree char *covers = text_summary(whole, MOST_COVERS);
    g_autofree char *place = phrase_place(entry);
    g_autofree char *age = blame ? phrase_age(blame) : NULL;
    page_line(page, 2);
    page_put(page, verdict_style(assessment->verdict), "%s", verdict_names[assessment->verdict]);
    page_put(page, STYLE_PLAIN, ": %s", why);
    environments_describe_entry(app, assessment, page);
    page_field(page, expect_names[entry->expect], covers);
    page_field(page, "reason", entry->notes.reason);
    g_autofree char *doubt = phrase_doubt(assessment);
    page_field(page, "doubt", doubt);
    for (guint i = 0; i < entry->fails_with->len; i++)
        page_field(page, "fails with", ((Pattern *)entry->fails_with->pdata[i])->text);
    page_field(page, "issue", entry->notes.issue);
    page_field(page, "owner", entry->notes.owner);
    page_field(page, "in", place);
    page_field(page, "added", text_or(age, "…"));
    page_field(page, "expires", entry->dates.expires);
    if (entry->is_mark)
        source_lines_quote(app->project->sources, entry, page);
    list_cells(app, assessment, page);
}

static void describe_results(App *app, const Item *item, Page *page)
{
    CellPlace place = place_of(item);
    g_autoptr(GPtrArray) results = cell_lookup_results(app->lookup, &place);
    g_autoptr(GString) outcomes = g_string_new(NULL);
    guint32 failure = 0;
    for (guint i = results->len - MIN(results->len, STRIP_LENGTH); i < results->len; i++) {
        const Row *row = results->pdata[i];
        if (outcomes->len)
            g_string_append_c(outcomes, ' ');
        g_string_append(outcomes, outcome_names[row->outcome]);
        if (outcome_is_failing(row->outcome))
            failure = row->failure;
    }
    page_field(page, "results", text_or(outcomes->str, "none"));
    g_auto(Failure) texts = {0};
    if (failure && failure_load(&app->project->failures, failure, &texts, NULL)) {
        page_field(page, "failure", cell_lookup_headline(app->lookup, failure));
        page_quote(page, texts.text, MOST_TEXT_LINES);
    }
}

void describe_cell(App *app, const Item *item, Page *page)
{
    CellPlace place = place_of(item);
    Subject subject = cell_lookup_subject(app->lookup, &place);
    g_autoptr(Facets) facets = subject_flatten(&subject);
    g_autofree char *described = facets_describe(facets);
    page_say(page, STYLE_BOLD, subject.test->id);
    page_field(page, "facets", text_or(described, NULL));
    if (!g_str_equal(item->config, DEFAULT_CONFIG))
        page_field(page, "config", item->config);
    if (item->assessment)
        page_field(page, "entry", item->assessment->entry->id);
    describe_results(app, item, page);
}

void explain_no_history(Page *page)
{
    page_say(page, STYLE_BOLD, "The history has no runs.");
    page_line(page, 0);
    page_say(page, STYLE_PLAIN, "Store your tests' results, such as JUnit XML, and they appear here:");
    page_say(page, STYLE_COMMAND, "  unskip ingest results.xml");
}
