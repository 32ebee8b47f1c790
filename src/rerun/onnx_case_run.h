/* Runs one ONNX case on the subject, and holds its outputs against the stored ones or a live reference's. */
#pragma once

#include "model/history/outcome.h"
#include "rerun/driver.h"
#include "tensor/compare.h"

typedef struct {
    Outcome outcome; /* a skip if there is nothing sound to compare with */
    bool crashed;
    char *message, *text;
} CaseResult;

void case_result_clear(CaseResult *result);

typedef struct {
    Driver *subject;
    Driver *reference; /* may be NULL */
    const Tolerances *strict, *relaxed;
} CaseSetup;

/* Judges the same outputs by both tolerances. Fails only if a driver cannot be started. */
bool onnx_case_run(const CaseSetup *setup, const char *folder, CaseResult *strict, CaseResult *relaxed,
                   GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CaseResult, case_result_clear)
