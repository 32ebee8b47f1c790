#include "base/journal_edited.h"

#include "base/file.h"
#include "base/text.h"

static bool has_copies(const JournalFolder *folder, const RecordedFile *file)
{
    g_autofree char *real = record_name_copy(folder, file, REAL_COPY);
    g_autofree char *patched = record_name_copy(folder, file, PATCHED_COPY);
    return journal_folder_has(folder, real) && journal_folder_has(folder, patched);
}

static bool write_copies(const JournalFolder *folder, const RecordedFile *file, GError **error)
{
    g_autofree char *real = record_name_copy(folder, file, REAL_COPY);
    g_autofree char *patched = record_name_copy(folder, file, PATCHED_COPY);
    return journal_folder_write(folder, real, file->real, error) &&
           journal_folder_write(folder, patched, text_or(file->patched, ""), error);
}

static void remove_copies(const JournalFolder *folder, const RecordedFile *file)
{
    g_autofree char *real = record_name_copy(folder, file, REAL_COPY);
    g_autofree char *patched = record_name_copy(folder, file, PATCHED_COPY);
    journal_folder_remove(folder, real, NULL);
    journal_folder_remove(folder, patched, NULL);
}

/* It asks the very program that the user is told to run. Without git, only the real text itself will do. */
static bool is_mended(const JournalFolder *folder, const RecordedFile *file)
{
    g_autofree char *now = file_read_source(file->path, NULL);
    if (!now)
        return false;
    if (g_strcmp0(now, file->real) == 0)
        return true;
    g_autofree char *real = record_locate_copy(folder, file, REAL_COPY);
    g_autofree char *patched = record_locate_copy(folder, file, PATCHED_COPY);
    const char *words[] = {"git", "merge-file", "--stdout", file->path, patched, real, NULL};
    g_autofree char *merged = NULL;
    int status;
    return g_spawn_sync("/", (char **)words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                        NULL, &merged, NULL, &status, NULL) &&
           status == 0 && g_str_equal(merged, now);
}

bool edited_keep(const JournalFolder *folder, const RecordedFile *file, bool *is_kept, GError **error)
{
    g_autoptr(GPtrArray) record = record_load(folder, RECORD_OF_EDITED, error);
    if (!record || !write_copies(folder, file, error))
        return false;
    *is_kept = !is_mended(folder, file);
    if (!*is_kept) {
        remove_copies(folder, file);
        return true;
    }
    g_ptr_array_remove(record, (void *)record_find(record, file->path));
    record_add(record, file->path, file->real, file->patched);
    return record_save(folder, RECORD_OF_EDITED, record, error);
}

static GPtrArray *select_unmended(const JournalFolder *folder, const GPtrArray *record)
{
    GPtrArray *unmended = record_new();
    for (guint i = 0; i < record->len; i++) {
        const RecordedFile *file = record->pdata[i];
        if (!file->is_foreign && has_copies(folder, file) && !is_mended(folder, file))
            record_add(unmended, file->path, file->real, file->patched);
    }
    return unmended;
}

GPtrArray *edited_load(const JournalFolder *folder, GError **error)
{
    g_autoptr(GPtrArray) record = record_load(folder, RECORD_OF_EDITED, error);
    return record ? select_unmended(folder, record) : NULL;
}

GPtrArray *edited_update(const JournalFolder *folder, GError **error)
{
    g_autoptr(GPtrArray) record = record_load(folder, RECORD_OF_EDITED, error);
    if (!record)
        return NULL;
    GPtrArray *unmended = select_unmended(folder, record);
    for (guint i = 0; i < record->len; i++) {
        const RecordedFile *file = record->pdata[i];
        if (!file->is_foreign && !record_find(unmended, file->path))
            remove_copies(folder, file);
    }
    /* If that fails, the next command comes to the same end. */
    if (unmended->len < record->len)
        record_save(folder, RECORD_OF_EDITED, unmended, NULL);
    return unmended;
}

static void append_path(GString *command, const char *path)
{
    g_autofree char *tidy = path_tidy(path);
    g_autofree char *operand = g_strconcat(*tidy == '-' ? "./" : "", tidy, NULL);
    text_append_argument(command, NULL, operand);
}

char *edited_describe(const JournalFolder *folder, const RecordedFile *file)
{
    g_autofree char *shown = path_tidy(file->path);
    g_autofree char *real = record_locate_copy(folder, file, REAL_COPY);
    g_autofree char *patched = record_locate_copy(folder, file, PATCHED_COPY);
    GString *text = g_string_new(shown);
    if (g_file_test(file->path, G_FILE_TEST_EXISTS)) {
        g_string_append(text, " was edited while unskip had it patched, so it may lack entries; merge them "
                              "back with `git merge-file");
        append_path(text, file->path);
        append_path(text, patched);
        append_path(text, real);
    } else {
        g_string_append(text, " was moved or deleted while unskip had it patched; get it back with `cp");
        append_path(text, real);
        append_path(text, file->path);
    }
    g_string_append(text, "`, or if all is as you want it, `rm");
    append_path(text, real);
    g_string_append_c(text, '`');
    return g_string_free(text, FALSE);
}
