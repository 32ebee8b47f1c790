/* Runs each seed and finding through its target, as one test each. Start it at the top of the source. */
#include "tests/fuzz/mutations.h"
#include "tests/fuzz/targets.h"

#include <glob.h>

/* A short input gets more mutations than a long one. `-m thorough` makes many times as many. */
enum { MUTATED_BYTES = 64 * 1024, THOROUGH_FACTOR = 30 };

typedef struct {
    const FuzzTarget *target;
    char path[];
} Input;

static void replay_mutations(const FuzzTarget *target, const char *bytes, size_t size)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed((guint32)size);
    size_t count = MUTATED_BYTES / (size + 1) * (g_test_thorough() ? THOROUGH_FACTOR : 1);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GString) text = g_string_new_len(bytes, (gssize)size);
        mutate(text, chance);
        fuzz_run(target, text->str, text->len);
    }
}

static void replay(const void *data)
{
    const Input *input = data;
    g_autofree char *bytes = NULL;
    size_t size;
    g_assert_true(g_file_get_contents(input->path, &bytes, &size, NULL));
    g_assert_true(fuzz_run(input->target, bytes, size));
    if (input->target->more_seeds)
        replay_mutations(input->target, bytes, size);
}

static size_t add_matching(const FuzzTarget *target, const char *pattern)
{
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++) {
        const char *path = found.gl_pathv[i];
        g_autofree char *test = g_strconcat("/", target->name, "/", path, NULL);
        Input *input = g_malloc(sizeof(Input) + strlen(path) + 1);
        input->target = target;
        g_stpcpy(input->path, path);
        g_test_add_data_func_full(test, input, replay, g_free);
    }
    globfree(&found);
    return count;
}

static size_t add_inputs(const FuzzTarget *target, const char *kind)
{
    g_autofree char *pattern = g_build_filename("tests/fuzz", kind, target->name, "*", NULL);
    return add_matching(target, pattern);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
        if (!add_inputs(target, "seeds"))
            g_error("the target '%s' has no seeds", target->name);
        add_inputs(target, "findings");
        if (target->more_seeds) {
            add_matching(target, target->more_seeds);
            add_matching(target, "tests/fuzz/seeds/results/*");
        }
    }
    return g_test_run();
}
