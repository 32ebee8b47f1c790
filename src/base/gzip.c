#include "base/gzip.h"

#include <archive.h>
#include <archive_entry.h>

static la_ssize_t append(struct archive *archive G_GNUC_UNUSED, void *out, const void *bytes, size_t size)
{
    g_string_append_len(out, bytes, (gssize)size);
    return (la_ssize_t)size;
}

GBytes *gzip_text(const char *text)
{
    GString *out = g_string_new(NULL);
    struct archive *archive = archive_write_new();
    archive_write_set_format_raw(archive);
    archive_write_add_filter_gzip(archive);
    archive_write_set_options(archive, "gzip:!timestamp");
    /* A browser takes padding for damage. */
    archive_write_set_bytes_in_last_block(archive, 1);
    archive_write_open(archive, out, NULL, append, NULL);

    struct archive_entry *file = archive_entry_new();
    archive_entry_set_filetype(file, AE_IFREG);
    archive_write_header(archive, file);
    archive_write_data(archive, text, strlen(text));
    archive_entry_free(file);
    archive_write_free(archive);
    return g_string_free_to_bytes(out);
}
