#include "results/draft.h"

static void sample_clear(void *sample)
{
    facets_free((Facets *)((Result *)sample)->facets);
}

Draft *draft_new_named(const TestName *name, const char *address)
{
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){
        {.duration = -1}, facets_new(), g_array_new(FALSE, FALSE, sizeof(Result)), g_string_chunk_new(256)};
    g_array_set_clear_func(draft->samples, sample_clear);
    draft->result.test = (Test){NULL, draft_keep(draft, name->suite), draft_keep(draft, name->name),
                                draft_keep(draft, address)};
    return draft;
}

Draft *draft_new(const char *test)
{
    g_auto(TestName) name = test_name_parse(test);
    g_autofree char *id = test_id_parse(test);
    return draft_new_named(&name, g_str_equal(id, test) ? NULL : test);
}

void draft_free(Draft *draft)
{
    facets_free(draft->facets);
    g_array_unref(draft->samples);
    g_string_chunk_free(draft->strings);
    g_free(draft);
}

const char *draft_keep(Draft *draft, const char *text)
{
    return text ? g_string_chunk_insert(draft->strings, text) : NULL;
}

void draft_add_sample(Draft *draft, const Result *sample, Facets *facets)
{
    Result kept = *sample;
    kept.message = draft_keep(draft, sample->message);
    kept.text = draft_keep(draft, sample->text);
    kept.facets = facets;
    g_array_append_val(draft->samples, kept);
}

void draft_mark_unfinished(Draft *draft)
{
    draft->result.outcome = OUTCOME_ERROR;
    draft->result.marks = MARK_CRASH;
    draft->result.message = UNFINISHED_MESSAGE;
}

bool draft_emit(Draft *draft, Reader *reader, GError **error)
{
    draft->result.facets = draft->facets;
    draft->result.samples = (Result *)draft->samples->data;
    draft->result.sample_count = draft->samples->len;
    return reader_emit(reader, &draft->result, error);
}
