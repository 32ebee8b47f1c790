#include "remote/parcel/glossary.h"

#include "base/size.h"
#include "remote/parcel/run_json.h"

/* Ingest keeps less, before stray bytes are replaced. */
#define MOST_FAILURE_BYTES MEBIBYTE

Glossary *glossary_new(void)
{
    Glossary *glossary = g_new0(Glossary, 1);
    glossary->names = history_new();
    glossary->failures = g_array_new(FALSE, FALSE, sizeof(Failure));
    g_array_set_clear_func(glossary->failures, (GDestroyNotify)failure_clear);
    return glossary;
}

void glossary_free(Glossary *glossary)
{
    history_free(glossary->names);
    g_array_unref(glossary->failures);
    g_free(glossary);
}

guint32 glossary_read_facets(Glossary *glossary, ByteCursor *cursor)
{
    g_autoptr(Facets) facets = facets_parse_checked(byte_cursor_text(cursor));
    cursor->is_spoilt |= !facets;
    return cursor->is_spoilt ? 0 : history_intern_facets(glossary->names, facets);
}

guint32 glossary_read_failure(Glossary *glossary, ByteCursor *cursor)
{
    const char *message = byte_cursor_text(cursor);
    const char *text = byte_cursor_text(cursor);
    cursor->is_spoilt |= strlen(message) + strlen(text) > MOST_FAILURE_BYTES;
    if (cursor->is_spoilt)
        return 0;
    Failure failure = {.message = g_strdup(message), .text = g_strdup(text)};
    g_array_append_val(glossary->failures, failure);
    glossary->failure_bytes += sizeof failure + strlen(message) + strlen(text);
    return glossary->failures->len;
}

const Failure *glossary_failure(const Glossary *glossary, guint32 number)
{
    return &g_array_index(glossary->failures, Failure, number - 1);
}

void glossary_forget_failures(Glossary *glossary)
{
    g_array_set_size(glossary->failures, 0);
    glossary->failure_bytes = 0;
}

static bool load_failure(void *data, guint32 number, Failure *failure, GError **error G_GNUC_UNUSED)
{
    const Failure *kept = glossary_failure(data, number);
    *failure = (Failure){.message = g_strdup(kept->message), .text = g_strdup(kept->text)};
    return true;
}

FailureSource glossary_failures(Glossary *glossary)
{
    return (FailureSource){.load = load_failure, .data = glossary};
}
