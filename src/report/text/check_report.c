#include "report/text/check_report.h"

#include "base/text.h"
#include "report/json_parts.h"
#include "report/phrases.h"
#include "report/text/hints.h"

enum { MOST_GROUPS = 25, MOST_TESTS_IN_GROUP = 3 };

static const char *const headings[FINDING_COUNT][2] = {
    [FINDING_BROKEN_RUN] = {"broken run", "broken runs"},
    [FINDING_UNEXPECTED_FAILURE] = {"unexpected failure", "unexpected failures"},
    [FINDING_CHANGED_FAILURE] = {"changed failure", "changed failures"},
    [FINDING_UNEXPECTED_PASS] = {"unexpected pass", "unexpected passes"},
    [FINDING_EXPIRED] = {"expired entry", "expired entries"},
};

const char *check_finding_test(const CheckReport *report, const Finding *finding)
{
    return finding->result ? history_test(report->project->history, finding->result->test)->id : NULL;
}

const Facets *check_finding_sample(const CheckReport *report, const Finding *finding)
{
    return finding->row != finding->result ? history_facets(report->project->history, finding->row->facets)
                                           : NULL;
}

/* The --tag that an edit needs when the registry lists configs and the run named none; otherwise "". */
static char *missing_config(const CheckReport *report)
{
    const GPtrArray *configs = report->project->registry->configs;
    GString *words = g_string_new(NULL);
    if (!report->check->run->number && g_str_equal(report->check->run->config, DEFAULT_CONFIG) &&
        !check_config_is_listed(report->project, report->check, NULL)) {
        g_autofree char *tag = g_strconcat("config=", configs->len > 1 ? "NAME" : configs->pdata[0], NULL);
        text_append_argument(words, "--tag", tag);
    }
    return g_string_free(words, FALSE);
}

char *check_resolving_command(const CheckReport *report, const Finding *finding)
{
    const char *program = report->project->program;
    g_autofree char *id = finding->entry ? text_shell_word(finding->entry->id) : NULL;
    g_autofree char *config = missing_config(report);
    switch (finding->kind) {
    case FINDING_UNEXPECTED_PASS:
        return id ? g_strconcat(program, " prune --write --accept", config, report->run_words, NULL) : NULL;
    case FINDING_UNEXPECTED_FAILURE:
    case FINDING_CHANGED_FAILURE:
        return g_strconcat(program, " add --write --reason TEXT",
                           report->project->registry->configs->len > 1 ? config : "", report->run_words,
                           NULL);
    case FINDING_EXPIRED: return g_strconcat(program, " explain ", id, NULL);
    default: return NULL;
    }
}

static bool print_tests(const CheckReport *report, const GPtrArray *findings, GError **error)
{
    /* "and 1 more" would take as much room as the test that it hides. */
    bool shows_all = report->all || findings->len <= MOST_TESTS_IN_GROUP + 1;
    guint shown = shows_all ? findings->len : MOST_TESTS_IN_GROUP;
    for (guint i = 0; i < shown; i++) {
        const Finding *finding = findings->pdata[i];
        g_autofree char *sample = facets_describe(check_finding_sample(report, finding));
        g_auto(Failure) failure = {0};
        if (finding->result) {
            term_put(STYLE_PLAIN, "      %s%s", check_finding_test(report, finding), *sample ? "  " : "");
            term_finish_with(STYLE_DIM, sample);
        }
        if (finding->row && finding->kind == FINDING_CHANGED_FAILURE &&
            !failure_load(&report->project->failures, finding->row->failure, &failure, error))
            return false;
        g_autofree char *now = failure.message ? failure_headline(&failure) : NULL;
        if (now || finding->note) {
            term_put(STYLE_DIM, "%s%s", finding->result ? "        " : "      ", now ? "now: " : "");
            term_finish_with(STYLE_DIM, now ? now : finding->note);
        }
    }
    if (shown < findings->len)
        term_line(STYLE_DIM, "      and %u more", findings->len - shown);
    return true;
}

static guint groups_shown(const CheckReport *report, guint count)
{
    return report->all ? count : MIN(count, MOST_GROUPS);
}

static void print_rest(const CheckReport *report, guint count, const char *what)
{
    if (groups_shown(report, count) < count)
        term_line(STYLE_DIM, "  and %u more %s; --all lists everything", count - MOST_GROUPS, what);
}

static bool print_by_cause(const CheckReport *report, GError **error)
{
    const GPtrArray *groups = report->check->causes->groups;
    for (guint i = 0; i < groups_shown(report, groups->len); i++) {
        const Cause *cause = groups->pdata[i];
        phrase_print_cause(cause);
        if (!print_tests(report, cause->members, error))
            return false;
    }
    print_rest(report, groups->len, "causes");
    return true;
}

