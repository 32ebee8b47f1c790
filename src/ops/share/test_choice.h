/* Chooses, by their names, the tests whose results a pull takes with new runs. It only saves work: the judge
 * says afterwards what is still missing. */
#pragma once

#include "model/history/run.h"
#include "model/match/registry.h"

typedef struct TestChoice TestChoice;

TestChoice *test_choice_new(const Registry *registry);
void test_choice_free(TestChoice *choice);
/* `contents` has the keys of the run's results. */
void test_choice_meet_run(TestChoice *choice, const Run *run, const Unpulled *contents);
/* Whether an entry or an exemption may cover the test. */
bool test_choice_wants(TestChoice *choice, const Test *test);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestChoice, test_choice_free)
