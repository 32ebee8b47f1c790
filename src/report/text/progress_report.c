#include "report/text/progress_report.h"

#include "report/term.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, LINE_EVERY_SECONDS = 30, SECONDS_BEFORE_ESTIMATE = 1 };

static const char *const stage_titles[] = {
    [STAGE_WAITING] = "Waiting for another unskip that runs tests in this checkout",
    [STAGE_BUILDING] = "Building",
    [STAGE_LISTING] = "Listing the tests",
    [STAGE_LIFTED] = "Round",
    [STAGE_STRICT] = "Round",
    [STAGE_TRYING] = "Trying the patch",
    [STAGE_BASELINE] = "Running without the patch",
    [STAGE_HALVING] = "Looking for the edit to blame",
};

char *progress_bar(guint done, guint total, guint width)
{
    GString *bar = g_string_new(NULL);
    for (guint i = 0; i < width; i++)
        g_string_append(bar, (guint64)i * total < (guint64)done * width ? "█" : "░");
    return g_string_free(bar, FALSE);
}

char *progress_title(const TestProgress *progress)
{
    if (progress->stage == STAGE_LIFTED || progress->stage == STAGE_STRICT)
        return g_strdup_printf("%s %u", stage_titles[progress->stage], progress->round);
    return g_strdup(stage_titles[progress->stage]);
}

char *progress_describe_time(double seconds)
{
    guint minutes = (guint)((seconds + 30) / 60);
    if (seconds < 90)
        return g_strdup_printf("%u s", (guint)MAX(seconds + 0.5, 1));
    if (minutes < 90)
        return g_strdup_printf("%u min", minutes);
    return g_strdup_printf("%u h %u min", minutes / 60, minutes % 60);
}

static bool is_same_step(const TestProgress *a, const TestProgress *b)
{
    return a->stage == b->stage && a->round == b->round && a->total == b->total;
}

/* Goes by the pace since the first test ended, so that the runner's start does not count. */
static char *estimate_rest(const TestProgress *progress)
{
    static TestProgress first;
    static gint64 first_at;
    gint64 now = g_get_monotonic_time();
    if (!is_same_step(&first, progress) || !first.done || progress->done < first.done) {
        first = *progress;
        first_at = now;
    }
    double seconds = (double)(now - first_at) / G_USEC_PER_SEC;
    if (progress->done == first.done || seconds < SECONDS_BEFORE_ESTIMATE)
        return g_strdup("");
    double left = seconds / (progress->done - first.done) * (progress->total - progress->done);
    g_autofree char *time = progress_describe_time(left);
    return g_strdup_printf(", about %s left", time);
}

static bool is_line_due(void)
{
    static gint64 due;
    gint64 now = g_get_monotonic_time();
    bool is_due = due && now >= due;
    if (is_due || !due)
        due = now + LINE_EVERY_SECONDS * G_TIME_SPAN_SECOND;
    return is_due;
}

void progress_show(const TestProgress *progress)
{
    g_autofree char *title = progress_title(progress);
    g_autofree char *rest = estimate_rest(progress);
    g_autofree char *bar = progress_bar(progress->done, progress->total, BAR_WIDTH);
    bool is_terminal = isatty(STDERR_FILENO);
    if (progress->stage == STAGE_WAITING)
        term_message("%c%s", g_ascii_tolower(*title), title + 1);
    else if (is_terminal && !progress->total)
        term_progress("%s", title);
    else if (is_terminal)
        term_progress("%s  %s  %u of %u tests%s", title, bar, progress->done, progress->total, rest);
    else if (progress->total && is_line_due())
        term_message("%c%s: %u of %u tests%s", g_ascii_tolower(*title), title + 1, progress->done,
                     progress->total, rest);
}

void progress_log(const TestProgress *progress)
{
    static TestProgress last;
    static bool has_last;
    if (has_last && is_same_step(&last, progress) && last.done == progress->done)
        return;
    last = *progress;
    has_last = true;
    g_autofree char *title = progress_title(progress);
    *title = g_ascii_tolower(*title);
    if (progress->total)
        term_message("%s: %u of %u tests", title, progress->done, progress->total);
    else
        term_message("%s", title);
}

static guint parse_number(const GMatchInfo *match, int group)
{
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits ? (guint)g_ascii_strtoull(digits, NULL, 10) : 0;
}

bool progress_parse(const char *line, TestProgress *progress)
{
    g_autoptr(GRegex) regex = g_regex_new(
        "\\Aunskip: ([a-z ]*[a-z])(?: (\\d+))?(?:: (\\d+) of (\\d+) tests)?$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, line, 0, &match))
        return false;
    g_autofree char *title = g_match_info_fetch(match, 1);
    for (size_t stage = 0; stage < G_N_ELEMENTS(stage_titles); stage++) {
        if (g_ascii_strcasecmp(title, stage_titles[stage]) != 0)
            continue;
        *progress = (TestProgress){
            .stage = (TestStage)stage,
            .round = parse_number(match, 2),
            .done = parse_number(match, 3),
            .total = parse_number(match, 4),
        };
        return true;
    }
    return false;
}
