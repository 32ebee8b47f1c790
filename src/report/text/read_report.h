/* Prints results as they are read. As JSON they are unskip's own result format. */
#pragma once

#include "results/result.h"

typedef struct {
    bool json;
    bool samples;
    Json *held; /* the last line, kept back so that it can carry what is only known at the file's end */
    guint counts[OUTCOME_COUNT];
} ReadReport;

ResultSink read_report_sink(ReadReport *report);
void read_report_clear(ReadReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReadReport, read_report_clear)
