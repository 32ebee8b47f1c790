#include "results/pending_result.h"

#include "base/quick_string.h"

static void sample_clear(void *sample)
{
    facets_free((Facets *)((Result *)sample)->facets);
}

static PendingResult *new_nameless(void)
{
    PendingResult *pending = g_new(PendingResult, 1);
    *pending = (PendingResult){
        .result = {.duration = -1},
        .facets = facets_new(),
        .samples = g_array_new(FALSE, FALSE, sizeof(Result)),
        .strings = g_string_chunk_new(512),
    };
    g_array_set_clear_func(pending->samples, sample_clear);
    return pending;
}

static void set_name(PendingResult *pending, const TestName *name, const char *address)
{
    pending->result.test = (Test){
        .suite = pending_result_keep(pending, name->suite),
        .name = pending_result_keep(pending, name->name),
        .address = pending_result_keep(pending, address),
    };
}

PendingResult *pending_result_new_named(const TestName *name, const char *address)
{
    PendingResult *pending = new_nameless();
    set_name(pending, name, address);
    return pending;
}

static void name_by_runner(PendingResult *pending, const char *test)
{
    g_auto(TestName) name = test_name_parse(test);
    g_autofree char *address = test_is_node_id(test) ? test_node_id_without_group(test) : g_strdup(test);
    set_name(pending, &name, address);
}

void pending_result_restart(PendingResult *pending, const char *test)
{
    if (pending->samples->len)
        g_array_set_size(pending->samples, 0);
    facets_clear(pending->facets);
    g_string_chunk_clear(pending->strings);
    string_assign(pending->spelling, test, strlen(test));
    pending->result = (Result){.duration = -1};
    const char *name = test_name_in_id(test);
    if (!name) {
        name_by_runner(pending, test);
        return;
    }
    size_t name_start = (size_t)(name - test);
    string_assign(pending->suite, test, name_start ? name_start - strlen("::") : 0);
    pending->result.test = (Test){.suite = pending->suite->str, .name = pending->spelling->str + name_start};
}

PendingResult *pending_result_new(const char *test)
{
    PendingResult *pending = new_nameless();
    pending->spelling = g_string_new(NULL);
    pending->suite = g_string_new(NULL);
    pending_result_restart(pending, test);
    return pending;
}

void pending_result_free(PendingResult *pending)
{
    facets_free(pending->facets);
    g_array_unref(pending->samples);
    g_string_chunk_free(pending->strings);
    if (pending->spelling) {
        g_string_free(pending->spelling, TRUE);
        g_string_free(pending->suite, TRUE);
    }
    g_free(pending);
}

const char *pending_result_keep(PendingResult *pending, const char *text)
{
    if (!text)
        return NULL;
    return *text ? g_string_chunk_insert(pending->strings, text) : "";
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
