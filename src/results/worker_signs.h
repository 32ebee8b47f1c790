/* Whether xdist's workers made a pytest JUnit report. It does not say, but its times and its order can. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct WorkerSigns WorkerSigns;

WorkerSigns *worker_signs_new(void);
void worker_signs_free(WorkerSigns *signs);
/* For each testcase, in the report's order. */
void worker_signs_add(WorkerSigns *signs, const char *class_name, double duration, bool failed);
/* Whether other workers may still have been at work when the last failure came. */
bool worker_signs_suggest_workers(const WorkerSigns *signs, double session_time);
