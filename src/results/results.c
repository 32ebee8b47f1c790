#include "results/results.h"

#include "base/text.h"
#include "results/formats.h"
#include "results/json_walk.h"
#include "results/xml.h"

typedef struct {
    const char *name;
    bool (*read)(ResultReader *reader, GError **error);
    const char *json_paths[2]; /* all of them occur near the start of the file */
    bool (*is_meant)(const char *head, size_t length);
} ResultFormat;

static bool refuse_other_results(ResultReader *reader, GError **error)
{
    return fail_at(error, reader->summary.name, 0, "unskip does not read %s; have the runner write JUnit XML",
                   reader->summary.format);
}

static bool is_empty(const char *head G_GNUC_UNUSED, size_t length)
{
    return !length;
}

static bool has_nul(const char *head, size_t length)
{
    return memchr(head, '\0', MIN(length, 16));
}

static bool refuse_unreadable(ResultReader *reader, GError **error)
{
    size_t length;
    stream_head(reader->stream, &length);
    reader_refuse_unknown(reader, NULL);
    if (!length)
        return fail_at(error, reader->summary.name, 0, "the file is empty");
    return fail_at(error, reader->summary.name, 0,
                   "not a result file: it is binary, or UTF-16 that should be saved as UTF-8");
}

/* A log may start with a bracket too, but then with a time or a label. */
static bool looks_like_json(const char *head, size_t length G_GNUC_UNUSED)
{
    return g_regex_match_simple("^\\s*(\\{|\\[\\s*([]\"{[]|[-\\d.]+\\s*[],]))", text_skip_bom(head),
                                G_REGEX_RAW, 0);
}

static bool refuse_other_json(ResultReader *reader, GError **error)
{
    reader_refuse_unknown(reader, NULL);
    if (!json_walk_check(reader->stream, error))
        return false;
    reader->is_foreign = true;
    return fail_at(error, reader->summary.name, 0,
                   "not a result file: it is JSON, but in no format that unskip reads");
}

/* The first that fits is taken. */
static const ResultFormat formats[] = {
    {"junit", junit_read, .is_meant = xml_is_meant},
    {"nothing", refuse_unreadable, .is_meant = is_empty},
    {"binary", refuse_unreadable, .is_meant = has_nul},
    {"unskip", own_lines_read, {"unskip"}},
    {"unskip", own_lines_read, {"test", "outcome"}},
    {"pytest-reportlog", pytest_log_read, {"$report_type"}},
    {"pytest-json-report", pytest_report_read, {"exitcode", "summary"}},
    {"pytest-json-report", pytest_report_read, {"tests[].nodeid"}},
    {"pytest-json-report", pytest_report_read, {"collectors[].nodeid"}},
    {"googletest", gtest_read, {"testsuites[].testsuite"}},
    {"googletest", gtest_read, {"testsuites", "tests"}},
    {"lit", lit_read, {"__version__", "tests"}},
    {"lit", lit_read, {"tests[].code", "tests[].name"}},
    {"ctrf", ctrf_read, {"results.tests"}},
    {"jest", jest_read, {"testResults[].assertionResults"}},
    {"jest", jest_read, {"numTotalTests"}},
    {"go-test", go_read, .is_meant = go_is_meant},
    {"unskip", own_lines_read, {"test", "status"}},
    {"unskip", own_lines_read, {"name", "outcome"}},
    {"mocha's JSON", refuse_other_results, {"stats.passes"}},
    {"Playwright's JSON", refuse_other_results, {"config.rootDir", "suites"}},
    {"RSpec's JSON", refuse_other_results, {"examples[].status"}},
    {"libtest's JSON", refuse_other_results, {"event", "test_count"}},
    {"json", refuse_other_json, .is_meant = looks_like_json},
    /* Results can start anywhere in a log, so only reading it tells. */
    {"torch-mlir", torch_mlir_log_read},
};

static const ResultFormat list_format = {.name = "list", .read = test_list_read};

static bool has_paths(GHashTable *found, const ResultFormat *format)
{
    for (size_t i = 0; i < G_N_ELEMENTS(format->json_paths) && format->json_paths[i]; i++)
        if (!g_hash_table_contains(found, format->json_paths[i]))
            return false;
    return true;
}

static const ResultFormat *format_of(Stream *stream)
{
    size_t length;
    const char *head = stream_head(stream, &length);
    g_autoptr(GHashTable) paths = NULL;
    for (const ResultFormat *format = formats;; format++) {
        if (format->is_meant) {
            if (format->is_meant(head, length))
                return format;
            continue;
        }
        if (!paths)
            paths = json_head_paths(stream);
        if (has_paths(paths, format))
            return format;
    }
}

typedef struct {
    const ResultSink *sink;
    GPtrArray *passed_over;
    guint files_read;
} Visit;

static bool read_as(const ResultFormat *format, Stream *stream, Visit *visit, bool *is_foreign,
                    GError **error)
{
    g_autoptr(GString) id = g_string_new(NULL);
    g_autoptr(Facets) shared_keys = facets_new();
    g_autoptr(Facets) tags = facets_new();
    ResultReader reader = {
        .stream = stream,
        .sink = visit->sink,
        .summary =
            {
                .name = stream_name(stream),
                .format = format->name,
                .shared_keys = shared_keys,
                .tags = tags,
            },
        .id = id,
    };
    bool ok = format->read(&reader, error);
    reader.summary.digest = stream_digest(stream);
    ok = ok && visit->sink->file_done(visit->sink->data, &reader.summary, error);
    if (ok)
        visit->files_read++;
    *is_foreign = reader.is_foreign;
    g_free(reader.summary.broken);
    g_free(reader.summary.partial);
    g_free(reader.summary.packages);
    return ok;
}

static bool visit_results(Stream *stream, StreamOrigin origin, void *data, GError **error)
{
    Visit *visit = data;
    g_autoptr(GError) fault = NULL;
    bool is_foreign;
    if (read_as(format_of(stream), stream, visit, &is_foreign, &fault))
        return true;
    if (origin == STREAM_NAMED || !is_foreign) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    g_ptr_array_add(visit->passed_over, g_strdup(stream_name(stream)));
    return true;
}

static bool visit_list(Stream *stream, StreamOrigin origin G_GNUC_UNUSED, void *visit, GError **error)
{
    bool is_foreign;
    return read_as(&list_format, stream, visit, &is_foreign, error);
}

static bool visit_paths(const char *const *paths, StreamVisitor visitor, Visit *visit, GError **error)
{
    for (; *paths; paths++) {
        visit->files_read = 0;
        if (!stream_visit_path(*paths, visitor, visit, error))
            return false;
        if (!visit->files_read)
            return fail_at(error, *paths, 0, "it holds no result files");
    }
    return true;
}

bool results_read(const char *const *paths, const ResultSink *sink, GPtrArray *passed_over, GError **error)
{
    return visit_paths(paths, visit_results, &(Visit){.sink = sink, .passed_over = passed_over}, error);
}

char *results_describe_unproven(const FileSummary *file)
{
    if (!file->unproven_passes)
        return NULL;
    return g_strdup_printf("%s: %zu %s nothing: %s", file->name, file->unproven_passes,
                           text_plural(file->unproven_passes, "pass proves", "passes prove"),
                           text_or(file->why_unproven, "the file says `ambiguous` or `cached`"));
}

bool results_read_lists(const char *const *paths, const ResultSink *sink, GError **error)
{
    return visit_paths(paths, visit_list, &(Visit){.sink = sink}, error);
}
