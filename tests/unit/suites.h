/* Each file of unit tests registers its own. */
#pragma once

#include <glib.h>

void add_version_tests(void);
void add_condition_tests(void);
void add_registry_tests(void);
void add_narrowing_condition_tests(void);
void add_matching_tests(void);
void add_matcher_tests(void);
void add_point_index_tests(void);
void add_reading_tests(void);
void add_lineage_tests(void);
void add_environment_tests(void);
void add_judge_tests(void);
void add_tag_bound_tests(void);
void add_python_tests(void);
