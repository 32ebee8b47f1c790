/* One <testcase> as it is being read, and the rules that turn its children into an outcome. */
#pragma once

#include "results/reader.h"
#include "results/xml.h"

typedef struct {
    GString *suite, *name, *message, *text, *output;
    Facets *facets;
    double duration;
    Outcome by_attribute;
    bool has_name, has_unknown_status;
    bool never_started; /* only googletest tells */

    Outcome by_failure, by_error, by_skip; /* OUTCOME_LISTED if there is no such child */
    bool failure_is_expected, had_failed_attempt, has_children;

    /* The child being read. */
    GString *child_message, *child_text, *child_type;
} JunitCase;

JunitCase junit_case_new(void);
void junit_case_clear(JunitCase *test);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JunitCase, junit_case_clear)

void junit_case_start(JunitCase *test, const XmlElement *element, const char *suite_path);
/* Whether an element of this name, directly in a testcase, tells how the test went. */
bool junit_case_start_child(JunitCase *test, const char *name, const XmlElement *element);
void junit_case_end_child(JunitCase *test, const char *name);
/* Whether a header may count it as a failure or an error. */
bool junit_case_shows_failure(const JunitCase *test);
/* Lends the case's strings. */
Result junit_case_result(JunitCase *test);
