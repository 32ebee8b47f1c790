/* Usage: commit-probe check [FILE...], or commit-probe commit MESSAGE [FILE NEW-TEXT]... */
#include "ops/edit/commit.h"

#include "base/file.h"

enum { REFUSED = 2 };

static bool check(Project *project, char **files, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (char **file = files; *file; file++)
        g_ptr_array_add(paths, *file);
    return commit_check_possible(project, paths->len ? paths : NULL, error);
}

static bool commit(Project *project, const char *message, char **pairs, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) rewrites = g_array_new(FALSE, FALSE, sizeof(Rewrite));
    for (char **pair = pairs; *pair; pair += 2) {
        Rewrite rewrite = {.path = pair[0], .before = file_read_text(pair[0], error), .after = pair[1]};
        if (!rewrite.before)
            return false;
        g_ptr_array_add(texts, rewrite.before);
        g_array_append_val(rewrites, rewrite);
    }
    g_autofree char *short_id = NULL;
    if (!commit_rewrites(project, rewrites, message, &short_id, error))
        return false;
    if (short_id)
        puts(short_id);
    return true;
}

static bool run(char **words, GError **error)
{
    g_autoptr(Project) project = project_open(&(ProjectOptions){0}, error);
    if (!project)
        return false;
    if (g_str_equal(words[0], "check"))
        return check(project, words + 1, error);
    return commit(project, words[1], words + 2, error);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (run(argv + 1, &error))
        return 0;
    fprintf(stderr, "%s\n", error->message);
    return REFUSED;
}
