#include "tests/fuzz/targets.h"

const FuzzTarget fuzz_targets[] = {
    {"catalog", fuzz_catalog},
    {"condition", fuzz_condition},
    {"flat-json", .take_bytes = fuzz_flat_json, .more_seeds = "tests/fixtures/reports/*.jsonl"},
    {"gtest", fuzz_gtest},
    {"iree", fuzz_iree},
    {"lines", fuzz_lines},
    {"lit", fuzz_lit},
    {"npy", .take_bytes = fuzz_npy},
    {"onnx", .take_bytes = fuzz_onnx},
    {"onnxruntime", fuzz_onnxruntime},
    {"onnxscript", fuzz_onnxscript},
    {"opinfo", fuzz_opinfo},
    {"plain-xml", .take_bytes = fuzz_plain_xml, .more_seeds = "tests/fixtures/reports/*.xml"},
    {"pytorch-onnx", fuzz_pytorch_onnx},
    {"registry", fuzz_registry},
    {"results", .take_bytes = fuzz_results},
    {"sample", fuzz_sample},
    {"scrub", .take_bytes = fuzz_scrub},
    {"torch-mlir", fuzz_torch_mlir},
    {"version", fuzz_version},
    {NULL},
};

bool fuzz_run(const FuzzTarget *target, const void *data, size_t size)
{
    if (target->take_bytes) {
        g_autoptr(GBytes) bytes = g_bytes_new(data, size);
        target->take_bytes(bytes);
        return true;
    }
    if (!g_utf8_validate_len(data, size, NULL))
        return false;
    g_autofree char *text = g_strndup(data, size);
    target->take_text(text);
    return true;
}
