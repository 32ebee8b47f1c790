/* The fuzz targets. Each takes any bytes, and aborts if a property does not hold. A target's inputs are in
 * seeds/NAME and findings/NAME. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *name;
    /* It has one of these. Text is what file_read_text() lets through: UTF-8 without a NUL. */
    void (*take_text)(const char *text);
    void (*take_bytes)(GBytes *bytes);
    /* A glob, for a target that compares two parsers. `make test` gives it those files, the seeds of
     * `results` and its own, and mutations of each. */
    const char *more_seeds;
} FuzzTarget;

/* Ends with a NULL name. */
extern const FuzzTarget fuzz_targets[];

/* False if the target does not take such input. */
bool fuzz_run(const FuzzTarget *target, const void *data, size_t size);

void fuzz_catalog(const char *text);
void fuzz_condition(const char *text);
void fuzz_flat_json(GBytes *bytes);
void fuzz_gtest(const char *text);
void fuzz_iree(const char *text);
void fuzz_lines(const char *text);
void fuzz_lit(const char *text);
void fuzz_npy(GBytes *bytes);
void fuzz_onnx(GBytes *bytes);
void fuzz_onnxruntime(const char *text);
void fuzz_onnxscript(const char *text);
void fuzz_opinfo(const char *text);
void fuzz_plain_xml(GBytes *bytes);
void fuzz_pytorch_onnx(const char *text);
void fuzz_registry(const char *text);
void fuzz_results(GBytes *bytes);
void fuzz_sample(const char *text);
void fuzz_scrub(GBytes *bytes);
void fuzz_torch_mlir(const char *text);
void fuzz_version(const char *text);
