#include "report/text/sweep_report.h"

#include "base/text.h"
#include "report/doubt_phrases.h"
#include "report/evidence_phrases.h"
#include "report/json_parts.h"
#include "report/phrases.h"
#include "report/text/confirm_report.h"
#include "report/text/import_report.h"
#include "report/text/proposal_report.h"
#include "report/text/status_report.h"

/* With these the summary fits a screen of 80 by 24. */
enum { MOST_LISTS_NAMED = 3, MOST_ROUNDS_SHOWN = 6, MOST_EDIT_ROWS = 8, MOST_LEFT_OUT_ROWS = 5 };
enum { MOST_NO_PROOF_ROWS = 2, LEAST_DOUBT_ROWS = 2, LEAST_TAIL_SHOWN = 8 };
#define LEFT_OUT_MARGIN "  left out "

static const struct {
    const char *key, *one, *many;
    Style style;
} groups[SWEPT_COUNT] = {
    [SWEPT_GOES] = {"go", "can go", "can go", STYLE_GOOD},
    [SWEPT_SHRINKS] = {"shrink", "can shrink", "can shrink", STYLE_GOOD},
    [SWEPT_LEFT_OUT] = {"left_out", "is left out", "are left out", STYLE_WARN},
    [SWEPT_UNTRIED] = {"untried", "is proven, but not tried", "are proven, but not tried", STYLE_WARN},
    [SWEPT_FAILS] = {"fail", "still fails", "still fail", STYLE_PLAIN},
    [SWEPT_LACKS_PROOF] = {"lack_proof", "lacks proof", "lack proof", STYLE_PLAIN},
    [SWEPT_DOUBTED] = {"doubted", "passes, but that does not answer its reason",
                       "pass, but that does not answer their reason", STYLE_WARN},
    [SWEPT_BY_DESIGN] = {"by_design", "is meant to stay", "are meant to stay"},
    [SWEPT_COSTLY] = {"costly", "is too costly to run", "are too costly to run"},
    [SWEPT_ELSEWHERE] = {"elsewhere", "masks nothing on this machine", "mask nothing on this machine"},
    [SWEPT_UNSELECTED] = {"unselected", "is for tests that the command leaves out",
                          "are for tests that the command leaves out"},
    [SWEPT_UNMATCHED] = {"unmatched", "matches no test that it lists", "match no test that it lists"},
};

static char *describe_files(const GPtrArray *files)
{
    if (files->len > MOST_LISTS_NAMED)
        return g_strdup_printf(" in %u files", files->len);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : " in ", (char *)files->pdata[i]);
    return g_string_free(text, FALSE);
}

static char *describe_command(const VerifySettings *settings)
{
    if (settings->runner == RUNNER_REFERENCE)
        return g_strdup("unskip reference");
    return text_shell_command(settings->command);
}

static void print_commands(const VerifySettings *settings)
{
    g_autofree char *command = describe_command(settings);
    term_put(STYLE_PLAIN, "Running their tests with %s: ", runner_names[settings->runner - RUNNER_PYTEST]);
    term_line(STYLE_COMMAND, "%s", command);
    if (!settings->build->len)
        return;
    g_autofree char *build = text_shell_command(settings->build);
    term_put(STYLE_PLAIN, "Building after each change: ");
    term_line(STYLE_COMMAND, "%s", build);
}

static void print_guesses(const GPtrArray *lists)
{
    for (guint i = 0; i < lists->len; i++) {
        const FoundList *list = lists->pdata[i];
        if (!list->guess)
            continue;
        term_line(
            STYLE_WARN,
            "The description of %s is a guess; `unskip init FILE` writes it for you to correct:", list->path);
        import_print_include(list);
    }
}

void sweep_print_plan(const SweepProject *project)
{
    const Registry *registry = project->project->registry;
    g_autoptr(GPtrArray) files = registry_list_paths(registry);
    g_autofree char *masks = phrase_count(registry->entries->len, "mask", "masks");
    g_autofree char *places = describe_files(files);
    term_use_stream(stderr);
    term_line(STYLE_PLAIN, "Found %s%s.", masks, places);
    if (project->starter)
        print_guesses(project->starter->lists);
    if (registry->entries->len)
        print_commands(&registry->verify);
    term_use_stream(stdout);
}

