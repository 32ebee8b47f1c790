#include "results/results.h"

#include "results/formats.h"
#include "results/xml.h"

typedef struct {
    const char *name;
    bool (*is_meant)(const char *head, size_t length);
    bool (*read)(Reader *reader, GError **error);
} Format;

static const Format formats[] = {
    {"junit", xml_is_meant, junit_read},
};

static const Format list_format = {"list", NULL, test_list_read};

typedef struct {
    const ResultSink *sink;
    GPtrArray *passed_over;
    guint files_read;
} Visit;

static bool read_as(const Format *format, Stream *stream, Visit *visit, bool *is_foreign, GError **error)
{
    g_autoptr(GString) id = g_string_new(NULL);
    g_autoptr(Facets) shared_keys = facets_new();
    Reader reader = {
        stream, visit->sink, {stream_name(stream), format->name, .shared_keys = shared_keys}, id};
    bool ok = format->read(&reader, error);
    reader.summary.digest = stream_digest(stream);
    ok = ok && visit->sink->file_done(visit->sink->data, &reader.summary, error);
    visit->files_read += ok;
    *is_foreign = reader.is_foreign;
    g_free(reader.summary.broken);
    g_free(reader.summary.partial);
    return ok;
}

/* Only the name can tell a result file that was emptied or overwritten from a file of another kind. */
static bool is_named_like_results(const char *name)
{
    return g_regex_match_simple("\\.(xml|jsonl?|ndjson)(\\.(gz|xz|zst|bz2))?$", name,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool visit_results(Stream *stream, bool named, void *data, GError **error)
{
    Visit *visit = data;
    size_t length;
    const char *head = stream_head(stream, &length);
    const Format *format = formats;
    while (format < formats + G_N_ELEMENTS(formats) && !format->is_meant(head, length))
        format++;
    g_autoptr(GError) fault = NULL;
    bool is_foreign = !is_named_like_results(stream_name(stream));
    if (format == formats + G_N_ELEMENTS(formats))
        fail_at(&fault, stream_name(stream), 0, "%s",
                length ? "not a result file: it is in no format that unskip reads" : "the file is empty");
    else if (read_as(format, stream, visit, &is_foreign, &fault))
        return true;
    if (named || !is_foreign) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    g_ptr_array_add(visit->passed_over, g_strdup(stream_name(stream)));
    return true;
}

static bool visit_list(Stream *stream, bool named G_GNUC_UNUSED, void *visit, GError **error)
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
    return visit_paths(paths, visit_results, &(Visit){sink, passed_over}, error);
}

bool results_read_lists(const char *const *paths, const ResultSink *sink, GError **error)
{
    return visit_paths(paths, visit_list, &(Visit){sink}, error);
}
