#include "tui/environments_page.h"

#include "base/clock.h"
#include "base/text.h"
#include "ops/query/status.h"
#include "ops/query/status_notes.h"
#include "report/advice.h"
#include "report/evidence_phrases.h"
#include "report/phrases.h"

enum { MOST_HOLDUPS = 6, MOST_PROVEN_CHARACTERS = 300 };

static void list_environment(const Environment *environment, const HeldEntries *held, Page *page)
{
    g_autofree char *runs = phrase_count(environment->runs->len, "run", "runs");
    page_line(page, 2);
    page_put(page, STYLE_BOLD, "%s", environment->name);
    page_put(page, STYLE_DIM, "  %s, %s", environment_state_names[environment->state], runs);
    if (environment->runs->len) {
        g_autofree char *day = clock_format_day(environment->heard_at);
        page_put(page, STYLE_DIM, ", the newest on %s", day);
    }
    if (!held->environment)
        return;
    g_autofree char *entries = phrase_held_entries(held);
    page_line(page, 2);
    page_put(page, STYLE_WARN, "  %s", entries);
}

Page *environments_page(const App *app)
{
    Page *page = page_new();
    if (!history_run_count(app->project->history)) {
        page_say(page, STYLE_PLAIN, "Environments come from the runs' tags, and the history has no runs.");
        return page;
    }
    const GPtrArray *all = environments_all(app->judgement->index->environments);
    g_autoptr(GPtrArray) assessments = status_ranked(app->judgement);
    g_autoptr(GArray) held = holdups_count_entries(app->judgement, assessments);
    for (guint i = 0; i < all->len; i++)
        if (environment_is_judged(all->pdata[i]))
            list_environment(all->pdata[i], &g_array_index(held, HeldEntries, i), page);
    page_line(page, 0);
    g_autoptr(GPtrArray) ended = status_describe_ended(app->judgement);
    for (guint i = 0; i < ended->len; i++)
        page_say(page, STYLE_PLAIN, ended->pdata[i]);
    page_say(page, STYLE_DIM,
             "The counts leave out entries that pass nowhere. The filter held=VALUE, with a config or a "
             "tag's value, shows all that fail or lack proof there.");
    return page;
}

/* The environments in which it has cells, and which do not hold it back. */
static char *name_proven(const App *app, const Assessment *assessment, const GArray *holdups)
{
    const GPtrArray *all = environments_all(app->judgement->index->environments);
    g_autofree bool *is_proven = g_new0(bool, all->len);
    for (guint i = 0; i < assessment->cells->len; i++)
        is_proven[assessment_cell(assessment, i)->environment->index] = true;
    for (guint i = 0; i < holdups->len; i++)
        is_proven[g_array_index(holdups, Holdup, i).environment->index] = false;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < all->len; i++)
        if (is_proven[i])
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   ((Environment *)all->pdata[i])->name);
    return names->len ? text_summary(names->str, MOST_PROVEN_CHARACTERS) : NULL;
}

static guint count_judged(const App *app)
{
    guint count = 0;
    for (guint i = 0; i < app->judgement->configs->len; i++)
        count += environments_in(app->judgement->index->environments, app->judgement->configs->pdata[i])->len;
    return count;
}

void environments_describe_entry(const App *app, const Assessment *assessment, Page *page)
{
    g_autoptr(GArray) holdups = holdups_of(assessment);
    if (!holdups->len || count_judged(app) < 2)
        return;
    for (guint i = 0; i < MIN(holdups->len, MOST_HOLDUPS); i++) {
        const Holdup *holdup = &g_array_index(holdups, Holdup, i);
        g_autofree char *why = phrase_holdup(holdup);
        g_autofree char *text = g_strdup_printf("%s: %s", holdup->environment->name, why);
        page_field(page, "held by", text);
    }
    if (holdups->len > MOST_HOLDUPS) {
        g_autofree char *rest =
            phrase_count(holdups->len - MOST_HOLDUPS, "more environment", "more environments");
        page_field(page, "held by", rest);
    }
    g_autofree char *proven = name_proven(app, assessment, holdups);
    page_field(page, "proven in", proven);
    const char *purpose;
    g_autofree char *command = advice_next_command(app->project, app->judgement, assessment, &purpose);
    page_field(page, "next", command);
}
