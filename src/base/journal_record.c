#include "base/journal_record.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"

#include <sys/stat.h>
#include <unistd.h>

enum { RECORD_DEPTH = 4 };

static void recorded_file_free(void *data)
{
    RecordedFile *file = data;
    g_free(file->path);
    g_free(file->real);
    g_free(file->patched);
    g_free(file);
}

GPtrArray *record_new(void)
{
    return g_ptr_array_new_with_free_func(recorded_file_free);
}

/* The index of the first file whose path does not come before this one. */
static guint find_place(const GPtrArray *record, const char *path)
{
    guint low = 0;
    guint high = record->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (strcmp(((RecordedFile *)record->pdata[middle])->path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

RecordedFile *record_add(GPtrArray *record, const char *path, const char *real, const char *patched)
{
    RecordedFile *file = g_new(RecordedFile, 1);
    *file = (RecordedFile){.path = path_resolve(path), .real = g_strdup(real), .patched = g_strdup(patched)};
    g_ptr_array_insert(record, (int)find_place(record, file->path), file);
    return file;
}

static bool check_unchanged(const Replacement *file, GError **error)
{
    if (!file->old_text)
        return file_is_absent(file->path) ||
               fail_at(error, file->path, 0, "it is there by now, so nothing is written");
    g_autofree char *now = file_read_source(file->path, error);
    if (!now)
        return false;
    return g_str_equal(now, file->old_text) ||
           fail_at(error, file->path, 0, "it has changed since it was read, so nothing is written");
}

GPtrArray *record_of_replacements(const Replacement *files, guint count, GError **error)
{
    g_autoptr(GPtrArray) record = record_new();
    for (guint i = 0; i < count; i++) {
        if (!check_unchanged(&files[i], error))
            return NULL;
        if (g_strcmp0(files[i].old_text, files[i].text) != 0)
            record_add(record, files[i].path, files[i].old_text, files[i].text);
    }
    return g_steal_pointer(&record);
}

bool record_is_whole_edit(const char *name, const GPtrArray *record)
{
    return g_str_equal(name, RECORD_OF_WRITE) && record->len == 1;
}

const RecordedFile *record_find(const GPtrArray *record, const char *path)
{
    if (!record->len)
        return NULL;
    g_autofree char *resolved = path_resolve(path);
    guint place = find_place(record, resolved);
    if (place == record->len)
        return NULL;
    const RecordedFile *file = record->pdata[place];
    return !file->is_foreign && g_str_equal(file->path, resolved) ? file : NULL;
}

/* Lists in several folders may have one name. */
char *record_name_copy(const JournalFolder *folder, const RecordedFile *file, const char *ending)
{
    g_autofree char *base = g_path_get_basename(file->path);
    g_autofree char *inside = path_under(folder->top, file->path);
    guint32 place = (guint32)digest_wide(text_or(inside, file->path)).low;
    return g_strdup_printf("%.150s.%08x.%s", base, place, ending);
}

char *record_locate_copy(const JournalFolder *folder, const RecordedFile *file, const char *ending)
{
    g_autofree char *name = record_name_copy(folder, file, ending);
    return g_build_filename(folder->path, name, NULL);
}

/* git's own files name programs to run, so they are no part of the checkout. */
static bool is_in_checkout(const JournalFolder *folder, const char *path)
{
    g_autofree char *inside = path_under(folder->top, path);
    return inside && !g_regex_match_simple("(?i)(^|/)\\.git(/|$)", inside, G_REGEX_RAW, 0);
}

static bool was_written_here(const JournalFolder *folder, const char *path, Json *root)
{
    g_autofree char *seal = journal_folder_seal(folder);
    struct stat status;
    return json_member_is(root, "seal", seal) && lstat(path, &status) == 0 && status.st_uid == geteuid();
}

static RecordedFile *load_file(const JournalFolder *folder, Json *item, GPtrArray *record)
{
    g_autofree char *path = journal_unescape_path(folder, json_member_text(item, "path"));
    const char *real = json_member_text(item, "real");
    const char *patched = json_member_text(item, "patched");
    bool is_created = !real && json_member_is(item, "file", "created");
    bool is_deleted = !patched && json_member_is(item, "file", "deleted");
    if (!path || (!real && !is_created) || (!patched && !is_deleted))
        return NULL;
    return record_add(record, path, real, patched);
}

GPtrArray *record_load(const JournalFolder *folder, const char *name, GError **error)
{
    g_autoptr(GPtrArray) record = record_new();
    if (!journal_folder_has(folder, name))
        return g_steal_pointer(&record);
    g_autofree char *path = journal_folder_file(folder, name);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return NULL;
    g_autoptr(Json) root = json_parse(text, RECORD_DEPTH);
    Json *files = json_member(root, "files");
    bool is_trusted = was_written_here(folder, path, root);
    for (size_t i = 0; i < json_length(files); i++) {
        RecordedFile *file = load_file(folder, json_at(files, i), record);
        if (file)
            file->is_foreign = !is_trusted && !is_in_checkout(folder, file->path);
    }
    if (record->len && record->len == json_length(files))
        return g_steal_pointer(&record);
    fail_at(error, path, 0,
            "this journal is damaged, so a list may still lack entries that were lifted; check your lists "
            "with `git diff`, then delete it");
    return NULL;
}

bool record_save(const JournalFolder *folder, const char *name, const GPtrArray *record, GError **error)
{
    if (!record->len)
        return journal_folder_remove(folder, name, error);
    g_autoptr(Json) root = json_object_new_object();
    g_autofree char *seal = journal_folder_seal(folder);
    json_set_text(root, "seal", seal);
    Json *files = json_add_array(root, "files");
    for (guint i = 0; i < record->len; i++) {
        const RecordedFile *file = record->pdata[i];
        g_autofree char *path = journal_escape_path(folder, file->path);
        Json *item = json_append_object(files);
        json_set_text(item, "path", path);
        /* Source need not be UTF-8, and json-c keeps any byte. */
        if (file->real)
            json_object_object_add(item, "real", json_object_new_string(file->real));
        else
            json_set_text(item, "file", "created");
        if (file->patched)
            json_object_object_add(item, "patched", json_object_new_string(file->patched));
        else
            json_set_text(item, "file", "deleted");
    }
    return journal_folder_write(folder, name, json_line(root), error);
}