void sweep_print_round(guint round, const Run *run)
{
    if (round > MOST_ROUNDS_SHOWN)
        return;
    g_autofree char *counts = phrase_run_counts(run);
    term_use_stream(stderr);
    term_line(STYLE_DIM, "Round %u, %s: %s", round, run->lifted ? "lifted" : "strict", counts);
    term_use_stream(stdout);
}

static const char *words_of(const Swept *swept, SweptAs group)
{
    return text_plural(swept->groups[group]->len, groups[group].one, groups[group].many);
}

/* A line breaks between two counts. */
static void print_count(const Swept *swept, SweptAs group, const char *gap, Style style)
{
    g_autofree char *text = g_strdup_printf("%u %s", swept->groups[group]->len, words_of(swept, group));
    if (term_column() && term_column() + strlen(gap) + strlen(text) > term_columns())
        term_newline();
    term_put(style, "%s%s", term_column() ? gap : "  ", text);
}

static void print_counts(const Swept *swept)
{
    for (SweptAs group = 0; group <= SWEPT_DOUBTED; group++)
        if (swept->groups[group]->len || group == SWEPT_GOES)
            print_count(swept, group, "      ", groups[group].style);
    term_newline();
    for (SweptAs group = SWEPT_BY_DESIGN; group < SWEPT_COUNT; group++)
        if (swept->groups[group]->len)
            print_count(swept, group, "; ", STYLE_DIM);
    if (term_column())
        term_newline();
}

static char *short_place(const Entry *entry)
{
    g_autofree char *name = g_path_get_basename(entry->source.file);
    return g_strdup_printf("%s:%u", name, entry->source.line);
}

/* Puts as much as the line has room for. */
static void put_cut(Style style, const char *text)
{
    size_t room = term_columns() - MIN(term_columns(), term_column() + strlen("  "));
    if (!*text || room < MIN(text_width(text), LEAST_TAIL_SHOWN))
        return;
    g_autofree char *cut = text_summary(text, room);
    term_put(style, "  %s", cut);
}

static void print_edit(const Edit *edit)
{
    g_autofree char *place = short_place(edit->entry);
    term_put(STYLE_GOOD, "  %-8s ", edit_names[edit->kind]);
    term_put(STYLE_PLAIN, "%s", place);
    put_cut(STYLE_BOLD, edit->entry->id);
    put_cut(STYLE_DIM, text_or(edit->entry->notes.reason, ""));
    term_newline();
}

/* The causes are shown whole, so as many as fit, but at least one. Sets `rows` to how many they fill. */
static GPtrArray *describe_left_out(const Swept *swept, size_t *rows)
{
    const GPtrArray *edits = swept->proposal->edits;
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    *rows = 0;
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = edits->pdata[i];
        if (!g_ptr_array_find(swept->groups[SWEPT_LEFT_OUT], edit->entry, NULL))
            continue;
        g_autofree char *place = short_place(edit->entry);
        g_autofree char *text = g_strdup_printf("%s  %s", place, edit->refusal);
        size_t height = (strlen(LEFT_OUT_MARGIN) + text_width(text) - 1) / term_columns() + 1;
        if (texts->len && *rows + height > MOST_LEFT_OUT_ROWS)
            break;
        *rows += height;
        g_ptr_array_add(texts, g_steal_pointer(&text));
    }
    return texts;
}

static void print_doubted(const Swept *swept, const Entry *entry)
{
    const Assessment *assessment = judgement_at(swept->judgement, entry->index);
    g_autofree char *place = short_place(entry);
    g_autofree char *sign = phrase_doubt_sign(assessment->doubt);
    term_put(STYLE_WARN, "  %-8s ", doubt_name_of(assessment));
    term_put(STYLE_PLAIN, "%s", place);
    put_cut(STYLE_PLAIN, sign);
    put_cut(STYLE_DIM, text_or(entry->notes.reason, ""));
    term_newline();
}

