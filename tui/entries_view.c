#include "tui/entries_view.h"

#include "ops/query/status.h"
#include "report/phrases.h"
#include "tui/cells_view.h"
#include "tui/details.h"

static void load_entries(App *app, View *view)
{
    g_autoptr(GPtrArray) ranked = status_ranked(app->judgement);
    for (guint i = 0; i < ranked->len; i++) {
        const Assessment *assessment = ranked->pdata[i];
        if (!i || ((Assessment *)ranked->pdata[i - 1])->verdict != assessment->verdict)
            view_add(view, (Item){.key = g_strconcat("\n", verdict_names[assessment->verdict], NULL),
                                  .is_heading = true,
                                  .kind = (int)assessment->verdict});
        add_entry_item(view, assessment);
    }
    page_say(view->notice, STYLE_BOLD, "The registry has no entries.");
    page_line(view->notice, 0);
    page_say(
        view->notice, STYLE_PLAIN,
        "Press 2 to add entries for the newest run's failures, or e to write one or include your skip list.");
    page_line(view->notice, 0);
    if (!history_run_count(app->project->history))
        explain_no_history(view->notice);
}

static void draw_item(App *app G_GNUC_UNUSED, View *view G_GNUC_UNUSED, const Item *item, Pen *pen)
{
    if (!item->is_heading) {
        draw_entry(item->assessment, pen);
        return;
    }
    pen_put(pen, verdict_style((Verdict)item->kind), verdict_names[item->kind]);
    pen_format(pen, STYLE_DIM, ": %s", verdict_gloss((Verdict)item->kind));
}

static const char *advise(Verdict verdict)
{
    if (verdict_is_stale(verdict))
        return "These can go: d shows the patch for this group, and p the one for every stale entry. "
               "t and T try those patches, and write what holds.";
    if (verdict == VERDICT_PASSING || verdict == VERDICT_PARTIAL)
        return "Press n to free the tests that are proven, or v to re-run the others.";
    if (verdict == VERDICT_NEEDED)
        return "Press v to try them again, or m to turn skips that fail cleanly into xfails.";
    return verdict < VERDICT_BY_DESIGN ? "Press v to run their tests with the masks lifted."
                                       : "There is nothing to do about these.";
}

static void describe(App *app, View *view G_GNUC_UNUSED, const Item *item, Page *page)
{
    if (!history_run_count(app->project->history)) {
        explain_no_history(page);
        page_line(page, 0);
    }
    if (!item->is_heading) {
        describe_entry(app, item->assessment, page);
        return;
    }
    page_say(page, STYLE_PLAIN, advise((Verdict)item->kind));
    page_line(page, 0);
    page_say(page, STYLE_DIM, "Each row counts its tests: ✓ passing, ✗ failing, ? without evidence.");
}

static void open_item(App *app, View *view G_GNUC_UNUSED, const Item *item)
{
    cells_view_open(app, item->assessment);
}

const ViewOps view_of_entries = {
    .load = load_entries,
    .draw_item = draw_item,
    .describe = describe,
    .open = open_item,
    .hints = (const Action[]){ACTION_PRUNE, ACTION_REMOVE, ACTION_NARROW, ACTION_VERIFY, ACTION_FILTER,
                              ACTION_OPEN, ACTION_TRY, ACTION_PANE, ACTION_MARK, ACTION_DEMOTE,
                              ACTION_ENVIRONMENTS, ACTION_EDIT, ACTION_UNDO, ACTION_QUIT, ACTION_NONE},
};
