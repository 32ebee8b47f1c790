#include "vcs/patch.h"

#include "vcs/library.h"

#include <git2.h>

/* That line claims a mode, which the file need not have. Equal texts give no such line, and no patch. */
static void append_without_index_line(GString *patch, const char *text)
{
    const char *index = strstr(text, "\nindex ");
    if (!index)
        return;
    g_string_append_len(patch, text, index - text);
    g_string_append(patch, strchr(index + 1, '\n'));
}

bool patch_append(GString *patch, const char *path, const char *before, const char *after, GError **error)
{
    vcs_need_library();
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
    git_patch *made = NULL;
    git_buf text = {0};
    bool ok = git_patch_from_buffers(&made, before, strlen(before), path, after, strlen(after), path,
                                     &options) == 0 &&
              git_patch_to_buf(&text, made) == 0;
    if (ok)
        append_without_index_line(patch, text.ptr);
    git_buf_dispose(&text);
    git_patch_free(made);
    return ok || fail_at(error, path, 0, "cannot make its patch");
}
