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

static GPtrArray *with_verdicts(const GPtrArray *assessments, unsigned verdicts)
{
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; i < assessments->len; i++)
        if (verdicts & (1U << ((Assessment *)assessments->pdata[i])->verdict))
            g_ptr_array_add(found, assessments->pdata[i]);
    return found;
}

static bool load(const Invocation *invocation, Project *project, GPtrArray *ids, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    if (!status_sort_arguments(project, invocation->arguments, files, ids, error))
        return false;
    return invocation_load_runs(invocation, project, (const char *const *)files->pdata, error);
}

static ExitCode run(const Invocation *invocation, GError **error)
{
    const Flags *flags = &invocation->flags;
    unsigned failing_verdicts = 0;
    unsigned listed_verdicts = flags->output.all ? ~0U : 0;
    if (!parse_verdicts(flags->output.fail_on, &failing_verdicts, error) ||
        !parse_verdicts(flags->output.verdict, &listed_verdicts, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Project) project = invocation_project(invocation, error);
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    if (!project || !load(invocation, project, ids, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Judgement) judgement = status_judge(project);
    EntryChoice choice = {.ids = (const char *const *)ids->pdata, .where = flags->query.where};
    g_autoptr(GPtrArray) chosen = choice_find_entries(project, judgement, &choice, error);
    if (!chosen || !project_end_reading(project, error))
        return EXIT_BAD_INPUT;
    StatusReport report = {.project = project, .judgement = judgement, .choice = choice};
    if (!choice_is_all(&choice))
        report.chosen = chosen;
    g_auto(StatusTally) tally = status_tally(judgement, report.chosen);
    g_autoptr(GPtrArray) listed = with_verdicts(tally.ranked, listed_verdicts);
    g_autoptr(GPtrArray) failing = with_verdicts(tally.ranked, failing_verdicts);
    if (listed_verdicts)
        report.listed = listed;
    print(invocation, &report, failing_verdicts);
    return failing->len ? EXIT_FINDINGS : EXIT_FINE;
}

const Command command_status = {
    .name = "status",
    .usage = "[FILE...] [ID...]",
    .summary = "give each entry a verdict, and list those that can go",
    .details =
        "Judges the entries on the history. Files count as one more run, which is not stored.\n" CHOICE_HELP
        "\n"
        "The verdicts are removable, dead and obsolete (together: stale), passing, partial, flaky,\n"
        "untested, needed, by-design and inactive. Exits 0 unless --fail-on names one that occurs.",
    .flags = "where verdict all fail-on " RUN_FLAGS,
    .formats = "text json " CI_FORMATS,
    .most_arguments = -1,
    .run = run,
};
