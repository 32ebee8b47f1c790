#include "report/phrases.h"

#include "base/clock.h"
#include "base/text.h"

static const struct {
    Style style;
    const char *gloss;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_REMOVABLE] = {.style = STYLE_GOOD, .gloss = "every test is proven to pass"},
    [VERDICT_DEAD] = {.style = STYLE_GOOD, .gloss = "the tests no longer exist"},
    [VERDICT_OBSOLETE] = {.style = STYLE_GOOD, .gloss = "only for versions that are no longer supported"},
    [VERDICT_PASSING] = {.style = STYLE_WARN, .gloss = "no test fails, but some lack proof"},
    [VERDICT_PARTIAL] = {.style = STYLE_WARN, .gloss = "some tests pass and some fail"},
    [VERDICT_FLAKY] = {.style = STYLE_WARN, .gloss = "a test passes and fails by turns"},
    [VERDICT_UNTESTED] = {.style = STYLE_PLAIN, .gloss = "no evidence either way"},
    [VERDICT_NEEDED] = {.style = STYLE_PLAIN, .gloss = "the tests still fail"},
    [VERDICT_BY_DESIGN] = {.style = STYLE_DIM, .gloss = "meant to stay"},
    [VERDICT_INACTIVE] = {.style = STYLE_DIM, .gloss = "for a config or condition that no run had"},
};

Style verdict_style(Verdict verdict)
{
    return verdicts[verdict].style;
}

const char *verdict_gloss(Verdict verdict)
{
    return verdicts[verdict].gloss;
}

Style outcome_style(Outcome outcome)
{
    if (outcome_is_passing(outcome))
        return STYLE_GOOD;
    return outcome_is_failing(outcome) ? STYLE_BAD : STYLE_DIM;
}

Style patch_line_style(const char *line)
{
    if (text_starts_with_any(line, (const char *const[]){"diff ", "--- ", "+++ ", NULL}))
        return STYLE_BOLD;
    switch (*line) {
    case '+': return STYLE_GOOD;
    case '-': return STYLE_BAD;
    case '@': return STYLE_COMMAND;
    default: return STYLE_PLAIN;
    }
}

void phrase_print_cause(const Cause *cause)
{
    term_put(STYLE_BOLD, "  %u × ", cause->members->len);
    term_line(STYLE_PLAIN, "%s", cause->members->len == 1 ? cause->example : cause->text);
}

char *phrase_place(const Entry *entry)
{
    return g_strdup_printf("%s:%u", entry->source.file, entry->source.line);
}

char *phrase_age(const Blame *age)
{
    if (age->why_unknown)
        return g_strconcat("unknown: ", age->why_unknown, NULL);
    gint64 elapsed = MAX(g_get_real_time() - age->at, 0);
    g_autofree char *day = clock_format_day(age->at);
    g_autofree char *days = phrase_count((size_t)(elapsed / G_TIME_SPAN_DAY), "day", "days");
    if (!age->commit)
        return g_strdup_printf("%s, %s ago", day, days);
    return g_strdup_printf("%s, %s ago, in commit %.10s", day, days, age->commit);
}

char *phrase_with_reason(const char *text, const Entry *entry)
{
    const size_t longest = 200;
    if (!entry)
        return g_strdup(text);
    g_autofree char *reason = text_summary(entry->notes.reason, longest);
    return g_strdup_printf("%s (%s: %s)", text, expect_names[entry->expect], reason);
}

char *phrase_count(size_t count, const char *one, const char *many)
{
    return g_strdup_printf("%zu %s", count, text_plural(count, one, many));
}

char *phrase_outcome_counts(const guint counts[OUTCOME_COUNT])
{
    static const Outcome order[] = {OUTCOME_PASS, OUTCOME_FAIL,  OUTCOME_ERROR,
                                    OUTCOME_SKIP, OUTCOME_XFAIL, OUTCOME_XPASS};
    guint sum = 0;
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        sum += counts[outcome];
    g_autofree char *total = phrase_count(sum, "test", "tests");
    GString *text = g_string_new(total);
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        if (counts[order[i]])
            g_string_append_printf(text, "%s %u %s", text->len > strlen(total) ? "," : ":", counts[order[i]],
                                   outcome_names[order[i]]);
    return g_string_free(text, FALSE);
}

char *phrase_run_counts(const Run *run)
{
    guint counts[OUTCOME_COUNT];
    run_count(run, counts);
    return phrase_outcome_counts(counts);
}

char *phrase_run_traits(const Run *run)
{
    g_autofree char *tags = facets_describe(run->tags);
    g_autofree char *commit = NULL;
    if (run->commit)
        commit = g_strdup_printf("%s%s%.8s", text_or(run->branch, ""), run->branch ? "@" : "", run->commit);
    g_autofree char *shard = NULL;
    if (run_missing_shard(run))
        shard = g_strdup_printf("lacks shard %u/%u", run_missing_shard(run), run->shard_count);
    const char *traits[] = {
        run->kind == RUN_RESULTS ? NULL : run_kind_names[run->kind],
        run_is_complete(run) ? "complete" : NULL,
        shard,
        run->lifted ? "lifted" : NULL,
        run->trimmed ? "trimmed" : NULL,
        commit,
        run->dirty ? "uncommitted changes" : NULL,
        run->foreign ? "not in HEAD" : NULL,
        tags,
    };
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(traits); i++)
        if (!text_is_empty(traits[i]))
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", traits[i]);
    return g_string_free(text, FALSE);
}

