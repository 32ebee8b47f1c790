/* Runs each seed and finding through its target, as one test each. Start it at the top of the source. */
#include "tests/fuzz/targets.h"

typedef struct {
    const FuzzTarget *target;
    char path[];
} Input;

static void replay(const void *data)
{
    const Input *input = data;
    g_autofree char *bytes = NULL;
    size_t size;
    g_assert_true(g_file_get_contents(input->path, &bytes, &size, NULL));
    g_assert_true(fuzz_run(input->target, bytes, size));
}

static guint add_inputs(const FuzzTarget *target, const char *kind)
{
    g_autofree char *folder = g_build_filename("tests/fuzz", kind, target->name, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    guint count = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing)); count++) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *test = g_strconcat("/", path, NULL);
        Input *input = g_malloc(sizeof(Input) + strlen(path) + 1);
        input->target = target;
        g_stpcpy(input->path, path);
        g_test_add_data_func_full(test, input, replay, g_free);
    }
    return count;
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
        if (!add_inputs(target, "seeds"))
            g_error("the target '%s' has no seeds", target->name);
        add_inputs(target, "findings");
    }
    return g_test_run();
}
