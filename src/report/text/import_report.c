#include "report/text/import_report.h"

#include "base/text.h"
#include "report/phrases.h"

enum { MOST_OF_ONE_LIST = 10, MOST_OF_EACH_LIST = 3 };

void import_print_yaml(const char *yaml)
{
    fputs(yaml, stdout);
}

/* The regex that ties an entry to its module is long, and its exceptions may be hundreds. */
static char *describe_briefly(const Entry *entry)
{
    GString *text = g_string_new(NULL);
    selector_append_description(entry->match, text);
    const Clause *suite = selector_clause(entry->match, "suite");
    if (entry->source.description && suite && entry->match->clauses->len > 1 &&
        ((Pattern *)suite->patterns->pdata[0])->kind == PATTERN_REGEX) {
        g_autoptr(Selector) alone = selector_new();
        selector_add_clause(alone, suite);
        g_autofree char *written = selector_describe(alone);
        g_string_replace(text, written, "suite~…", 1);
    }
    guint excepts = entry->excepts->len;
    if (excepts)
        g_string_append_printf(text, " with %u %s", excepts, text_plural(excepts, "exception", "exceptions"));
    if (entry->when)
        g_string_append_printf(text, " when %s", entry->when_text);
    return g_string_free(text, FALSE);
}

void import_print_entry(const Entry *entry, const char *remark)
{
    g_autofree char *covered = describe_briefly(entry);
    term_put(STYLE_DIM, "%7u  ", entry->source.line);
    term_pad(STYLE_PLAIN, expect_names[entry->expect], strlen("xfail  "));
    term_put(STYLE_PLAIN, "%s  ", covered);
    if (remark)
        term_put(STYLE_WARN, "(%s)  ", remark);
    term_finish_with(STYLE_DIM, text_or(entry->notes.reason, ""));
}

void import_print_include(const FoundList *list)
{
    g_autoptr(GString) text = g_string_new(NULL);
    found_list_append_include(list, text);
    g_auto(GStrv) lines = g_strsplit(text->str + strlen("\n"), "\n", -1);
    for (char **line = lines; *line; line++)
        term_line(STYLE_PLAIN, "%s", *line);
}

static void print_rest(guint count, guint most)
{
    if (count > most)
        term_line(STYLE_DIM, "         and %u more; --all shows them", count - most);
}

static void print_entries(const ListPreview *preview, const PreviewedList *list, guint most)
{
    for (guint i = 0; i < MIN(list->assessments->len, most); i++) {
        const Assessment *assessment = list->assessments->pdata[i];
        bool misses = preview->knows_tests && assessment_tells_fit(assessment) && !assessment->matches_a_test;
        import_print_entry(assessment->entry, misses ? "no known test" : NULL);
    }
    print_rest(list->assessments->len, most);
}

static void print_warnings(const PreviewedList *list, WarningKind kind, guint most)
{
    guint count = 0;
    for (guint i = 0; i < list->warnings->len; i++) {
        const Warning *warning = list->warnings->pdata[i];
        if (warning->kind == kind && ++count <= most)
            term_line(STYLE_WARN, "  %s:%u: %s", warning->file, warning->line, warning->message);
    }
    print_rest(count, most);
}

static void print_better_matching(const PreviewedList *list)
{
    const MatchingTrial *better = &list->better;
    const char *format = list->account->description ? "" : "`format: pattern`, `pattern: '^(?<test>.+)$'`, ";
    term_line(STYLE_PLAIN,
              "  With %s`matches: %s` and `against: %s`, %u would. Check that against your harness.", format,
              matching_names[better->matches], against_names[better->against], better->matching);
}

static void print_fit(const ListPreview *preview, const PreviewedList *list)
{
    const ListFit *fit = &list->fit;
    g_autofree char *entries = phrase_count(fit->entries, "entry", "entries");
    term_line(STYLE_BOLD, "  %u of %s %s a known test.", fit->matching, entries,
              text_plural(fit->matching, "matches", "match"));
    guint others = list->assessments->len - fit->entries;
    if (others)
        term_line(STYLE_DIM, "  Not counted: %u for other configs or conditions, or for an allow-list.",
                  others);
    if (list_preview_is_wrong(preview, list))
        term_line(STYLE_BAD,
                  "  The description looks wrong, unless these runs lack its tests. No entry of it is dead.");
    if (list->better.matching)
        print_better_matching(list);
}

static void print_list(const ListPreview *preview, const PreviewedList *list, guint most)
{
    g_autofree char *account = account_describe(list->account);
    term_line(STYLE_BOLD, "%s", account);
    print_entries(preview, list, most);
    print_warnings(list, WARNING_NOT_UNDERSTOOD, most);
    print_warnings(list, WARNING_UNKNOWN_CONDITION, most);
    if (preview->knows_tests && list->assessments->len)
        print_fit(preview, list);
}

void import_print_preview(const ListPreview *preview, ImportLength length)
{
    const char *program = preview->project->program;
    if (preview->found) {
        term_line(STYLE_PLAIN, "No registry includes it. `%s init FILE` would describe it so:", program);
        import_print_include(preview->found);
        term_newline();
    }
    guint most = preview->lists->len == 1 ? MOST_OF_ONE_LIST : MOST_OF_EACH_LIST;
    if (length == IMPORT_ALL_LINES)
        most = G_MAXUINT;
    for (guint i = 0; i < preview->lists->len; i++)
        print_list(preview, &g_array_index(preview->lists, PreviewedList, i), most);
    if (!preview->lists->len)
        term_line(STYLE_PLAIN, "No list is included; `%s init FILE` describes one.", program);
    if (preview->source_files)
        term_line(STYLE_DIM, "Marks are read from %u source %s; name one to see them.", preview->source_files,
                  text_plural(preview->source_files, "file", "files"));
    if (preview->lists->len && !preview->knows_tests)
        term_line(STYLE_DIM,
                  "No test is known yet; `%s import FILE results.xml` counts the entries that match one.",
                  program);
}
