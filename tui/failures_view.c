#include "tui/failures_view.h"

#include "report/phrases.h"
#include "tui/details.h"
#include "tui/editing.h"

typedef struct {
    Check *check;
    guint next_finding; /* that may be a changed failure, which joins the check's causes */
    GError *fault;
} Failures;

static void add_finding(App *app, View *view, const Finding *finding, const Cause *cause)
{
    const Assessment *assessment =
        finding->entry ? judgement_at(app->judgement, finding->entry->index) : NULL;
    add_cell_item(app, view,
                  (Item){.data = cause,
                         .assessment = assessment,
                         .test = finding->result->test,
                         .config = ((Failures *)view->state)->check->run->config},
                  cause ? cause->text : NULL);
}

static void add_items(App *app, View *view, const Failures *failures)
{
    const Check *check = failures->check;
    for (guint i = 0; i < check->causes->groups->len; i++) {
        const Cause *cause = check->causes->groups->pdata[i];
        view_add(view, (Item){.key = g_strdup(cause->text), .is_heading = true, .data = cause});
        for (guint j = 0; j < cause->members->len; j++)
            add_finding(app, view, cause->members->pdata[j], cause);
        /* Folding keeps every cause on the first screen. */
        if (!view->cursor_key && check->causes->groups->len > 1)
            g_hash_table_add(view->folded, g_strdup(cause->text));
    }
    if (check->counts[FINDING_UNEXPECTED_PASS])
        view_add(view, (Item){.key = g_strdup("\npasses"), .is_heading = true});
    for (guint i = 0; i < check->findings->len; i++)
        if (check_finding(check, i)->kind == FINDING_UNEXPECTED_PASS)
            add_finding(app, view, check_finding(check, i), NULL);
}

static bool add_next_changed_failure(App *app, Failures *failures)
{
    Check *check = failures->check;
    if (failures->next_finding == check->findings->len)
        return false;
    const Finding *finding = check_finding(check, failures->next_finding);
    failures->next_finding++;
    return finding->kind != FINDING_CHANGED_FAILURE ||
           causes_add(check->causes, &app->project->failures, finding->row->failure, finding,
                      &failures->fault);
}

static bool prepare(App *app, View *view)
{
    if (!view->state)
        view->state = g_new0(Failures, 1);
    Failures *failures = view->state;
    if (!failures->check) {
        const Run *run = check_newest_run(app->project, app->options->run, &failures->fault);
        failures->check = run ? check_start(app->project, run, &failures->fault) : NULL;
        return failures->check != NULL;
    }
    if (!check_is_done(failures->check))
        return check_step(app->project, failures->check, &failures->fault);
    return add_next_changed_failure(app, failures);
}

static void load(App *app, View *view)
{
    const Failures *failures = view->state;
    if (!history_run_count(app->project->history))
        explain_no_history(view->notice);
    else if (failures->fault)
        page_say(view->notice, STYLE_BAD, failures->fault->message);
    if (failures->fault)
        return;
    const Check *check = failures->check;
    causes_sort(check->causes);
    g_autofree char *label = run_label(check->run);
    g_autofree char *counts = phrase_run_counts(check->run);
    bool is_broken = check->counts[FINDING_BROKEN_RUN];
    page_line(view->notice, 0);
    if (is_broken)
        page_put(view->notice, STYLE_BAD, "The newest run is broken: %s", check_finding(check, 0)->note);
    else
        page_put(view->notice, STYLE_GOOD, "No test did anything unexpected.");
    page_field(view->notice, label, counts);
    add_items(app, view, failures);
}

static void unload(View *view)
{
    Failures *failures = view->state;
    g_clear_error(&failures->fault);
    g_clear_pointer(&failures->check, check_free);
    g_free(failures);
}

static void draw_header(App *app G_GNUC_UNUSED, View *view, Pen *pen)
{
    const Check *check = ((Failures *)view->state)->check;
    g_autofree char *label = run_label(check->run);
    g_autofree char *counts = phrase_run_counts(check->run);
    if (check->counts[FINDING_BROKEN_RUN])
        pen_format(pen, STYLE_BAD, " %s is broken: %s", label, check_finding(check, 0)->note);
    else
        pen_format(pen, STYLE_DIM, " Unexpected in %s (%s)", label, counts);
}

static void draw_item(App *app, View *view G_GNUC_UNUSED, const Item *item, Pen *pen)
{
    const Cause *cause = item->data;
    if (!item->is_heading)
        draw_cell(app, item, pen);
    else if (cause)
        pen_format(pen, STYLE_BAD, "× %s", cause->members->len == 1 ? cause->example : cause->text);
    else
        pen_put(pen, STYLE_WARN, "passed unexpectedly");
}

static void describe(App *app, View *view G_GNUC_UNUSED, const Item *item, Page *page)
{
    const Cause *cause = item->data;
    if (!item->is_heading) {
        describe_cell(app, item, page);
        return;
    }
    page_say(page, STYLE_PLAIN,
             cause ? "Press a to add an entry for this cause, or Enter to list its tests."
                   : "Press A to stop expecting these to fail.");
    page_line(page, 0);
    describe_cell(app, item + 1, page);
}

/* Ends with NULL. */
static GPtrArray *selected_causes(App *app, guint *failures)
{
    g_autoptr(GPtrArray) items = view_selection(app_view(app));
    GPtrArray *texts = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; i < items->len; i++) {
        const Cause *cause = ((Item *)items->pdata[i])->data;
        if (cause && !g_ptr_array_find(texts, cause->text, NULL)) {
            g_ptr_array_add(texts, cause->text);
            *failures += cause->members->len;
        }
    }
    return texts;
}

static void add_with_reason(App *app, const char *reason)
{
    g_autoptr(GPtrArray) causes = selected_causes(app, &(guint){0});
    if (reason[strspn(reason, " ")])
        editing_add(app, (const char *const *)causes->pdata, reason);
    else
        app_say(app, STYLE_WARN, "An entry needs a reason.");
}

static bool act(App *app, View *view G_GNUC_UNUSED, Action action)
{
    if (action != ACTION_ADD)
        return false;
    guint count = 0;
    g_autoptr(GPtrArray) causes = selected_causes(app, &count);
    g_autofree char *failures = phrase_count(count, "failure", "failures");
    if (causes->len)
        app_ask(app,
                (Prompt){.label = g_strdup_printf("Reason for %s: ", failures), .entered = add_with_reason},
                NULL);
    else
        app_say(app, STYLE_WARN, "No failure is selected.");
    return true;
}

const ViewOps view_of_failures = {
    .prepare = prepare,
    .load = load,
    .unload = unload,
    .draw_item = draw_item,
    .draw_header = draw_header,
    .describe = describe,
    .act = act,
    .hints = (const Action[]){ACTION_ADD, ACTION_ACCEPT, ACTION_OPEN, ACTION_PANE, ACTION_FILTER, ACTION_MARK,
                              ACTION_UNDO, ACTION_QUIT, ACTION_NONE},
};
