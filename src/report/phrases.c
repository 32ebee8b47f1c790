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
    guint tests = run_count(run, counts);
    if (run->unpulled && run->unpulled->lacks_outcomes)
        return phrase_count(tests, "test", "tests");
    return phrase_outcome_counts(counts);
}

char *phrase_run_traits(const Run *run)
{
    static const char *const credit_words[CREDIT_COUNT] = {
        [CREDIT_OTHER_BRANCH] = "not in HEAD",
        [CREDIT_UNPLACED] = "not known to be in HEAD",
        [CREDIT_CHANGES_GONE] = "not known to be here now",
        [CREDIT_GIT_UNREADABLE] = "git cannot be read",
    };
    g_autofree char *tags = facets_describe(run->tags);
    g_autofree char *commit = NULL;
    if (run->code.commit)
        commit = g_strdup_printf("%s%s%.8s", text_or(run->code.branch, ""), run->code.branch ? "@" : "",
                                 run->code.commit);
    g_autofree char *shard = NULL;
    if (run_missing_shard(run))
        shard = g_strdup_printf("lacks shard %u/%u", run_missing_shard(run), run->extent.shard_count);
    const char *traits[] = {
        run->kind == RUN_RESULTS ? NULL : run_kind_names[run->kind],
        run_is_complete(run) ? "complete" : NULL,
        shard,
        run->lifted ? "lifted" : NULL,
        run->extent.trimmed ? "trimmed" : NULL,
        run->unpulled ? "partly pulled" : NULL,
        commit,
        run->code.dirty ? "uncommitted changes" : NULL,
        credit_words[run->standing.credit],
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
