#include "report/text/proposal_report.h"

#include "base/log_guard.h"
#include "base/text.h"
#include "report/json_parts.h"
#include "report/phrases.h"

#include <stdio.h>
#include <unistd.h>

static const char *const done_words[] = {"removed", "narrowed", "demoted", "added"};

/* The pipe may lead to a CI log, where a line of the patch could be taken for a command. Two lines around it
 * switch GitHub's commands off and on, and `git apply` ignores them. Their token is the patch's SHA-256,
 * which the patch itself cannot contain. */
static void print_exact_patch(const char *patch)
{
    if (!log_guard_objects(patch)) {
        fputs(patch, stdout);
        return;
    }
    g_autofree char *token = g_compute_checksum_for_string(G_CHECKSUM_SHA256, patch, -1);
    printf("::stop-commands::%s\n%s::%s::\n", token, patch, token);
}

/* A pipe gets the very bytes, which `git apply` needs. A terminal gets them as text. */
void proposal_print_patch(const Proposal *proposal)
{
    const char *patch = proposal->patch;
    if (!isatty(STDOUT_FILENO)) {
        print_exact_patch(patch);
        return;
    }
    g_auto(GStrv) lines = text_lines(patch);
    for (char **line = lines; *line; line++)
        term_line(patch_line_style(*line), "%s", *line);
}

char *proposal_summary(const Proposal *proposal, SummaryTense tense)
{
    const char *const *verbs = tense == SUMMARY_DONE ? done_words : edit_names;
    GString *text = g_string_new(NULL);
    for (EditKind kind = 0; edit_names[kind]; kind++) {
        guint count = 0;
        for (guint i = 0; i < proposal->edits->len; i++) {
            const Edit *edit = proposal->edits->pdata[i];
            if (edit->kind == kind && !edit->refusal)
                count++;
        }
        if (count)
            g_string_append_printf(text, "%s%s %u %s", text->len ? ", " : "", verbs[kind], count,
                                   text_plural(count, "entry", "entries"));
    }
    return g_string_free(text, FALSE);
}

static void print_done(const Edit *edit)
{
    g_autofree char *place = edit->addition.entry
                                 ? phrase_count(edit->addition.failure_count, "failure", "failures")
                                 : phrase_place(edit->entry);
    g_autofree char *match = edit->addition.entry ? entry_describe(edit->entry) : NULL;
    term_pad(STYLE_GOOD, done_words[edit->kind], strlen("narrowed  "));
    term_put(STYLE_PLAIN, "%s  ", place);
    term_put(STYLE_BOLD, "%s  ", edit->entry->id);
    term_finish_with(STYLE_DIM, text_or(match, edit->why));
}

void proposal_print_text(const Proposal *proposal, bool was_written, const char *if_none)
{
    if (!was_written)
        proposal_print_patch(proposal);
    for (guint i = 0; i < proposal->edits->len; i++) {
        const Edit *edit = proposal->edits->pdata[i];
        if (edit->refusal && !edit->entry->source.line)
            term_message("%s: cannot %s %s: %s", edit->entry->source.file, edit_names[edit->kind],
                         edit->entry->id, edit->refusal);
        else if (edit->refusal)
            term_message("%s:%u: cannot %s %s: %s", edit->entry->source.file, edit->entry->source.line,
                         edit_names[edit->kind], edit->entry->id, edit->refusal);
        else if (was_written)
            print_done(edit);
    }
    g_autofree char *summary = proposal_summary(proposal, was_written ? SUMMARY_DONE : SUMMARY_PLANNED);
    if (!proposal->made)
        term_message("%s", proposal->edits->len ? "nothing can be changed" : if_none);
    else
        term_message(was_written ? "%s" : "the patch would %s; --write applies it", summary);
}

void proposal_add_json(const Proposal *proposal, bool was_written, Json *root)
{
    Json *made = json_add_array(root, "edits");
    Json *left = json_add_array(root, "left");
    for (guint i = 0; i < proposal->edits->len; i++) {
        const Edit *edit = proposal->edits->pdata[i];
        Json *object = json_append_object(edit->refusal ? left : made);
        json_set_text(object, "action", edit_names[edit->kind]);
        json_describe_entry(object, edit->entry);
        json_set_text(object, "why", text_or(edit->refusal, edit->why));
    }
    json_set_text(root, "patch", proposal->patch);
    json_set_bool(root, "written", was_written && proposal->made);
}