char *phrase_changes(const Diff *diff)
{
    GString *text = g_string_new(NULL);
    for (Change change = 0; change < CHANGE_COUNT; change++)
        if (change <= CHANGE_REMOVED || diff->tests[change]->len)
            g_string_append_printf(text, "%s%u %s", change ? ", " : "", diff->tests[change]->len,
                                   change_names[change]);
    return g_string_free(text, FALSE);
}

static char *phrase_gap(const Cell *cell)
{
    static const char *const gaps[] = {
        [GAP_NEVER_RAN] = "never ran",
        [GAP_SKIPPED] = "never ran: it was skipped",
        [GAP_MASKED_SINCE] = "passed only before it was skipped",
        [GAP_BEFORE_ADDED] = "passed only before the entry was added",
        [GAP_UNKNOWN] = "is unknown: the condition cannot be decided",
        [GAP_NEEDS_LIFTED] = "needs a lifted run, in which no part of the test is skipped",
        [GAP_NEEDS_STRICT] = "needs a strict run, with no check relaxed",
        [GAP_STRICT_FAILURE] = "failed only under a strict check",
        [GAP_DOUBTFUL] = "passed only after a retry",
        [GAP_SAMPLES_CUT_SHORT] = "failed outside its samples",
    };
    if (cell->gap == GAP_UNKNOWN && cell->missing_key)
        return g_strdup_printf("is unknown: the facet '%s' is missing", cell->missing_key);
    return g_strdup(gaps[cell->gap]);
}

char *phrase_cell(const Assessment *assessment, const Cell *cell)
{
    if (cell->state == CELL_UNTESTED)
        return phrase_gap(cell);
    if (cell->unstable)
        return g_strdup(strchr(cell->recent, 'M') ? "both passed and failed in one run"
                                                  : "failed, passed and failed again");
    if (cell->state == CELL_FAILING)
        return g_strdup("fails");
    if (cell->streak < assessment->needed_streak)
        return g_strdup_printf("passed %u of the %u runs in a row that prove it", cell->streak,
                               assessment->needed_streak);
    return g_strdup_printf("passed %u %s", cell->streak, text_plural(cell->streak, "run", "runs in a row"));
}

char *phrase_cell_name(const History *history, const Judgement *judgement, const Cell *cell)
{
    const char *name = history_test(history, cell->test)->name;
    bool plain = judgement->configs->len == 1 && judgement->configs->pdata[0] == cell->config;
    return plain ? g_strdup(name) : g_strdup_printf("%s on %s", name, cell->config);
}

const Cell *phrase_obstacle(const Assessment *assessment)
{
    const Cell *found = NULL;
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        if (cell->unstable && cell->state != CELL_UNTESTED)
            return cell;
        if (cell->state != CELL_FAILING && !assessment_proves(assessment, cell) &&
            (!found || (found->state == CELL_PASSING && cell->state == CELL_UNTESTED)))
            found = cell;
    }
    return found;
}

char *phrase_argument(const History *history, const Judgement *judgement, const Assessment *assessment)
{
    if (assessment->why)
        return g_strdup(assessment->why);
    GString *text = g_string_new(assessment->verdict == VERDICT_BY_DESIGN ? "it is meant to stay; " : "");
    g_autofree char *cells = phrase_count(assessment->cells->len, "cell", "cells");
    guint shortest = G_MAXUINT;
    for (guint i = 0; i < assessment->cells->len; i++)
        if (assessment_cell(assessment, i)->state == CELL_PASSING)
            shortest = MIN(shortest, assessment_cell(assessment, i)->streak);
    if (assessment->passing)
        g_string_append_printf(text, "passes on %u of %s, %u %s", assessment->passing, cells, shortest,
                               text_plural(shortest, "run", "runs in a row"));
    if (assessment->failing)
        g_string_append_printf(text, "%sfails on %u of %s", assessment->passing ? "; " : "",
                               assessment->failing, cells);
    if (!assessment->passing && !assessment->failing)
        g_string_append_printf(text, "no evidence on its %s", cells);
    const Cell *cell = phrase_obstacle(assessment);
    if (cell && assessment->verdict != VERDICT_NEEDED) {
        g_autofree char *name = phrase_cell_name(history, judgement, cell);
        g_autofree char *state = phrase_cell(assessment, cell);
        g_string_append_printf(text, "; %s %s", name, state);
        if (cell->state == CELL_UNTESTED && assessment->untested > 1)
            g_string_append_printf(text, ", and %u more %s no evidence", assessment->untested - 1,
                                   text_plural(assessment->untested - 1, "has", "have"));
    }
    if (assessment->on_dirty_tree)
        g_string_append(text, "; some of these runs were on uncommitted changes");
    return g_string_free(text, FALSE);
}
