#include "tests/unit/suites.h"

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_version_tests();
    add_condition_tests();
    add_registry_tests();
    add_narrowing_condition_tests();
    add_matching_tests();
    add_matcher_tests();
    add_point_index_tests();
    add_reading_tests();
    add_lineage_tests();
    add_environment_tests();
    add_judge_tests();
    add_tag_bound_tests();
    add_python_tests();
    return g_test_run();
}
