#include "ops/proof/line_edits.h"

#include "base/digest.h"

enum { MOST_BYTES = 4 * 1024 * 1024 };
enum { IN_BEFORE, IN_AFTER, IN_LATER, VERSION_COUNT };

/* NULL unless the blob is text of a modest size. */
static char *read_text(Vcs *vcs, const ObjectId *blob)
{
    g_autoptr(GBytes) bytes = vcs_read_blob(vcs, blob);
    gsize size = 0;
    const char *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    if (!size || size > MOST_BYTES || memchr(data, '\0', size))
        return NULL;
    return g_strndup(data, size);
}

/* Blank lines and lone brackets come and go with any edit. */
static bool is_telling(const char *line)
{
    return line[strspn(line, " \t\r{}()[],;")] != '\0';
}

/* Cuts up the text, and lends its lines to `counts`. */
static void count_lines(GHashTable *counts, char *text, int version)
{
    while (text) {
        char *line = strsep(&text, "\n");
        if (!is_telling(line))
            continue;
        int *by_version = g_hash_table_lookup(counts, line);
        if (!by_version) {
            by_version = g_new0(int, VERSION_COUNT);
            g_hash_table_insert(counts, line, by_version);
        }
        by_version[version]++;
    }
}

static bool keeps_edits(GHashTable *counts)
{
    bool has_edit = false;
    GHashTableIter lines;
    g_hash_table_iter_init(&lines, counts);
    for (void *value; g_hash_table_iter_next(&lines, NULL, &value);) {
        const int *count = value;
        bool is_added = count[IN_AFTER] > count[IN_BEFORE];
        bool is_removed = count[IN_AFTER] < count[IN_BEFORE];
        if ((is_added && count[IN_LATER] < count[IN_AFTER]) ||
            (is_removed && count[IN_LATER] > count[IN_AFTER]))
            return false;
        has_edit |= is_added || is_removed;
    }
    return has_edit;
}

bool line_edits_are_in(Vcs *vcs, const ObjectId *before, const ObjectId *after, const ObjectId *later)
{
    if (object_id_equal(before, later))
        return false;
    g_autofree char *after_text = read_text(vcs, after);
    g_autofree char *later_text = after_text ? read_text(vcs, later) : NULL;
    g_autofree char *before_text = later_text ? read_text(vcs, before) : NULL;
    if (!later_text || (!before_text && object_id_is_set(before)))
        return false;
    g_autoptr(GHashTable) counts = g_hash_table_new_full(digest_string_hash, g_str_equal, NULL, g_free);
    count_lines(counts, before_text, IN_BEFORE);
    count_lines(counts, after_text, IN_AFTER);
    count_lines(counts, later_text, IN_LATER);
    return keeps_edits(counts);
}
