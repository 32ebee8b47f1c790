/* A list of tests that exist: one a line, as an identity or a pytest node id. */
#include "base/file.h"
#include "base/text.h"
#include "results/formats.h"

static bool read_whole(Stream *stream, GString *text, GError **error)
{
    size_t length;
    do {
        const char *block;
        if (!stream_next(stream, &block, &length, error))
            return false;
        g_string_append_len(text, block, (gssize)length);
    } while (length);
    return file_check_text(stream_name(stream), text->str, text->len, error);
}

/* A wrong list would make live entries look dead, so anything that is not plainly one is refused. */
static const char *why_not_a_test(const char *line, bool first)
{
    if (first && strchr("<{", *line))
        return "this looks like a result file, not a list of tests; leave out --list";
    if (strchr(line, '\t'))
        return "the line has several columns; a list has one test a line";
    if (strchr(",;", *line) || strchr(",;", line[strlen(line) - 1]))
        return "the line has an empty column; a list has one test a line";
    if (g_str_has_prefix(line, "ERROR ") || g_str_has_prefix(line, "====") || g_str_has_prefix(line, "!!!!"))
        return "this is a runner's report of a problem, so the list may lack tests";
    return NULL;
}

/* A spreadsheet quotes a cell that holds a comma or a quote. */
static char *unquote(const char *line)
{
    size_t length = strlen(line);
    if (length < 3 || line[0] != '"' || line[length - 1] != '"')
        return g_strdup(line);
    GString *inner = g_string_new_len(line + 1, (gssize)length - 2);
    g_string_replace(inner, "\"\"", "\"", 0);
    return g_string_free(inner, FALSE);
}

bool test_list_read(ResultReader *reader, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!read_whole(reader->stream, text, error))
        return false;
    g_autoptr(GRegex) pytest_total = g_regex_new("^\\d+(/\\d+)? tests? collected.* in \\d", 0, 0, NULL);
    g_auto(GStrv) lines = text_lines(text->str);
    bool first = true;
    for (unsigned i = 0; lines[i]; i++) {
        if (!*g_strstrip(lines[i]) || *lines[i] == '#')
            continue;
        if (g_ascii_isdigit(*lines[i]) && g_regex_match(pytest_total, lines[i], 0, NULL)) {
            if (strstr(lines[i], "deselected") || strstr(lines[i], "error"))
                reader_mark_partial(reader, "%s", lines[i]);
            continue;
        }
        const char *fault = why_not_a_test(lines[i], first);
        if (fault)
            return fail_at(error, reader->summary.name, i + 1, "%s", fault);
        first = false;
        g_autofree char *line = unquote(lines[i]);
        g_auto(TestName) name = test_name_parse(line);
        Result listed = {
            .test = {.suite = name.suite, .name = name.name},
            .outcome = OUTCOME_LISTED,
            .duration = -1,
        };
        if (test_is_node_id(line))
            listed.test.address = line;
        if (!reader_emit(reader, &listed, error))
            return fail_in(error, reader->summary.name, i + 1);
    }
    return true;
}
