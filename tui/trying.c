#include "tui/trying.h"

#include "base/file.h"
#include "base/json.h"
#include "base/scratch.h"
#include "base/text.h"
#include "report/text/confirm_report.h"
#include "report/text/proposal_report.h"
#include "tui/background.h"
#include "tui/editing.h"

enum { ANSWER_DEPTH = 8 };

struct Trial {
    Pruning pruning;  /* just the edits that are tried */
    Sources *sources; /* the files as they were at the start */
    Page *left_out;
    Scratch *scratch;
    char *answer_path; /* the command's JSON */
};

void trial_free(Trial *trial)
{
    g_strfreev(trial->pruning.ids);
    sources_free(trial->sources);
    g_clear_pointer(&trial->left_out, page_free);
    scratch_free(trial->scratch);
    g_free(trial->answer_path);
    g_free(trial);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

static void add_left_out(Page *page, const char *id, const char *why)
{
    page_line(page, 2);
    page_put(page, STYLE_BOLD, "%s", id);
    page_put(page, STYLE_WARN, " is left out: %s", why);
}

static Json *read_answer(const Trial *trial)
{
    g_autofree char *text = file_read_text(trial->answer_path, NULL);
    return text ? json_parse(text, ANSWER_DEPTH) : NULL;
}

static void refuse_all_but(const Proposal *proposal, Json *held)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_length(held); i++)
        g_hash_table_add(ids, (char *)json_member_text(json_at(held, i), "id"));
    for (guint i = 0; i < proposal->edits->len; i++) {
        Edit *edit = proposal->edits->pdata[i];
        if (!g_hash_table_contains(ids, edit->entry->id))
            edit_refuse(edit, "it did not hold");
    }
}

/* Fails unless the edits that held give the same patch here, in files that are still the same. */
static Proposal *propose_again(App *app, const Trial *trial, Json *answer, GError **error)
{
    if (!app->project || sources_are_outdated(trial->sources)) {
        error_set(error, "a file changed while the patch was tried");
        return NULL;
    }
    g_autoptr(Proposal) proposal = editing_propose(app, &trial->pruning, error);
    if (!proposal)
        return NULL;
    refuse_all_but(proposal, json_member(answer, "edits"));
    if (!proposal_update(app->project, proposal, error))
        return NULL;
    if (!json_member_is(answer, "patch", proposal->patch)) {
        error_set(error, "the history now calls for another patch than the one that was tried");
        return NULL;
    }
    return g_steal_pointer(&proposal);
}

static void write_what_held(App *app, const Trial *trial, Json *answer)
{
    if (!json_length(json_member(answer, "edits"))) {
        app_say(app, STYLE_WARN, "Nothing is written: no edit held.");
        return;
    }
    g_autoptr(GError) fault = NULL;
    g_autoptr(Proposal) proposal = propose_again(app, trial, answer, &fault);
    const bool undo = false;
    if (!proposal || !rewrites_apply(proposal->rewrites, undo, &fault)) {
        app_say(app, STYLE_BAD, "Nothing is written: %s.", fault->message);
        return;
    }
    Confirmation confirmation = confirmation_from_json(answer);
    g_autofree char *summary = proposal_summary(proposal, SUMMARY_DONE);
    g_autofree char *tried = confirmation_describe(&confirmation);
    g_autofree char *done = g_strdup_printf("%s: %s", summary, tried);
    editing_remember(app, proposal->rewrites, done);
    app_close_overlay(app);
    app_reload(app);
}

static void show_left_out(App *app, Trial *trial, Json *answer)
{
    Json *left = json_member(answer, "left");
    for (size_t i = 0; i < json_length(left); i++) {
        Json *edit = json_at(left, i);
        add_left_out(trial->left_out, json_member_text(edit, "id"), json_member_text(edit, "why"));
    }
    const char *title = trial->left_out->lines->len ? "Left out of the patch" : "Notes on the patch";
    if (app->background.output->len)
        page_quote(trial->left_out, app->background.output->str, G_MAXUINT);
    if (trial->left_out->lines->len)
        app_show(app, title, g_steal_pointer(&trial->left_out));
}

static void finish(App *app)
{
    g_autoptr(Trial) trial = g_steal_pointer(&app->trial);
    if (app->background.is_stopping) {
        app_say(app, STYLE_WARN, "Stopped; nothing is written.");
        return;
    }
    g_autoptr(Json) answer = read_answer(trial);
    if (app->background.child.status || !answer) {
        background_show_failure(app);
        app_say(app, STYLE_WARN, "Nothing is written.");
        return;
    }
    write_what_held(app, trial, answer);
    show_left_out(app, trial, answer);
}

/* Takes the scratch folder. */
static Trial *trial_new(const App *app, Action action, const Proposal *proposal, Scratch *scratch)
{
    Trial *trial = g_new(Trial, 1);
    *trial = (Trial){
        .pruning.action = action,
        .sources = sources_copy(app->project->sources),
        .left_out = page_new(),
        .scratch = scratch,
        .answer_path = scratch_path(scratch, "answer.json"),
    };
    /* No id names a dead name in a list of exemptions, so the stale entries go unnamed. */
    if (action == ACTION_PRUNE)
        return trial;
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    for (guint i = 0; i < proposal->edits->len; i++) {
        const Edit *edit = proposal->edits->pdata[i];
        if (edit->refusal)
            add_left_out(trial->left_out, edit->entry->id, edit->refusal);
        else
            g_strv_builder_add(ids, edit->entry->id);
    }
    trial->pruning.ids = g_strv_builder_end(ids);
    return trial;
}

static const char *flag_for(Action action)
{
    switch (action) {
    case ACTION_NARROW: return "--narrow";
    case ACTION_DEMOTE: return "--demote";
    default: return NULL;
    }
}

static void start(App *app, const Pruning *pruning)
{
    g_autoptr(GError) fault = NULL;
    g_autoptr(Proposal) proposal = editing_propose(app, pruning, &fault);
    if (!editing_has_changes(app, proposal, fault, NO_STALE_ENTRY))
        return;
    Scratch *scratch = scratch_new(&fault);
    if (!scratch) {
        app_say(app, STYLE_BAD, "%s", fault->message);
        return;
    }
    g_clear_pointer(&app->trial, trial_free);
    app->trial = trial_new(app, pruning->action, proposal, scratch);
    BackgroundPlan plan = {
        .title = "Confirming",
        .words =
            (const char *const[]){"prune", "--confirm", "--format=json", flag_for(pruning->action), NULL},
        .ids = (const char *const *)app->trial->pruning.ids,
        .stdout_path = app->trial->answer_path,
        .finish = finish,
    };
    background_start(app, &plan);
    g_hash_table_remove_all(app_view(app)->marks);
    app_close_overlay(app);
}

void trying_start(App *app, Action action)
{
    if (!editing_is_up_to_date(app) || !background_is_available(app))
        return;
    if (action == ACTION_TRY_STALE) {
        start(app, &(Pruning){.action = ACTION_PRUNE});
        return;
    }
    g_autoptr(GPtrArray) ids = app_selected_entry_ids(app);
    if (ids->len)
        start(app, &(Pruning){.action = ACTION_REMOVE, .ids = (char **)ids->pdata});
}

void trying_start_shown(App *app)
{
    if (!app->overlay.pruning.action)
        app_say(app, STYLE_WARN, "Only a patch of p, d, n or m can be tried.");
    else if (editing_is_up_to_date(app) && background_is_available(app))
        start(app, &app->overlay.pruning);
}