static bool print_by_entry(const CheckReport *report, FindingKind kind, GError **error)
{
    g_autoptr(GPtrArray) groups = check_group_by_entry(report->check, kind);
    for (guint i = 0; i < groups_shown(report, groups->len); i++) {
        const GPtrArray *group = groups->pdata[i];
        const Entry *entry = ((Finding *)group->pdata[0])->entry;
        if (entry) {
            term_put(STYLE_PLAIN, "  %s:%u  ", entry->source.file, entry->source.line);
            term_put(STYLE_BOLD, "%s  ", entry->id);
            term_finish_with(STYLE_DIM, entry->notes.reason);
        } else {
            term_line(STYLE_PLAIN, "  under no entry");
        }
        if (!print_tests(report, group, error))
            return false;
    }
    print_rest(report, groups->len, "entries");
    return true;
}

static bool print_findings(const CheckReport *report, FindingKind kind, GError **error)
{
    if (kind == FINDING_BROKEN_RUN) {
        term_line(STYLE_PLAIN, "  %s", check_finding(report->check, 0)->note);
        return true;
    }
    if (kind == FINDING_UNEXPECTED_FAILURE)
        return print_by_cause(report, error);
    return print_by_entry(report, kind, error);
}

static void print_resolution(const CheckReport *report, FindingKind kind)
{
    static const char *const purposes[FINDING_COUNT] = {
        [FINDING_UNEXPECTED_FAILURE] = "if they cannot be fixed now",
        [FINDING_CHANGED_FAILURE] = "if the new failure is expected too",
        [FINDING_UNEXPECTED_PASS] = "stop expecting them to fail",
        [FINDING_EXPIRED] = "then remove the entry, or move its date",
    };
    for (guint i = 0; i < report->check->findings->len; i++) {
        const Finding *finding = check_finding(report->check, i);
        g_autofree char *command = finding->kind == kind ? check_resolving_command(report, finding) : NULL;
        if (command) {
            hint_print(command, purposes[kind]);
            return;
        }
    }
}

char *check_count_phrase(FindingKind kind, guint count)
{
    return phrase_count(count, headings[kind][0], headings[kind][1]);
}

char *check_summary(const Check *check)
{
    g_autoptr(GString) found = g_string_new(NULL);
    for (FindingKind kind = 0; kind < FINDING_COUNT; kind++) {
        g_autofree char *count = check_count_phrase(kind, check->counts[kind]);
        if (check->counts[kind])
            g_string_append_printf(found, "%s%s", found->len ? ", " : "", count);
    }
    g_autofree char *label = run_label(check->run);
    g_autofree char *counts = phrase_run_counts(check->run);
    return g_strdup_printf("%s in %s (%s)", text_or(found->str, "nothing unexpected"), label, counts);
}

bool check_print_text(const CheckReport *report, GError **error)
{
    const Check *check = report->check;
    for (FindingKind kind = 0; kind < FINDING_COUNT; kind++) {
        if (!check->counts[kind])
            continue;
        g_autofree char *heading = check_count_phrase(kind, check->counts[kind]);
        term_line(kind == FINDING_UNEXPECTED_PASS || kind == FINDING_EXPIRED ? STYLE_WARN : STYLE_BAD,
                  "%s:", heading);
        if (!print_findings(report, kind, error))
            return false;
        print_resolution(report, kind);
        term_newline();
    }
    g_autofree char *summary = check_summary(check);
    term_put(report->ok ? STYLE_GOOD : STYLE_BAD, "%s", report->ok ? "ok" : "FAILED");
    term_line(STYLE_PLAIN, ": %s", summary);
    return true;
}

static bool describe_finding(const CheckReport *report, const Finding *finding, Json *object, GError **error)
{
    const Entry *entry = finding->entry;
    g_autofree char *command = check_resolving_command(report, finding);
    json_set_text(object, "kind", finding_names[finding->kind]);
    json_set_text(object, "test", check_finding_test(report, finding));
    json_set_text(object, "entry", entry ? entry->id : NULL);
    json_set_text(object, "file", entry ? entry->source.file : NULL);
    json_object_object_add(object, "line", entry ? json_object_new_int64(entry->source.line) : NULL);
    json_set_text(object, "note", finding->note);
    json_set_text(object, "command", command);
    if (finding->row != finding->result)
        json_object_object_add(object, "sample", facets_to_json(check_finding_sample(report, finding)));
    if (!finding->row || !outcome_is_failing(finding->row->outcome))
        return true;
    g_auto(Failure) failure = {0};
    if (!failure_load(&report->project->failures, finding->row->failure, &failure, error))
        return false;
    g_autofree char *cause = cause_of(&failure);
    json_set_text(object, "message", failure.message);
    json_set_text(object, "cause", cause);
    return true;
}

bool check_print_json(const CheckReport *report, GError **error)
{
    g_autoptr(Json) root = json_object_new_object();
    json_set_bool(root, "ok", report->ok);
    Json *findings = json_add_array(root, "findings");
    for (guint i = 0; i < report->check->findings->len; i++)
        if (!describe_finding(report, check_finding(report->check, i), json_append_object(findings), error))
            return false;
    json_object_object_add(root, "run", json_from_run(report->check->run));
    json_print(root);
    return true;
}
