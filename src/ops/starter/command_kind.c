#include "ops/starter/command_kind.h"

#include "base/file.h"

static RunnerKind kind_of_name(const char *word)
{
    static const struct {
        const char *name;
        RunnerKind kind;
    } programs[] = {
        {"^(pytest|py\\.test)(-3)?$", RUNNER_PYTEST},
        {"^unittest$", RUNNER_UNITTEST},
        {"^ctest3?$", RUNNER_CTEST},
        {"^(llvm-)?lit(-\\d+|\\.py)?$", RUNNER_LIT},
    };
    g_autofree char *name = g_path_get_basename(word);
    for (size_t i = 0; i < G_N_ELEMENTS(programs) && !g_file_test(word, G_FILE_TEST_IS_DIR); i++)
        if (g_regex_match_simple(programs[i].name, name, G_REGEX_RAW, 0))
            return programs[i].kind;
    return RUNNER_NONE;
}

static RunnerKind kind_of_file(const char *word)
{
    if (g_str_has_suffix(word, ".py"))
        return file_holds(word, "unittest.main(") ? RUNNER_UNITTEST : RUNNER_NONE;
    g_autofree char *program = g_find_program_in_path(word);
    /* The name of a symbol, which is there whether the library is linked statically or not. */
    bool is_gtest =
        program && (file_holds(program, "testing8internal") || file_holds(program, "gtest_filter"));
    return is_gtest ? RUNNER_GTEST : RUNNER_NONE;
}

/* Wrappers such as `env`, `uv run` or `python -m` may come first. */
RunnerKind command_kind_of(const char *const *words)
{
    for (const char *const *word = words; *word; word++)
        if (strstr(*word, "{tests}") || strstr(*word, "{tests_file}"))
            return RUNNER_COMMAND;
    for (const char *const *word = words; *word; word++) {
        RunnerKind kind = kind_of_name(*word);
        if (!kind)
            kind = kind_of_file(*word);
        if (kind)
            return kind;
    }
    return RUNNER_NONE;
}