static void print_edits(const Swept *swept)
{
    size_t rows;
    g_autoptr(GPtrArray) left_out = describe_left_out(swept, &rows);
    const GPtrArray *edits = swept->proposal->edits;
    guint more = swept->groups[SWEPT_LEFT_OUT]->len - left_out->len;
    const GPtrArray *doubted = swept->groups[SWEPT_DOUBTED];
    guint kept_for_doubts = MIN(doubted->len, LEAST_DOUBT_ROWS);
    /* Their count may take a line of its own. */
    rows += kept_for_doubts + (doubted->len > 0);
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = edits->pdata[i];
        if (edit->refusal)
            continue;
        if (rows++ < MOST_EDIT_ROWS)
            print_edit(edit);
        else
            more++;
    }
    for (guint i = 0; i < left_out->len; i++) {
        term_put(STYLE_WARN, LEFT_OUT_MARGIN);
        term_line(STYLE_PLAIN, "%s", (char *)left_out->pdata[i]);
    }
    for (guint i = 0; i < doubted->len; i++) {
        if (i < kept_for_doubts || rows++ < MOST_EDIT_ROWS)
            print_doubted(swept, doubted->pdata[i]);
        else
            more++;
    }
    if (more)
        term_line(STYLE_DIM, "  and %u more; --format json lists all", more);
}

static void print_lack_of_proof(const Swept *swept)
{
    const GPtrArray *entries = swept->groups[SWEPT_LACKS_PROOF];
    if (!entries->len || swept->ran_out_of_time || children_stop_signal())
        return;
    const Entry *entry = entries->pdata[0];
    g_autofree char *place = short_place(entry);
    g_autofree char *why = phrase_argument(swept->judgement, judgement_at(swept->judgement, entry->index));
    g_autofree char *line = g_strdup_printf("no proof %s  %s", place, why);
    g_autofree char *cut = text_summary(line, MOST_NO_PROOF_ROWS * term_columns() - strlen("  "));
    term_line(STYLE_DIM, "  %s", cut);
}

static void print_outcome(const SweepReport *report)
{
    const Swept *swept = report->swept;
    if (children_stop_signal() || swept->ran_out_of_time)
        term_line(STYLE_WARN, "%s What is proven is kept, and the next sweep goes on.",
                  swept->ran_out_of_time ? "The budget is spent." : "Stopped.");
    if (!swept->proposal->made)
        return;
    g_autofree char *tried = confirmation_describe(&swept->confirmation);
    g_autofree char *summary = proposal_summary(swept->proposal, SUMMARY_DONE);
    term_line(STYLE_BOLD, "Tried the patch: %s.", tried);
    if (report->commit)
        term_line(STYLE_PLAIN, "Committed it as %s: %s.", report->commit, summary);
    else if (report->was_written)
        term_line(STYLE_PLAIN, "Wrote it: %s.", summary);
    else
        term_line(STYLE_PLAIN, "--write applies it, and --commit also commits it.");
}

static bool has_entry_for_config(const Swept *swept)
{
    for (guint i = 0; i < swept->chosen->len; i++)
        if (entry_may_apply_in(swept->chosen->pdata[i], swept->config))
            return true;
    return false;
}

/* The path of a guessed list that has an entry without tests, or NULL. */
static const char *find_unmatched_guess(const Swept *swept)
{
    const GPtrArray *unmatched = swept->groups[SWEPT_UNMATCHED];
    for (guint i = 0; i < unmatched->len; i++) {
        const Entry *entry = unmatched->pdata[i];
        if (entry_is_guessed(entry))
            return entry_list_path(entry);
    }
    return NULL;
}

static void print_advice_on_unmatched(const SweepReport *report)
{
    const Swept *swept = report->swept;
    const char *guessed = find_unmatched_guess(swept);
    g_autofree char *path = guessed ? text_shell_word(guessed) : NULL;
    if (!swept->has_listed)
        term_line(STYLE_DIM, "This runner lists no tests; `%s ingest --list FILE` makes more known.",
                  report->project->project->program);
    else if (guessed)
        term_line(STYLE_DIM,
                  "No entry of a guessed list is dead; `%s import %s` tells how well the guess fits.",
                  report->project->project->program, path);
    else if (swept->selects_all && !report->options->claims.is_complete)
        term_line(STYLE_DIM,
                  "If the command lists every test, --complete deletes the entries that match none.");
}

