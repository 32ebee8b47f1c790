#include "report/text/hook_report.h"

#include "base/file.h"
#include "base/text.h"
#include "report/advice.h"
#include "report/doubt_phrases.h"
#include "report/phrases.h"
#include "report/text/sharing_report.h"

enum { MOST_LISTED = 3, MOST_NAMED = 6 };

static void print_group(const GPtrArray *assessments, Style style, const char *one, const char *many,
                        const char *advice)
{
    if (!assessments->len)
        return;
    g_autofree char *count = phrase_count(assessments->len, one, many);
    term_put(style, "unskip: %s", count);
    term_line(STYLE_PLAIN, "; %s", advice);
    guint listed = assessments->len > MOST_LISTED + 1 ? MOST_LISTED : assessments->len;
    for (guint i = 0; i < listed; i++) {
        const Entry *entry = ((Assessment *)assessments->pdata[i])->entry;
        term_put(STYLE_PLAIN, "  %s:%u  ", entry->source.file, entry->source.line);
        term_line(STYLE_BOLD, "%s", entry->id);
        g_autofree char *doubt = phrase_doubt(assessments->pdata[i]);
        if (doubt)
            term_line(STYLE_DIM, "    doubt: %s", doubt);
    }
    if (listed < assessments->len)
        term_line(STYLE_DIM, "  and %u more", assessments->len - listed);
}

static void print_touched(const MaskedOp *op, const char *verify)
{
    g_autoptr(GString) command = g_string_new(verify);
    for (guint i = 0; op->entries->len <= MOST_NAMED && i < op->entries->len; i++) {
        g_autofree char *id = text_shell_word(((Entry *)op->entries->pdata[i])->id);
        g_string_append_printf(command, " %s", id);
    }
    term_put(STYLE_PLAIN, "unskip: this change touches %s, which %u %s; if it is a fix: ", op->op,
             op->entries->len, text_plural(op->entries->len, "entry masks", "entries mask"));
    term_line(STYLE_COMMAND, "%s", command->str);
}

/* A hook that has nothing to say stays silent while the last pull is fresh. */
static void print_last_pull(const Review *review)
{
    const Project *project = review->project;
    g_autofree char *last_pull = last_pull_describe(project);
    bool has_findings = review->stale->len || review->expired->len || review->passing->len ||
                        review->doubted->len || review->touched->len;
    if (last_pull_is_due(project))
        term_line(STYLE_DIM, "unskip: %s; `%s pull` fetches the team's runs", last_pull, project->program);
    else if (last_pull && has_findings)
        term_line(STYLE_DIM, "unskip: %s", last_pull);
}

void hook_print_review(const Review *review, bool strict)
{
    if (review->lifted) {
        term_message("this commit would drop entries without proof: %s", review->lifted);
        return;
    }
    if (review->excuse) {
        term_message("the commit is not checked: %s", review->excuse);
        return;
    }
    if (review->invalid) {
        term_message("this commit would break the registry: %s", review->invalid);
        return;
    }
    const char *program = review->project->program;
    const char *purpose;
    g_autofree char *verify = g_strconcat(
        program, " verify", review->judgement->configs->len > 1 ? " --tag config=NAME" : "", NULL);
    g_autofree char *prove = NULL;
    if (review->passing->len)
        prove = advice_proof_command(review->project, review->judgement, review->passing->pdata[0], &purpose);
    g_autofree char *if_stale = g_strdup_printf("run `%s prune --write`, and stage the result", program);
    g_autofree char *if_expired =
        g_strdup_printf("run `%s ID` or `%s prune --write --force ID`, or move the date", verify, program);
    g_autofree char *if_passing = g_strdup_printf("`%s` gets the missing proof", text_or(prove, verify));
    print_group(review->stale, strict ? STYLE_BAD : STYLE_WARN, "entry is stale", "entries are stale",
                if_stale);
    print_group(review->expired, STYLE_WARN, "entry has expired", "entries have expired", if_expired);
    print_group(review->passing, STYLE_WARN, "entry now passes", "entries now pass", if_passing);
    g_autofree char *if_doubted =
        g_strdup_printf("decide with `%s prune --write --force ID`, or a comment `unskip: keep`", program);
    print_group(review->doubted, STYLE_WARN, "mark passes, but has a doubt", "marks pass, but have doubts",
                if_doubted);
    for (guint i = 0; i < review->touched->len; i++)
        print_touched(review->touched->pdata[i], verify);
    print_last_pull(review);
    if (strict && review->stale->len)
        term_message("stale entries block the commit; `git commit --no-verify` goes past");
}

void hook_print_installed(const Installed *installed)
{
    g_autofree char *path = path_tidy(installed->path);
    term_line(STYLE_PLAIN, "Installed %s.%s", path,
              installed->has_other ? " The hook that was there runs first." : "");
}

void hook_print_uninstalled(const Installed *installed)
{
    g_autofree char *path = path_tidy(installed->path);
    if (!installed->changed)
        term_line(STYLE_PLAIN, "unskip's hook is not installed as %s.", path);
    else if (installed->has_other)
        term_line(STYLE_PLAIN, "Put the earlier %s back.", path);
    else
        term_line(STYLE_PLAIN, "Removed %s.", path);
}
