#include "rerun/survey.h"

static void program_free(void *data)
{
    ShardedProgram *program = data;
    g_free(program->lit_name);
    g_free(program->suite);
    g_free(program->path);
    g_free(program);
}

static void suite_free(void *data)
{
    LitSuite *suite = data;
    g_free(suite->root);
    g_strfreev(suite->features);
    g_free(suite);
}

Survey *survey_new(void)
{
    Survey *survey = g_new0(Survey, 1);
    survey->lit_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    survey->programs = g_ptr_array_new_with_free_func(program_free);
    survey->lit_suites = g_ptr_array_new_with_free_func(suite_free);
    return survey;
}

void survey_free(Survey *survey)
{
    g_free(survey->build_folder);
    g_hash_table_unref(survey->lit_names);
    g_ptr_array_unref(survey->programs);
    g_ptr_array_unref(survey->lit_suites);
    g_free(survey);
}
