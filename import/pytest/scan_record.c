#include "import/pytest/scan_record.h"

MaskMeaning mask_meaning_copy(const MaskMeaning *meaning)
{
    MaskMeaning copy = *meaning;
    copy.reference = g_strdup(meaning->reference);
    copy.when = g_strdup(meaning->when);
    copy.reason = g_strdup(meaning->reason);
    copy.comments = g_strdup(meaning->comments);
    return copy;
}

void mask_meaning_clear(MaskMeaning *meaning)
{
    g_free(meaning->reference);
    g_free(meaning->when);
    g_free(meaning->reason);
    g_free(meaning->comments);
    *meaning = (MaskMeaning){.expect = MEANS_NO_MASK};
}

static void meaning_free(void *meaning)
{
    mask_meaning_clear(meaning);
    g_free(meaning);
}

void mark_use_free(MarkUse *use)
{
    mask_meaning_clear(&use->meaning);
    char *texts[] = {use->call_when, use->classes,  use->function,       use->identity,
                     use->guard,     use->comments, use->function_digest};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_free(use);
}

static void oddity_free(void *oddity)
{
    g_free(((ScanOddity *)oddity)->text);
    g_free(oddity);
}

MarkScan *mark_scan_new(void)
{
    MarkScan *scan = g_new(MarkScan, 1);
    scan->uses = g_ptr_array_new_with_free_func((GDestroyNotify)mark_use_free);
    scan->definitions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, meaning_free);
    scan->star_imports = g_ptr_array_new_with_free_func(g_free);
    scan->imported_names = g_ptr_array_new_with_free_func(g_free);
    scan->called_tests = g_ptr_array_new_with_free_func(g_free);
    scan->oddities = g_ptr_array_new_with_free_func(oddity_free);
    return scan;
}

void mark_scan_free(MarkScan *scan)
{
    g_ptr_array_unref(scan->uses);
    g_hash_table_unref(scan->definitions);
    g_ptr_array_unref(scan->star_imports);
    g_ptr_array_unref(scan->imported_names);
    g_ptr_array_unref(scan->called_tests);
    g_ptr_array_unref(scan->oddities);
    g_free(scan);
}
