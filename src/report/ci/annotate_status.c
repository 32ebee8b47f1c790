#include "report/ci/annotate.h"

#include "base/text.h"
#include "report/advice.h"
#include "report/evidence_phrases.h"
#include "report/phrases.h"

static void add_entry(Annotations *annotations, const StatusReport *report, const Assessment *assessment,
                      AnnotationLevel level)
{
    const Project *project = report->project;
    const char *purpose;
    g_autofree char *why = phrase_argument(report->judgement, assessment);
    g_autofree char *command = advice_next_command(project, report->judgement, assessment, &purpose);
    g_autofree char *message = phrase_with_reason(why, assessment->entry);
    AnnotationDraft draft = {
        .level = level,
        .rule = verdict_names[assessment->verdict],
        .entry = assessment->entry,
        .message = message,
        .command = command,
    };
    annotations_add(annotations, &draft);
}

static void summarise(Annotations *annotations, const StatusTally *tally)
{
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        AnnotationRule rule = {.name = verdict_names[verdict],
                               .meaning = verdict_gloss(verdict),
                               .count = tally->counts[verdict]};
        if (rule.count)
            g_array_append_val(annotations->rules, rule);
    }
    g_autofree char *entries = phrase_count(tally->ranked->len, "entry", "entries");
    g_autoptr(GString) headline = g_string_new(NULL);
    g_string_printf(headline, "%u of %s can go", tally->stale, entries);
    if (tally->hidden_tests)
        g_string_append_printf(headline, "; the registry hides %u passing %s", tally->hidden_tests,
                               text_plural(tally->hidden_tests, "test", "tests"));
    annotations_set_headline(annotations, headline->str);
}

Annotations *annotate_status(const StatusReport *report, unsigned failing_verdicts)
{
    Annotations *annotations = annotations_new(report->project, "status", NULL);
    g_auto(StatusTally) tally = status_tally(report->judgement, report->chosen);
    summarise(annotations, &tally);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; report->listed && i < report->listed->len; i++)
        g_hash_table_add(listed, report->listed->pdata[i]);
    for (guint i = 0; i < tally.ranked->len; i++) {
        const Assessment *assessment = tally.ranked->pdata[i];
        bool stale = verdict_is_stale(assessment->verdict);
        bool is_listed = report->listed ? g_hash_table_contains(listed, assessment) : stale;
        if (failing_verdicts & (1U << assessment->verdict))
            add_entry(annotations, report, assessment, LEVEL_ERROR);
        else if (is_listed)
            add_entry(annotations, report, assessment, stale ? LEVEL_WARNING : LEVEL_NOTICE);
    }
    return annotations;
}
