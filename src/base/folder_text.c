#include "base/folder_text.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

static void member_clear(void *data)
{
    FolderMember *member = data;
    g_free(member->name);
    g_free(member->text);
}

GArray *folder_members_new(void)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(FolderMember));
    g_array_set_clear_func(members, member_clear);
    return members;
}

void folder_members_add(GArray *members, MemberKind kind, const char *name, const char *text)
{
    FolderMember member = {.kind = kind, .name = g_strdup(name), .text = g_strdup(text_or(text, ""))};
    g_array_append_val(members, member);
}

static void read_member(DIR *listing, const char *folder, const char *name, GArray *members)
{
    struct stat status;
    if (fstatat(dirfd(listing), name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        folder_members_add(members, MEMBER_UNREADABLE, name, NULL);
    } else if (S_ISDIR(status.st_mode)) {
        folder_members_add(members, MEMBER_FOLDER, name, NULL);
    } else if (S_ISLNK(status.st_mode)) {
        folder_members_add(members, MEMBER_LINK, name, NULL);
    } else if (S_ISREG(status.st_mode) && status.st_size == 0) {
        folder_members_add(members, MEMBER_FILE, name, "");
    } else {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *text = S_ISREG(status.st_mode) ? file_read_source(path, NULL) : NULL;
        folder_members_add(members, text ? MEMBER_FILE : MEMBER_UNREADABLE, name, text);
    }
}

GArray *folder_members_read(const char *folder, GError **error)
{
    DIR *listing = opendir(folder);
    if (!listing) {
        fail_at(error, folder, 0, "cannot open it as a folder: %s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(GArray) members = folder_members_new();
    errno = 0;
    for (const struct dirent *item; (item = readdir(listing)); errno = 0)
        if (!g_str_equal(item->d_name, ".") && !g_str_equal(item->d_name, ".."))
            read_member(listing, folder, item->d_name, members);
    bool ok = !errno || fail_at(error, folder, 0, "cannot read it: %s", g_strerror(errno));
    closedir(listing);
    return ok ? g_steal_pointer(&members) : NULL;
}

/* The kind's letter, the name, a space and the text. Both are escaped as in a URI. */
static void append_line(GString *out, MemberKind kind, const char *name, const char *text)
{
    g_string_append_c(out, (char)kind);
    g_string_append_uri_escaped(out, name, NULL, FALSE);
    g_string_append_c(out, ' ');
    g_string_append_uri_escaped(out, text, " ", FALSE);
    g_string_append_c(out, '\n');
}

GArray *folder_members_parse(const char *folder_text)
{
    GArray *members = folder_members_new();
    for (const char *line = folder_text; *line;) {
        const char *space = strchr(line, ' ');
        const char *end = strchr(line, '\n');
        g_assert(space && end && line < space && space < end);
        FolderMember member = {
            .kind = (MemberKind)*line,
            .name = g_uri_unescape_segment(line + 1, space, "/"),
            .text = g_uri_unescape_segment(space + 1, end, NULL),
            .line = {(size_t)(line - folder_text), (size_t)(end + 1 - folder_text)},
        };
        g_array_append_val(members, member);
        line = end + 1;
    }
    return members;
}

GHashTable *folder_members_index(const GArray *members)
{
    GHashTable *index = g_hash_table_new(digest_string_hash, g_str_equal);
    for (guint i = 0; i < members->len; i++)
        g_hash_table_insert(index, folder_member_at(members, i)->name, folder_member_at(members, i));
    return index;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const FolderMember *)a)->name, ((const FolderMember *)b)->name);
}

char *folder_text_of(GArray *members)
{
    g_array_sort(members, compare_names);
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < members->len; i++) {
        const FolderMember *member = folder_member_at(members, i);
        append_line(out, member->kind, member->name, member->text);
    }
    return g_string_free(out, FALSE);
}

char *folder_text_line(const char *name, const char *text)
{
    GString *out = g_string_new(NULL);
    append_line(out, MEMBER_FILE, name, text);
    return g_string_free(out, FALSE);
}

static void add_change(GArray *changes, const char *folder, const char *name, const char *old_text,
                       const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    replacements_add(changes, &(Replacement){.path = path, .text = text, .old_text = old_text});
}

/* New files come first, so that the folder is never empty. */
void folder_text_add_changes(const char *folder, const char *before, const char *after, GArray *changes)
{
    g_autoptr(GArray) old_members = folder_members_parse(before);
    g_autoptr(GArray) new_members = folder_members_parse(after);
    g_autoptr(GHashTable) old_index = folder_members_index(old_members);
    g_autoptr(GHashTable) new_index = folder_members_index(new_members);
    for (guint i = 0; i < new_members->len; i++) {
        const FolderMember *member = folder_member_at(new_members, i);
        const FolderMember *old = g_hash_table_lookup(old_index, member->name);
        if (!old)
            add_change(changes, folder, member->name, NULL, member->text);
        else if (!g_str_equal(old->text, member->text))
            add_change(changes, folder, member->name, old->text, member->text);
    }
    for (guint i = 0; i < old_members->len; i++) {
        const FolderMember *member = folder_member_at(old_members, i);
        if (!g_hash_table_contains(new_index, member->name))
            add_change(changes, folder, member->name, member->text, NULL);
    }
}