static void print_next_steps(const SweepReport *report)
{
    const Swept *swept = report->swept;
    const char *program = report->project->project->program;
    bool has_open_entries = swept->groups[SWEPT_FAILS]->len || swept->groups[SWEPT_LACKS_PROOF]->len ||
                            swept->groups[SWEPT_DOUBTED]->len;
    if (swept->chosen->len && !has_entry_for_config(swept))
        term_line(STYLE_DIM, "No entry is for the config '%s'; name yours with --tag config=NAME.",
                  swept->config);
    else if (swept->groups[SWEPT_UNMATCHED]->len)
        print_advice_on_unmatched(report);
    if (swept->spared_failures)
        term_line(STYLE_DIM, "Tests that failed on this code were not run again; `%s verify` does that.",
                  program);
    if (has_open_entries && report->project->starter)
        term_line(STYLE_DIM, "After `%s init`, `%s status --all` tells what holds each entry back.", program,
                  program);
    else if (has_open_entries)
        term_line(STYLE_DIM, "`%s status --all` tells what holds each entry back.", program);
}

void sweep_print_text(const SweepReport *report)
{
    const Swept *swept = report->swept;
    if (!report->was_written)
        proposal_print_patch(swept->proposal);
    term_use_stream(stderr);
    print_counts(swept);
    print_edits(swept);
    print_lack_of_proof(swept);
    print_outcome(report);
    print_next_steps(report);
    term_use_stream(stdout);
}

void sweep_print_json(const SweepReport *report)
{
    const Swept *swept = report->swept;
    StatusReport status = {.project = report->project->project, .judgement = swept->judgement};
    if (!choice_is_all(&report->options->choice))
        status.chosen = swept->chosen;
    g_autoptr(Json) root = status_to_json(&status);
    proposal_add_json(swept->proposal, report->was_written, root);
    confirmation_add_json(&swept->confirmation, root);
    Json *counts = json_add_object(root, "swept");
    for (SweptAs group = 0; group < SWEPT_COUNT; group++)
        json_set_int(counts, groups[group].key, swept->groups[group]->len);
    json_set_int(root, "rounds", swept->rounds);
    json_set_bool(root, "finished", !swept->ran_out_of_time && !children_stop_signal());
    json_set_text(root, "commit", report->commit);
    json_print(root);
}

static void append_line(GString *message, const char *line)
{
    text_append_printable(message, line);
    g_string_append_c(message, '\n');
}

static void append_evidence(GString *message, const SweepReport *report, const Edit *edit)
{
    const Judgement *judgement = report->swept->judgement;
    g_autofree char *file = project_path_from_top(report->project->project, edit->entry->source.file);
    g_autofree char *reason = text_summary(text_or(edit->entry->notes.reason, ""), 100);
    g_autofree char *heading = g_strdup_printf("- %s %s (%s:%u): %s", edit_names[edit->kind], edit->entry->id,
                                               file, edit->entry->source.line, reason);
    g_autofree char *argument = edit->entry->is_exemption
                                    ? g_strdup(edit->why)
                                    : phrase_argument(judgement, judgement_at(judgement, edit->entry->index));
    g_autofree char *evidence = g_strconcat("  ", argument, NULL);
    append_line(message, heading);
    append_line(message, evidence);
}

char *sweep_commit_message(const SweepReport *report)
{
    const Swept *swept = report->swept;
    g_autofree char *summary = proposal_summary(swept->proposal, SUMMARY_PLANNED);
    GString *message = g_string_new(NULL);
    g_string_printf(message, "Unskip tests: %s\n\n", summary);
    for (guint i = 0; i < swept->proposal->edits->len; i++) {
        const Edit *edit = swept->proposal->edits->pdata[i];
        if (!edit->refusal)
            append_evidence(message, report, edit);
    }
    g_autofree char *tried = confirmation_describe(&swept->confirmation);
    g_autofree char *command = describe_command(&report->project->project->registry->verify);
    g_autofree char *tags = facets_describe(swept->tags);
    g_autofree char *place = g_strdup_printf("Tags: config=%s %s", swept->config, tags);
    g_string_append_printf(message, "\nTried by unskip sweep: %s.\nCommand: %s\n", tried, command);
    append_line(message, g_strchomp(place));
    return g_string_free(message, FALSE);
}
