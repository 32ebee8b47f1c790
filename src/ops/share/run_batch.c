#include "ops/share/run_batch.h"

#include "base/size.h"

enum { RUNS_IN_BATCH = 2000 };
#define RUN_BYTES_IN_BATCH (20 * MEBIBYTE)
#define FAILURE_BYTES_IN_BATCH (32 * MEBIBYTE)

RunBatch run_batch_new(void)
{
    Glossary *glossary = glossary_new();
    return (RunBatch){.glossary = glossary, .failures = glossary_failures(glossary), .runs = runs_new()};
}

void run_batch_clear(RunBatch *batch)
{
    glossary_free(batch->glossary);
    g_ptr_array_unref(batch->runs);
}

static size_t size_of(GBytes *bytes)
{
    return bytes ? g_bytes_get_size(bytes) : 0;
}

void run_batch_add(RunBatch *batch, Run *run)
{
    size_t unpulled_bytes = 0;
    if (run->unpulled)
        test_set_bytes(run->unpulled->tests, &unpulled_bytes);
    batch->bytes += run->rows->len * sizeof(Row) + unpulled_bytes;
    batch->bytes += size_of(run->code.entries) + size_of(run->code.masks);
    g_ptr_array_add(batch->runs, run);
}

bool run_batch_is_full(const RunBatch *batch)
{
    return batch->bytes >= RUN_BYTES_IN_BATCH || batch->runs->len >= RUNS_IN_BATCH ||
           batch->glossary->failure_bytes >= FAILURE_BYTES_IN_BATCH;
}

Arrivals run_batch_arrivals(const RunBatch *batch)
{
    return (Arrivals){.runs = batch->runs, .history = batch->glossary->names, .failures = &batch->failures};
}

void run_batch_empty(RunBatch *batch)
{
    g_ptr_array_set_size(batch->runs, 0);
    glossary_forget_failures(batch->glossary);
    batch->bytes = 0;
}
