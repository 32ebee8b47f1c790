#include "cli/command.h"

#include "report/ci/annotate.h"
#include "report/ci/ci_formats.h"

/* Takes "stale" for removable, dead and obsolete. */
static bool parse_verdicts(const char *list, unsigned *set, GError **error)
{
    const char *words[VERDICT_COUNT + 2] = {[VERDICT_COUNT] = "stale"};
    memcpy(words, verdict_names, VERDICT_COUNT * sizeof *words);
    if (list && !invocation_parse_set(list, "verdict", words, set, error))
        return false;
    bool has_stale = *set & (1U << VERDICT_COUNT);
    for (Verdict verdict = 0; has_stale && verdict_is_stale(verdict); verdict++)
        *set |= 1U << verdict;
    return true;
}

static bool has_run_flags(const RunOptions *run)
{
    return run->tags || run->name || run->shard || run->at || run->commit || run->branch ||
           run->exit_status || run->complete || run->lifted || run->list;
}

static void print(const Invocation *invocation, const StatusReport *report, unsigned failing_verdicts)
{
    if (invocation_wants(invocation, "text")) {
        status_print_text(report);
    } else if (invocation_wants(invocation, "json")) {
        status_print_json(report);
    } else {
        g_autoptr(Annotations) annotations = annotate_status(report, failing_verdicts);
        ci_print(annotations, invocation->flags.output.format);
    }
}

static ExitCode run(const Invocation *invocation, GError **error)
{
    const Flags *flags = &invocation->flags;
    unsigned failing = 0;
    unsigned chosen = flags->output.all ? ~0U : 0;
    if (!parse_verdicts(flags->output.fail_on, &failing, error) ||
        !parse_verdicts(flags->output.verdict, &chosen, error))
        return EXIT_BAD_INPUT;
    if (!*invocation->arguments && has_run_flags(&flags->run)) {
        error_set(error, "flags such as --tag and --complete describe result files, but none were given");
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Project) project = invocation_project(invocation, error);
    if (!project || !status_load(project, invocation->arguments, &flags->run, invocation_progress(), error))
        return EXIT_BAD_INPUT;
    g_autoptr(Judgement) judgement = status_judge(project);
    if (!project_end_reading(project, error))
        return EXIT_BAD_INPUT;
    g_autoptr(GPtrArray) ranked = status_ranked(judgement);
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    bool fails = false;
    for (guint i = 0; i < ranked->len; i++) {
        unsigned bit = 1U << ((Assessment *)ranked->pdata[i])->verdict;
        if (failing & bit)
            fails = true;
        if (chosen & bit)
            g_ptr_array_add(listed, ranked->pdata[i]);
    }
    StatusReport report = {.project = project, .judgement = judgement, .listed = chosen ? listed : NULL};
    print(invocation, &report, failing);
    return fails ? EXIT_FINDINGS : EXIT_FINE;
}

const Command command_status = {
    .name = "status",
    .usage = "[FILE...]",
    .summary = "give each entry a verdict, and list those that can go",
    .details = "Judges every entry on the history. Files count as one more run, which is not stored.\n"
               "The verdicts are removable, dead and obsolete (together: stale), passing, partial, flaky,\n"
               "untested, needed, by-design and inactive. Exits 0 unless --fail-on names one that occurs.",
    .flags = "verdict all fail-on " RUN_FLAGS,
    .formats = "text json " CI_FORMATS,
    .most_arguments = -1,
    .run = run,
};
