#include "tui/editing.h"

#include "base/text.h"
#include "ops/edit/accept.h"
#include "ops/edit/add.h"
#include "ops/edit/prune.h"
#include "report/phrases.h"
#include "report/text/proposal_report.h"

/* An empty file that comes or goes has no other line with its name. */
static bool heads_whole_file(char **line)
{
    return line[1] && (g_str_has_prefix(line[1], "new file ") || g_str_has_prefix(line[1], "deleted file "));
}

static void show_patch(App *app, const char *title, Page *page, const char *patch, GArray *rewrites)
{
    g_auto(GStrv) lines = text_lines(patch);
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "index ") ||
            (g_str_has_prefix(*line, "diff --git ") && !heads_whole_file(line)))
            continue;
        page_line(page, **line == ' ' ? PAGE_NO_WRAP : 2);
        page_put(page, patch_line_style(*line), "%s", *line);
    }
    app_show(app, title, page);
    app->overlay.rewrites = g_array_ref(rewrites);
}

bool editing_has_changes(App *app, const Proposal *proposal, const GError *fault, const char *if_none)
{
    if (proposal && proposal->made)
        return true;
    const char *why = if_none;
    if (fault)
        why = fault->message;
    else if (proposal && proposal->edits->len)
        why = ((Edit *)proposal->edits->pdata[0])->refusal;
    app_say(app, STYLE_WARN, "Nothing to change: %s.", why);
    return false;
}

/* The project's notes from `first_note` on are about the proposal. */
static void show_proposal(App *app, const Proposal *proposal, guint first_note)
{
    Page *page = page_new();
    for (guint i = 0; i < proposal->edits->len; i++) {
        const Edit *edit = proposal->edits->pdata[i];
        if (!edit->refusal)
            continue;
        page_line(page, 2);
        const char *fate = edit->kind == EDIT_ADD ? "gets no entry" : "is left as it is";
        page_put(page, STYLE_WARN, "%s %s: %s", edit->entry->id, fate, edit->refusal);
    }
    for (guint i = first_note; i < app->project->notes->len; i++) {
        page_line(page, 2);
        page_put(page, STYLE_WARN, "%s", (char *)app->project->notes->pdata[i]);
    }
    g_autofree char *summary = proposal_summary(proposal, SUMMARY_PLANNED);
    g_autofree char *title = g_strdup_printf("Press y to %s", summary);
    show_patch(app, title, page, proposal->patch, proposal->rewrites);
    app->overlay.done = proposal_summary(proposal, SUMMARY_DONE);
}

bool editing_is_up_to_date(App *app)
{
    bool reloaded = app_refresh(app);
    if (reloaded && !app->message)
        app_say(app, STYLE_WARN, "The history changed and was reloaded; try again.");
    return !reloaded;
}

Proposal *editing_propose(App *app, const Pruning *pruning, GError **error)
{
    PruneOptions options = {
        .choice.ids = (const char *const *)pruning->ids,
        .narrow = pruning->action == ACTION_NARROW,
        .demote = pruning->action == ACTION_DEMOTE,
        .spares_stale = pruning->action == ACTION_NARROW || pruning->action == ACTION_DEMOTE,
        .lists_obstacles = true,
    };
    return prune_propose(app->project, app->judgement, &options, error);
}

void editing_prune(App *app, Action action)
{
    if (!editing_is_up_to_date(app))
        return;
    g_autoptr(GPtrArray) ids = action == ACTION_PRUNE ? NULL : app_selected_entry_ids(app);
    if (ids && !ids->len)
        return;
    Pruning pruning = {.action = action, .ids = ids ? (char **)ids->pdata : NULL};
    g_autoptr(GError) fault = NULL;
    guint first_note = app->project->notes->len;
    g_autoptr(Proposal) proposal = editing_propose(app, &pruning, &fault);
    if (!editing_has_changes(app, proposal, fault, NO_STALE_ENTRY))
        return;
    show_proposal(app, proposal, first_note);
    app->overlay.pruning = (Pruning){.action = action, .ids = g_strdupv(pruning.ids)};
}

void editing_accept(App *app)
{
    if (!editing_is_up_to_date(app))
        return;
    g_autoptr(GError) fault = NULL;
    g_autoptr(Check) check = app_check(app, &fault);
    guint first_note = app->project->notes->len;
    g_autoptr(Proposal) proposal = check ? accept_propose(app->project, check, &fault) : NULL;
    if (editing_has_changes(app, proposal, fault,
                            "no test under an entry passed unexpectedly in the newest run"))
        show_proposal(app, proposal, first_note);
}

void editing_add(App *app, const char *const *causes, const char *reason)
{
    g_autoptr(GError) fault = NULL;
    g_autoptr(Check) check = app_check(app, &fault);
    AddOptions options = {.reason = reason, .whole_causes = causes};
    guint first_note = app->project->notes->len;
    g_autoptr(Proposal) proposal = check ? add_propose(app->project, check, &options, &fault) : NULL;
    if (editing_has_changes(app, proposal, fault, "the newest run has no such failure"))
        show_proposal(app, proposal, first_note);
}

void editing_undo(App *app)
{
    if (!app->undo->len) {
        app_say(app, STYLE_WARN, "There is no edit to undo.");
        return;
    }
    GArray *rewrites = app->undo->pdata[app->undo->len - 1];
    g_autoptr(GError) fault = NULL;
    const bool undo = true;
    g_autofree char *patch = NULL;
    if (rewrites_are_current(rewrites, undo, &fault))
        patch = rewrites_patch(app->project, rewrites, undo, &fault);
    if (!patch) {
        app_say(app, STYLE_WARN, "The edit cannot be undone: %s.", fault->message);
        return;
    }
    show_patch(app, "Press y to undo the last edit", page_new(), patch, rewrites);
    app->overlay.undoes = true;
}

void editing_remember(App *app, GArray *rewrites, const char *done)
{
    g_ptr_array_add(app->undo, g_array_ref(rewrites));
    app_say(app, STYLE_GOOD, "%c%s; u undoes it.", g_ascii_toupper(*done), done + 1);
}

void editing_write(App *app)
{
    Overlay *overlay = &app->overlay;
    g_autoptr(GError) fault = NULL;
    if (!editing_is_up_to_date(app))
        return;
    if (!rewrites_apply(overlay->rewrites, overlay->undoes, &fault)) {
        app_say(app, STYLE_BAD, "%s", fault->message);
    } else if (overlay->undoes) {
        g_ptr_array_remove_index(app->undo, app->undo->len - 1);
        app_say(app, STYLE_GOOD, "The edit is undone.");
    } else {
        editing_remember(app, overlay->rewrites, overlay->done);
    }
    g_hash_table_remove_all(app_view(app)->marks);
    app_close_overlay(app);
    app_reload(app);
}
