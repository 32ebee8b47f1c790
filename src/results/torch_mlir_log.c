/* The console output of torch-mlir's end-to-end runner, among whatever else a CI job printed. */
#include "base/text.h"
#include "results/formats.h"
#include "results/text_reader.h"

typedef struct {
    ResultReader *reader;
    GTree *failures; /* a failure's text comes later, in the summary */
    GString *open_text;
    guint64 listed, claimed;
    bool is_log, has_summary;
} TorchMlirLog;

static const OutcomeWord words[] = {{"PASS", OUTCOME_PASS},
                                    {"FAIL", OUTCOME_FAIL},
                                    {"XFAIL", OUTCOME_XFAIL, MARK_NO_TEXT},
                                    {"XPASS", OUTCOME_XPASS},
                                    {NULL, OUTCOME_LISTED}};

/* GitHub Actions starts each line of a saved log with a time. */
static const char *skip_timestamp(const char *line)
{
    size_t length = strspn(line, G_CSET_DIGITS "-T:.");
    bool stamped = length >= strlen("2026-01-01T00:00:00") && line[length] == 'Z';
    if (!stamped)
        return line;
    const char *rest = line + length + 1;
    if (*rest == ' ')
        rest++;
    return rest;
}

/* The name in `PASS - "name"`, or NULL. */
static char *parse_result(const char *line, Result *result)
{
    size_t length = strspn(line, G_CSET_A_2_Z);
    if (!length || !g_str_has_prefix(line + length, " - \""))
        return NULL;
    g_autofree char *word = g_strndup(line, length);
    const char *name = line + length + strlen(" - \"");
    const char *end = strchr(name, '"');
    *result = result_of_word(words, word);
    if (!end || result->outcome == OUTCOME_LISTED)
        return NULL;
    return g_strndup(name, (size_t)(end - name));
}

static void read_count(TorchMlirLog *log, const char *line)
{
    static const char *const labels[] = {
        "Passed: ", "Failed: ", "Expectedly Failed: ", "Unexpectedly Passed: ", NULL};
    if (text_starts_with_any(line, labels))
        log->claimed += g_ascii_strtoull(strchr(line, ':') + 1, NULL, 10);
}

static void text_free(void *text)
{
    g_string_free(text, TRUE);
}

static bool read_line(void *data, TextReader *input G_GNUC_UNUSED, const char *line, GError **error)
{
    static const char *const openings[] = {"TORCH_VERSION_FOR_COMPARISON", "*** RUNNING TEST: ", NULL};
    TorchMlirLog *log = data;
    line = skip_timestamp(line);
    size_t indent = strspn(line, " ");
    Result result;
    g_autofree char *name = parse_result(line + indent, &result);
    if (log->open_text && (indent >= 8 || !*line))
        text_append_paragraph(log->open_text, line + MIN(indent, 8));
    else if (name && indent)
        log->open_text = g_tree_lookup(log->failures, name);
    else
        log->open_text = NULL;
    if (log->has_summary && indent)
        read_count(log, line + indent);
    log->has_summary |= log->is_log && g_str_equal(line, "Summary:");
    log->is_log |= text_starts_with_any(line, openings);
    if (!name || indent)
        return true;
    if (log->has_summary)
        return fail(error, "a second run starts here; give the log of each config as a file of its own");
    log->is_log = true;
    log->listed++;
    if (result.outcome == OUTCOME_FAIL) {
        g_tree_insert(log->failures, g_steal_pointer(&name), g_string_new(NULL));
        return true;
    }
    result.test = (Test){.suite = "", .name = name};
    return reader_emit(log->reader, &result, error);
}

bool torch_mlir_log_read(ResultReader *reader, GError **error)
{
    g_autoptr(GTree) failures = text_tree_new(text_free);
    TorchMlirLog log = {.reader = reader, .failures = failures};
    if (!text_reader_lines(reader->stream, SCRUB_PLAIN, read_line, &log, error))
        return false;
    if (!log.is_log)
        return reader_refuse_unknown(reader, error);
    if (!log.has_summary)
        reader_break(reader, "the log has no 'Summary:': the run died");
    else if (log.claimed != log.listed)
        reader_break(reader,
                     "the summary counts %" G_GUINT64_FORMAT " tests, but the log shows %" G_GUINT64_FORMAT,
                     log.claimed, log.listed);
    for (GTreeNode *node = g_tree_node_first(failures); node; node = g_tree_node_next(node)) {
        const char *text = ((GString *)g_tree_node_value(node))->str;
        Result result = {
            .test = {.suite = "", .name = g_tree_node_key(node)},
            .outcome = OUTCOME_FAIL,
            .duration = -1,
            .text = text,
        };
        if (!*text)
            result.marks = MARK_NO_TEXT;
        else if (strstr(text, "Testing process terminated"))
            result.marks = MARK_CRASH;
        if (!reader_emit(reader, &result, error))
            return fail_in(error, reader->summary.name, 0);
    }
    return true;
}
