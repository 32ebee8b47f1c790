#include "model/judge/gate.h"

#include "model/judge/run_reading.h"
#include "model/match/mark_knowledge.h"
#include "model/match/matcher.h"

const char *const finding_names[] = {
    "broken-run", "unexpected-failure", "changed-failure", "unexpected-pass", "expired", NULL};

struct Gate {
    const Registry *registry;
    const History *history;
    const Run *run;
    const FailureSource *failures;
    GArray *findings;
    GHashTable *sample_keys;
    GHashTable *named_keys;
    Matcher *matcher;
    Deriver *deriver;
    guint next_row;

    /* The result being judged. */
    const Row *result, *end;
    Subject subject;
    GPtrArray *candidates;
    bool failed_elsewhere; /* under other properties in the same run */
};

/* One finding a kind, result and entry, however many samples share it. */
static void report(Gate *gate, Finding finding)
{
    for (guint i = gate->findings->len; finding.result && i-- > 0;) {
        const Finding *earlier = &g_array_index(gate->findings, Finding, i);
        if (earlier->result != finding.result)
            break;
        if (earlier->kind == finding.kind && earlier->entry == finding.entry) {
            g_free(finding.note);
            return;
        }
    }
    g_array_append_val(gate->findings, finding);
}

static Subject subject_of(const Gate *gate, const Row *row)
{
    return row == gate->result ? gate->subject : history_sample_subject(gate->history, &gate->subject, row);
}

static char *describe_unknown(const Entry *entry, const Subject *subject)
{
    const char *key = entry_missing_key(entry, subject);
    if (key)
        return g_strdup_printf("%s:%u may cover it, but the facet '%s' is missing", entry->source.file,
                               entry->source.line, key);
    return g_strdup_printf("%s:%u may cover it, but its condition is unknown", entry->source.file,
                           entry->source.line);
}

static bool judge_failure(Gate *gate, const Row *row, GError **error)
{
    Subject subject = subject_of(gate, row);
    g_auto(Failure) failure = {0};
    const Entry *covering = NULL, *unknown = NULL;
    for (guint i = 0; i < gate->candidates->len; i++) {
        const Entry *entry = gate->candidates->pdata[i];
        /* The runner applies a mark itself, so a failure that it reports was not under one. */
        if (entry->is_mark || (!entry_excuses_failures(entry) && !subject_is_strict(&subject)))
            continue;
        Truth truth = entry_applies(entry, &subject);
        if (truth == TRUTH_UNKNOWN && !unknown)
            unknown = entry;
        if (truth != TRUTH_TRUE)
            continue;
        if (!entry->fails_with->len || row->marks & MARK_NO_TEXT)
            return true;
        if (!failure.text && !failure_load(gate->failures, row->failure, &failure, error))
            return false;
        if (entry_accepts_failure(entry, failure.message, failure.text))
            return true;
        covering = covering ? covering : entry;
    }
    if (covering)
        report(gate, (Finding){FINDING_CHANGED_FAILURE, covering, gate->result, row});
    else if (row->outcome != OUTCOME_XFAIL)
        report(gate, (Finding){FINDING_UNEXPECTED_FAILURE, NULL, gate->result, row,
                               unknown ? describe_unknown(unknown, &subject) : NULL});
    return true;
}

static bool is_sampled(const Gate *gate, const Entry *entry)
{
    for (const Row *sample = gate->result + 1; sample < gate->end; sample++)
        for (guint i = 0; i < entry->keys->len; i++)
            if (entry->names_sample_key ||
                facets_get(history_facets(gate->history, sample->facets), entry->keys->pdata[i]))
                return true;
    return false;
}

static bool may_pass(const Gate *gate, const Row *row)
{
    Subject subject = subject_of(gate, row);
    for (guint i = 0; i < gate->candidates->len; i++) {
        const Entry *entry = gate->candidates->pdata[i];
        if ((entry->expect == EXPECT_SKIP || entry->expect == EXPECT_FLAKY) &&
            entry_applies(entry, &subject) != TRUTH_FALSE &&
            (row != gate->result || !entry->names_sample_key))
            return true;
    }
    return false;
}

static void judge_pass(Gate *gate, const Row *row)
{
    if ((row->marks | gate->result->marks) & (MARK_MIXED | MARK_DOUBTFUL))
        return;
    Subject subject = subject_of(gate, row);
    bool reported = false;
    for (guint i = 0; i < gate->candidates->len; i++) {
        const Entry *entry = gate->candidates->pdata[i];
        if (entry->expect != EXPECT_XFAIL || is_sampled(gate, entry) != (row != gate->result) ||
            entry_applies(entry, &subject) != TRUTH_TRUE)
            continue;
        if (row->outcome == OUTCOME_XPASS || (entry_surely_masks(entry) && !may_pass(gate, row)))
            report(gate, (Finding){FINDING_UNEXPECTED_PASS, entry, gate->result, row});
        reported = true;
    }
    if (row->outcome == OUTCOME_XPASS && !reported && !(row->marks & MARK_FROM_SAMPLES))
        report(gate,
               (Finding){FINDING_UNEXPECTED_PASS, NULL, gate->result, row,
                         g_strdup("the runner expected it to fail: remove the mark in the test's code")});
}

