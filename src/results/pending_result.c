#include "results/pending_result.h"

static void sample_clear(void *sample)
{
    facets_free((Facets *)((Result *)sample)->facets);
}

PendingResult *pending_result_new_named(const TestName *name, const char *address)
{
    PendingResult *pending = g_new(PendingResult, 1);
    *pending = (PendingResult){
        .result = {.duration = -1},
        .facets = facets_new(),
        .samples = g_array_new(FALSE, FALSE, sizeof(Result)),
        .strings = g_string_chunk_new(256),
    };
    g_array_set_clear_func(pending->samples, sample_clear);
    pending->result.test = (Test){
        .suite = pending_result_keep(pending, name->suite),
        .name = pending_result_keep(pending, name->name),
        .address = pending_result_keep(pending, address),
    };
    return pending;
}

PendingResult *pending_result_new(const char *test)
{
    g_auto(TestName) name = test_name_parse(test);
    g_autofree char *id = test_id_parse(test);
    if (g_str_equal(id, test))
        return pending_result_new_named(&name, NULL);
    g_autofree char *address = test_is_node_id(test) ? test_node_id_without_group(test) : g_strdup(test);
    return pending_result_new_named(&name, address);
}

void pending_result_free(PendingResult *pending)
{
    facets_free(pending->facets);
    g_array_unref(pending->samples);
    g_string_chunk_free(pending->strings);
    g_free(pending);
}

const char *pending_result_keep(PendingResult *pending, const char *text)
{
    return text ? g_string_chunk_insert(pending->strings, text) : NULL;
}

void pending_result_add_sample(PendingResult *pending, const Result *sample, Facets *facets)
{
    Result kept = *sample;
    kept.message = pending_result_keep(pending, sample->message);
    kept.text = pending_result_keep(pending, sample->text);
    kept.facets = facets;
    g_array_append_val(pending->samples, kept);
}

void pending_result_mark_unfinished(PendingResult *pending)
{
    pending->result.outcome = OUTCOME_ERROR;
    pending->result.marks = MARK_CRASH;
    pending->result.message = UNFINISHED_MESSAGE;
}

bool pending_result_emit(PendingResult *pending, ResultReader *reader, GError **error)
{
    pending->result.facets = pending->facets;
    pending->result.samples = (Result *)pending->samples->data;
    pending->result.sample_count = pending->samples->len;
    return reader_emit(reader, &pending->result, error);
}
