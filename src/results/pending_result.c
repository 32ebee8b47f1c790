#include "results/pending_result.h"

static void sample_clear(void *sample)
{
    facets_free((Facets *)((Result *)sample)->facets);
}

PendingResult *pending_result_new_named(const TestName *name, const char *address)
{
    PendingResult *draft = g_new(PendingResult, 1);
    *draft = (PendingResult){
        {.duration = -1}, facets_new(), g_array_new(FALSE, FALSE, sizeof(Result)), g_string_chunk_new(256)};
    g_array_set_clear_func(draft->samples, sample_clear);
    draft->result.test = (Test){NULL, pending_result_keep(draft, name->suite),
                                pending_result_keep(draft, name->name), pending_result_keep(draft, address)};
    return draft;
}

PendingResult *pending_result_new(const char *test)
{
    g_auto(TestName) name = test_name_parse(test);
    g_autofree char *id = test_id_parse(test);
    return pending_result_new_named(&name, g_str_equal(id, test) ? NULL : test);
}

void pending_result_free(PendingResult *draft)
{
    facets_free(draft->facets);
    g_array_unref(draft->samples);
    g_string_chunk_free(draft->strings);
    g_free(draft);
}

const char *pending_result_keep(PendingResult *draft, const char *text)
{
    return text ? g_string_chunk_insert(draft->strings, text) : NULL;
}

void pending_result_add_sample(PendingResult *draft, const Result *sample, Facets *facets)
{
    Result kept = *sample;
    kept.message = pending_result_keep(draft, sample->message);
    kept.text = pending_result_keep(draft, sample->text);
    kept.facets = facets;
    g_array_append_val(draft->samples, kept);
}

void pending_result_mark_unfinished(PendingResult *draft)
{
    draft->result.outcome = OUTCOME_ERROR;
    draft->result.marks = MARK_CRASH;
    draft->result.message = UNFINISHED_MESSAGE;
}

bool pending_result_emit(PendingResult *draft, Reader *reader, GError **error)
{
    draft->result.facets = draft->facets;
    draft->result.samples = (Result *)draft->samples->data;
    draft->result.sample_count = draft->samples->len;
    return reader_emit(reader, &draft->result, error);
}
