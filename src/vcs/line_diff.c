#include "vcs/line_diff.h"

#include "vcs/library.h"

#include <git2.h>
#include <stdbool.h>

enum { MOST_VISITED_BYTES = 1024 * 1024 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_patch, git_patch_free)

static size_t size_of(GBytes *text)
{
    return text ? g_bytes_get_size(text) : 0;
}

static const void *data_of(GBytes *text)
{
    return size_of(text) ? g_bytes_get_data(text, NULL) : "";
}

/* The patch borrows both texts. */
static git_patch *compare(GBytes *before, GBytes *after, uint32_t flags)
{
    vcs_need_library();
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.context_lines = 0;
    options.flags = flags;
    git_patch *patch = NULL;
    git_patch_from_buffers(&patch, data_of(before), size_of(before), NULL, data_of(after), size_of(after),
                           NULL, &options);
    return patch;
}

void line_diff_visit(GBytes *before, GBytes *after, LineVisitor *visit, void *data)
{
    if (size_of(before) > MOST_VISITED_BYTES || size_of(after) > MOST_VISITED_BYTES)
        return;
    g_autoptr(git_patch) patch = compare(before, after, GIT_DIFF_IGNORE_WHITESPACE);
    const git_diff_hunk *hunk;
    const git_diff_line *line;
    size_t lines;
    for (size_t h = 0; patch && git_patch_get_hunk(&hunk, &lines, patch, h) == 0; h++) {
        visit(data, hunk->header, hunk->header_len);
        for (size_t i = 0; i < lines && git_patch_get_line_in_hunk(&line, patch, h, i) == 0; i++)
            visit(data, line->content, line->content_len);
    }
}

static unsigned trace_line(git_patch *patch, unsigned line)
{
    int wanted = (int)line;
    int earlier = wanted;
    const git_diff_hunk *hunk;
    for (size_t h = 0; git_patch_get_hunk(&hunk, NULL, patch, h) == 0; h++) {
        /* A hunk that only removes lines names the line before them. */
        int first = hunk->new_lines ? hunk->new_start : hunk->new_start + 1;
        if (wanted < first)
            break;
        if (wanted < first + hunk->new_lines)
            return 0;
        earlier += hunk->old_lines - hunk->new_lines;
    }
    return (unsigned)earlier;
}

void line_diff_trace(GBytes *before, GBytes *after, unsigned *lines, guint count)
{
    g_autoptr(git_patch) patch = compare(before, after, GIT_DIFF_FORCE_TEXT | GIT_DIFF_IGNORE_WHITESPACE_EOL);
    for (guint i = 0; i < count; i++)
        lines[i] = patch ? trace_line(patch, lines[i]) : 0;
}
