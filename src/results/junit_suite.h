/* The results of one <testsuite>, corrected for what its producer is known to write as a pass. */
#pragma once

#include "results/junit_case.h"
#include "results/junit_producer.h"

typedef struct JunitSuite JunitSuite;

JunitSuite *junit_suite_new(ResultReader *reader, JunitProducer producer, const XmlElement *element);
void junit_suite_free(JunitSuite *suite);
/* Emits the case's result, now or at the suite's end. May change the case. */
bool junit_suite_add(JunitSuite *suite, JunitCase *test, GError **error);
/* For a suite that failed outside its tests, any of which may be the cause. */
void junit_suite_doubt_passes(JunitSuite *suite);
bool junit_suite_end(JunitSuite *suite, GError **error);
