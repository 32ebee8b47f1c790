#include "rerun/onnx_case_run.h"

#include "tensor/onnx_model.h"
#include "tensor/tensor_io.h"
#include "tensor/value_files.h"

#define DATA_SET_PREFIX "test_data_set"

typedef struct {
    const CaseSetup *setup;
    const char *model_path;
    const OnnxModel *model;
    const char *data_set;
    CaseResult *strict, *relaxed;
} DataSetRun;

void case_result_clear(CaseResult *result)
{
    g_clear_pointer(&result->message, g_free);
    g_clear_pointer(&result->text, g_free);
}

/* A case is as bad as its worst data set, and one that gave no evidence outweighs a pass. */
static void record(CaseResult *result, Outcome outcome, const char *who, const DriverFault *fault)
{
    static const int weights[OUTCOME_COUNT] = {
        [OUTCOME_PASS] = 1, [OUTCOME_SKIP] = 2, [OUTCOME_FAIL] = 3, [OUTCOME_ERROR] = 4};
    if (weights[outcome] <= weights[result->outcome])
        return;
    case_result_clear(result);
    result->outcome = outcome;
    result->crashed = outcome == OUTCOME_ERROR && fault->crashed;
    if (fault->message)
        result->message = g_strconcat(who, fault->message, NULL);
    result->text = g_strdup(fault->output);
}

static void record_both(const DataSetRun *run, Outcome outcome, const char *who, const DriverFault *fault)
{
    record(run->strict, outcome, who, fault);
    record(run->relaxed, outcome, who, fault);
}

static void record_no_evidence(const DataSetRun *run, const char *why)
{
    record_both(run, OUTCOME_SKIP, "no evidence: ", &(DriverFault){.message = (char *)why});
}

/* Sets `outputs` or `fault`. */
static bool produce(const DataSetRun *run, Driver *driver, GPtrArray **outputs, DriverFault *fault,
                    GError **error)
{
    g_autoptr(Scratch) folder = scratch_new(error);
    if (!folder || !driver_run(driver, run->model_path, run->data_set, folder->path, fault, error))
        return false;
    if (fault->message)
        return true;
    g_autoptr(GError) unreadable = NULL;
    *outputs = values_load_outputs(folder->path, run->model, &unreadable);
    if (!*outputs) {
        g_autoptr(GString) cause = g_string_new(unreadable->message);
        g_string_replace(cause, folder->path, "outputs", 0);
        fault->message = g_strconcat("wrote an output that cannot be read: ", cause->str, NULL);
    }
    return true;
}

/* Leaves `outputs` NULL if the reference fails or disagrees with the stored outputs, as a reference can be
 * wrong too. */
static bool ask_reference(const DataSetRun *run, const GPtrArray *stored, GPtrArray **outputs, GError **error)
{
    if (!stored->len && driver_is_same(run->setup->reference, run->setup->subject)) {
        record_no_evidence(run, "no output is stored, and the reference is the subject itself");
        return true;
    }
    g_autoptr(GPtrArray) live = NULL;
    g_auto(DriverFault) fault = {0};
    if (!produce(run, run->setup->reference, &live, &fault, error))
        return false;
    if (live && stored->len) {
        g_autoptr(Comparison) check = compare_values(stored, live, run->setup->strict);
        if (check->mismatch)
            fault.message = g_strconcat("differs from the stored outputs: ", check->description, NULL);
    }
    if (fault.message)
        record_both(run, OUTCOME_SKIP, "no evidence: the reference ", &fault);
    else
        *outputs = g_steal_pointer(&live);
    return true;
}

static void judge(CaseResult *result, const GPtrArray *expected, const GPtrArray *actual,
                  const Tolerances *tolerances)
{
    g_autoptr(Comparison) comparison = compare_values(expected, actual, tolerances);
    DriverFault fault = {0};
    if (comparison->mismatch || !comparison->elements)
        fault.message = comparison->description;
    record(result, comparison->mismatch ? OUTCOME_FAIL : OUTCOME_PASS, "", &fault);
}

static void judge_both(const DataSetRun *run, const GPtrArray *expected, const GPtrArray *actual)
{
    judge(run->strict, expected, actual, run->setup->strict);
    judge(run->relaxed, expected, actual, run->setup->relaxed);
}

static bool try_data_set(const DataSetRun *run, GError **error)
{
    g_autoptr(GError) unreadable = NULL;
    g_autoptr(GPtrArray) stored = values_load_outputs(run->data_set, run->model, &unreadable);
    if (!stored) {
        record_no_evidence(run, unreadable->message);
        return true;
    }
    g_autoptr(GPtrArray) live = NULL;
    if (run->setup->reference && !ask_reference(run, stored, &live, error))
        return false;
    const GPtrArray *expected = run->setup->reference ? live : stored;
    if (!expected || !expected->len) {
        record_no_evidence(run, "there is no expected output");
        return true;
    }
    g_autoptr(GPtrArray) actual = NULL;
    g_auto(DriverFault) fault = {0};
    if (!produce(run, run->setup->subject, &actual, &fault, error))
        return false;
    if (!actual) {
        record_both(run, fault.crashed ? OUTCOME_ERROR : OUTCOME_FAIL, "the subject ", &fault);
        return true;
    }
    judge_both(run, expected, actual);
    /* Else the subject could be twice the tolerance away from them, with the reference in between. */
    if (live && stored->len)
        judge_both(run, stored, actual);
    if (expected->len < run->model->outputs->len)
        record_no_evidence(run, "the model has more outputs than there are expected ones");
    return true;
}

bool onnx_case_run(const CaseSetup *setup, const char *folder, CaseResult *strict, CaseResult *relaxed,
                   GError **error)
{
    g_autofree char *model_path = g_build_filename(folder, ONNX_MODEL_FILE, NULL);
    g_autoptr(GError) unreadable = NULL;
    g_autoptr(OnnxModel) model = onnx_model_open(model_path, &unreadable);
    g_autoptr(GPtrArray) names = model ? tensor_io_list(folder, &unreadable) : NULL;
    DataSetRun run = {
        .setup = setup,
        .model_path = model_path,
        .model = model,
        .strict = strict,
        .relaxed = relaxed,
    };
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *data_set = g_build_filename(folder, names->pdata[i], NULL);
        run.data_set = data_set;
        if (g_pattern_match_simple("test_data_*.npz", names->pdata[i]))
            record_no_evidence(&run, "the case has a data set in a .npz file, which cannot be read");
        else if (g_str_has_prefix(names->pdata[i], DATA_SET_PREFIX) && !try_data_set(&run, error))
            return false;
    }
    if (strict->outcome == OUTCOME_LISTED)
        record_no_evidence(&run, unreadable ? unreadable->message : "the case has no " DATA_SET_PREFIX "_*");
    return true;
}
