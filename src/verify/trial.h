/* Runs one ONNX case on the subject, and holds its outputs against the stored ones or a live reference's. */
#pragma once

#include "model/outcome.h"
#include "verify/compare.h"
#include "verify/driver.h"

typedef struct {
    Outcome outcome; /* a skip if there is nothing sound to compare with */
    bool crashed;
    char *message, *text;
} TrialResult;

void trial_result_clear(TrialResult *result);

typedef struct {
    Driver *subject;
    Driver *reference; /* may be NULL */
    const Tolerances *strict, *relaxed;
} Trial;

/* Judges the same outputs by both tolerances. Fails only if a driver cannot be started. */
bool trial_run(const Trial *trial, const char *folder, TrialResult *strict, TrialResult *relaxed,
               GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrialResult, trial_result_clear)