static bool judge_result(Gate *gate, GError **error)
{
    for (const Row *row = gate->result; row < gate->end; row++) {
        if (outcome_is_passing(row->outcome) && !(row == gate->result && gate->failed_elsewhere))
            judge_pass(gate, row);
        /* A failed sample under a result that passed was a failed attempt. */
        else if (outcome_is_failing(row->outcome) && outcome_is_failing(gate->result->outcome) &&
                 !(row->marks & MARK_FROM_SAMPLES) && !judge_failure(gate, row, error))
            return false;
    }
    return true;
}

static GHashTable *sample_keys_of(const History *history, const Run *run)
{
    GHashTable *keys = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < run->rows->len; i++)
        if (run_row(run, i)->marks & MARK_SAMPLE)
            FACETS_EACH (facet, history_facets(history, run_row(run, i)->facets))
                g_hash_table_add(keys, (char *)facet.key);
    return keys;
}

bool gate_is_done(const Gate *gate)
{
    return gate->next_row >= gate->run->rows->len;
}

bool gate_judge_next_test(Gate *gate, GError **error)
{
    guint span = rows_span(gate->run->rows, gate->next_row);
    const Row *rows = run_row(gate->run, gate->next_row);
    gate->next_row += span;
    gate->failed_elsewhere = outcome_is_failing(rows_worst(rows, span)->outcome);
    for (gate->result = rows; gate->result < rows + span; gate->result = gate->end) {
        for (gate->end = gate->result + 1; gate->end < rows + span && gate->end->marks & MARK_SAMPLE;)
            gate->end++;
        if (!outcome_ran(gate->result->outcome))
            continue;
        gate->subject = history_subject(gate->history, gate->run, gate->result);
        deriver_fill(gate->deriver, &gate->subject);
        g_ptr_array_set_size(gate->candidates, 0);
        matcher_find(gate->matcher, &gate->subject, gate->candidates);
        if (!judge_result(gate, error))
            return false;
    }
    return true;
}

static const char *why_not_green(const Run *run)
{
    for (guint i = 0; i < run->rows->len; i++)
        if (outcome_ran(run_row(run, i)->outcome))
            return run_why_broken(run);
    return run_why_broken(run) ? run_why_broken(run) : "every test in it was skipped";
}

static void finding_clear(void *finding)
{
    g_free(((Finding *)finding)->note);
}

static int compare_kinds(const void *a, const void *b)
{
    return (int)((const Finding *)a)->kind - (int)((const Finding *)b)->kind;
}

Gate *gate_new(const Registry *registry, const History *history, const Run *run,
               const FailureSource *failures)
{
    Gate *gate = g_new(Gate, 1);
    *gate = (Gate){
        .registry = registry,
        .history = history,
        .run = run,
        .failures = failures,
        .findings = g_array_new(FALSE, FALSE, sizeof(Finding)),
        .sample_keys = sample_keys_of(history, run),
        .named_keys = registry_named_keys(registry),
        .deriver = deriver_new(registry->rules),
        .candidates = g_ptr_array_new(),
    };
    g_array_set_clear_func(gate->findings, finding_clear);
    gate->matcher = matcher_new(registry->entries, gate->sample_keys);
    deriver_focus(gate->deriver, gate->named_keys, NULL);
    if (why_not_green(run))
        report(gate, (Finding){FINDING_BROKEN_RUN, .note = g_strdup(why_not_green(run))});
    return gate;
}

void gate_free(Gate *gate)
{
    g_clear_pointer(&gate->findings, g_array_unref);
    g_ptr_array_unref(gate->candidates);
    deriver_free(gate->deriver);
    matcher_free(gate->matcher);
    g_hash_table_unref(gate->named_keys);
    g_hash_table_unref(gate->sample_keys);
    g_free(gate);
}

GArray *gate_take_findings(Gate *gate, const char *today)
{
    for (guint i = 0; i < gate->registry->entries->len; i++) {
        const Entry *entry = gate->registry->entries->pdata[i];
        if (entry_has_expired(entry, today))
            report(gate, (Finding){FINDING_EXPIRED, entry,
                                   .note = g_strdup_printf("it expired on %s", entry->dates.expires)});
    }
    g_array_sort(gate->findings, compare_kinds);
    return g_steal_pointer(&gate->findings);
}
