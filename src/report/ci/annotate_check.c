#include "report/ci/annotate.h"

#include "base/text.h"
#include "report/phrases.h"

static const char *const meanings[FINDING_COUNT] = {
    [FINDING_BROKEN_RUN] = "the run cannot be trusted",
    [FINDING_UNEXPECTED_FAILURE] = "a test fails, and no entry covers it",
    [FINDING_CHANGED_FAILURE] = "a test fails in a way that its entry does not expect",
    [FINDING_UNEXPECTED_PASS] = "a test that is expected to fail passes",
    [FINDING_EXPIRED] = "an entry is past its date",
};

typedef struct {
    const CheckReport *report;
    unsigned failing_kinds;
    Annotations *annotations;
} Annotator;

static bool add_test(const CheckReport *report, Annotation *annotation, const Finding *finding,
                     GError **error)
{
    g_autoptr(GString) line = g_string_new(check_finding_test(report, finding));
    g_autofree char *sample = facets_describe(check_finding_sample(report, finding));
    if (*sample)
        g_string_append_printf(line, " %s", sample);
    if (finding->kind == FINDING_CHANGED_FAILURE) {
        g_auto(Failure) failure = {0};
        if (!failure_load(&report->project->failures, finding->row->failure, &failure, error))
            return false;
        g_autofree char *now = failure_headline(&failure);
        g_string_append_printf(line, " (now: %s)", now);
    }
    if (finding->note)
        g_string_append_printf(line, " (%s)", finding->note);
    annotation_add_test(annotation, line->str);
    return true;
}

/* `cause` is NULL unless the findings are unexpected failures. */
static bool add_group(const Annotator *annotator, const GPtrArray *findings, const Cause *cause,
                      GError **error)
{
    const CheckReport *report = annotator->report;
    const Finding *first = findings->pdata[0];
    const char *config = report->check->run->config;
    g_autofree char *count = check_count_phrase(first->kind, findings->len);
    g_autoptr(GString) what = g_string_new(first->result ? count : first->note);
    if (first->kind != FINDING_EXPIRED && !g_str_equal(config, DEFAULT_CONFIG))
        g_string_append_printf(what, " on %s", config);
    if (cause && !g_str_equal(cause->example, cause->text))
        g_string_append_printf(what, "%s %s", findings->len == 1 ? "," : ", such as", cause->example);
    g_autofree char *message = phrase_with_reason(what->str, first->entry);
    g_autofree char *command = check_resolving_command(report, first);
    AnnotationDraft draft = {
        .level = annotator->failing_kinds & 1U << first->kind ? LEVEL_ERROR : LEVEL_WARNING,
        .rule = finding_names[first->kind],
        .entry = first->entry,
        .subject = first->result ? "under no entry" : "the run",
        .message = message,
        .command = command,
    };
    if (cause)
        draft.subject = cause->text;
    Annotation *annotation = annotations_add(annotator->annotations, &draft);
    for (guint i = 0; first->result && i < findings->len; i++)
        if (!add_test(report, annotation, findings->pdata[i], error))
            return false;
    return true;
}

static bool add_kind(const Annotator *annotator, FindingKind kind, GError **error)
{
    const Check *check = annotator->report->check;
    if (kind == FINDING_UNEXPECTED_FAILURE) {
        for (guint i = 0; i < check->causes->groups->len; i++) {
            const Cause *cause = check->causes->groups->pdata[i];
            if (!add_group(annotator, cause->members, cause, error))
                return false;
        }
        return true;
    }
    g_autoptr(GPtrArray) groups = check_group_by_entry(check, kind);
    for (guint i = 0; i < groups->len; i++)
        if (!add_group(annotator, groups->pdata[i], NULL, error))
            return false;
    return true;
}

Annotations *annotate_check(const CheckReport *report, unsigned failing_kinds, GError **error)
{
    g_autoptr(Annotations) annotations =
        annotations_new(report->project, "check", report->check->run->config);
    g_autofree char *summary = check_summary(report->check);
    g_autofree char *headline = g_strconcat(report->ok ? "ok: " : "FAILED: ", summary, NULL);
    annotations_set_headline(annotations, headline);
    if (report->all)
        annotations->most_tests = G_MAXUINT;
    for (FindingKind kind = 0; kind < FINDING_COUNT; kind++) {
        AnnotationRule rule = {
            .name = finding_names[kind], .meaning = meanings[kind], .count = report->check->counts[kind]};
        if (rule.count)
            g_array_append_val(annotations->rules, rule);
        if (!add_kind(
                &(Annotator){.report = report, .failing_kinds = failing_kinds, .annotations = annotations},
                kind, error))
            return NULL;
    }
    return g_steal_pointer(&annotations);
}
