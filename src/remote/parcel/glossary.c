#include "remote/parcel/glossary.h"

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

guint32 glossary_add_failure(Glossary *glossary, const char *message, const char *text)
{
    Failure failure = {.message = g_strdup(message), .text = g_strdup(text)};
    g_array_append_val(glossary->failures, failure);
    glossary->failure_bytes += sizeof failure + strlen(message) + strlen(text);
    return glossary->failures->len;
}

static bool load_failure(void *data, guint32 number, Failure *failure, GError **error G_GNUC_UNUSED)
{
    const Glossary *glossary = data;
    const Failure *kept = &g_array_index(glossary->failures, Failure, number - 1);
    *failure = (Failure){.message = g_strdup(kept->message), .text = g_strdup(kept->text)};
    return true;
}

FailureSource glossary_failures(Glossary *glossary)
{
    return (FailureSource){.load = load_failure, .data = glossary};
}
