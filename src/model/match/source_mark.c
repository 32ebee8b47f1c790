#include "model/match/source_mark.h"

SourceMark *source_mark_new(void)
{
    return g_new0(SourceMark, 1);
}

void source_mark_free(SourceMark *mark)
{
    g_free(mark->key);
    g_free(mark->definition);
    g_free(mark->function_digest);
    g_free(mark->module);
    g_clear_pointer(&mark->positions, g_hash_table_unref);
    g_free(mark);
}
