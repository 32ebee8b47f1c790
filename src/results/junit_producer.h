/* Tells which program wrote a JUnit file, as far as that changes what its results mean. */
#pragma once

#include "results/xml.h"

typedef enum {
    PRODUCER_UNKNOWN,
    PRODUCER_PYTEST,
    PRODUCER_GOOGLETEST,
    PRODUCER_CTEST,
    PRODUCER_LIT,
    PRODUCER_JEST,
    PRODUCER_VITEST,
    PRODUCER_PLAYWRIGHT,
    PRODUCER_GO_JUNIT_REPORT,
    PRODUCER_GOTESTSUM, /* or version 1 of go-junit-report, whose form it took */
    PRODUCER_NEXTEST,
} JunitProducer;

/* `tag` is "testsuites" or "testsuite", and `outer` is the producer of the element around it. */
JunitProducer junit_producer_of(const char *tag, const XmlElement *element, JunitProducer outer);
