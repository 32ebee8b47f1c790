#include "tests/fuzz/checks.h"

#include "base/file.h"
#include "base/text.h"

#include <unistd.h>

bool check_outcome(bool ok, const GError *error)
{
    if (ok)
        g_assert_no_error(error);
    else
        g_assert_true(error && *error->message);
    return ok;
}

void check_utf8(const char *text)
{
    g_assert_true(!text || g_utf8_validate(text, -1, NULL));
}

void check_facets(const Facets *facets)
{
    FACETS_EACH (facet, facets) {
        check_utf8(facet.key);
        check_utf8(facet.value);
    }
}

void check_span(const char *text, Span span)
{
    g_assert_cmpuint(span.start, <=, span.end);
    g_assert_cmpuint(span.end, <=, strlen(text));
    g_assert_true((text[span.start] & 0xC0) != 0x80 && (text[span.end] & 0xC0) != 0x80);
}

void check_line(const char *text, unsigned line)
{
    unsigned count = 1;
    for (; *text; text++)
        count += *text == '\n' || (*text == '\r' && text[1] != '\n');
    g_assert_cmpuint(line, >=, 1);
    g_assert_cmpuint(line, <=, count);
}

const char *fuzz_file(GBytes *bytes)
{
    static FILE *file;
    static char *path;
    if (!file) {
        file = file_open_scratch(NULL, NULL);
        g_assert_nonnull(file);
        path = g_strdup_printf("/dev/fd/%d", fileno(file));
    }
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    g_assert_true(!size || pwrite(fileno(file), data, size, 0) == (ssize_t)size);
    g_assert_no_errno(ftruncate(fileno(file), (off_t)size));
    return path;
}
