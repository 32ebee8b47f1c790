#include "model/history/failure.h"

void failure_clear(Failure *failure)
{
    g_clear_pointer(&failure->message, g_free);
    g_clear_pointer(&failure->text, g_free);
}

bool failure_load(const FailureSource *source, guint32 number, Failure *failure, GError **error)
{
    if (number)
        return source->load(source->data, number, failure, error);
    *failure = (Failure){.message = g_strdup(""), .text = g_strdup("")};
    return true;
}
