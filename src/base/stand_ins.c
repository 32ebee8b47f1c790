#include "base/stand_ins.h"

#include "base/file.h"
#include "base/known_paths.h"

enum { FIELD_WAY, FIELD_PATH, FIELD_NAME, FIELD_COUNT };

static void append_field(GString *index, const char *field)
{
    g_string_append_len(index, field, (gssize)strlen(field) + 1);
}

bool stand_ins_write(const Scratch *folder, const GArray *stand_ins, GError **error)
{
    static const char *const ways[] = {"told", "served", "in-place"};
    g_autoptr(GString) index = g_string_new(NULL);
    for (guint i = 0; i < stand_ins->len; i++) {
        const StandIn *stand_in = &g_array_index(stand_ins, StandIn, i);
        g_autofree char *real_path = path_resolve(stand_in->path);
        g_autofree char *name = g_path_get_basename(stand_in->path);
        append_field(index, ways[stand_in->way]);
        append_field(index, real_path);
        append_field(index, name);
        g_autofree char *for_tests = g_strdup_printf("%u", i);
        g_autofree char *for_unskip = g_strdup_printf("%u.told", i);
        if (!scratch_write(folder, for_tests, stand_in->text, error) ||
            !scratch_write(folder, for_unskip, stand_in->told_text, error))
            return false;
    }
    g_autofree char *path = scratch_path(folder, "index");
    return g_file_set_contents_full(path, index->str, (gssize)index->len, G_FILE_SET_CONTENTS_NONE, 0600,
                                    error);
}

/* Empty if the file cannot be read. */
static GPtrArray *read_fields(const char *folder, const char *name)
{
    GPtrArray *fields = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *bytes = NULL;
    gsize length = 0;
    g_file_get_contents(path, &bytes, &length, NULL);
    for (gsize at = 0; at < length; at += strlen(bytes + at) + 1)
        g_ptr_array_add(fields, g_strdup(bytes + at));
    return fields;
}

void stand_ins_read_log(const Scratch *folder, GHashTable *paths)
{
    g_autoptr(GPtrArray) logged = read_fields(folder->path, "read");
    for (guint i = 0; i < logged->len; i++)
        g_hash_table_add(paths, g_strdup(logged->pdata[i]));
}

GPtrArray *stand_ins_take_log(const Scratch *folder, const char *name)
{
    GPtrArray *fields = read_fields(folder->path, name);
    g_autofree char *path = scratch_path(folder, name);
    remove(path);
    return fields;
}

/* `told_files` maps a real path to the file that holds its text. */
static const char *find_told_file(void *told_files, const char *path)
{
    const char *known = known_real_path(path);
    g_autofree char *real_path = known ? g_strdup(known) : path_resolve(path);
    return g_hash_table_lookup(told_files, real_path);
}

static bool has_stand_in(void *told_files, const char *path)
{
    return find_told_file(told_files, path) != NULL;
}

static char *read_stand_in(void *told_files, const char *path, GError **error)
{
    return file_read_source(find_told_file(told_files, path), error);
}

Origin stand_ins_inherited(void)
{
    static GHashTable *told_files;
    const char *folder = g_getenv(STAND_INS_VARIABLE);
    if (!folder)
        return (Origin){0};
    if (!told_files) {
        told_files = g_hash_table_new(g_str_hash, g_str_equal);
        g_autoptr(GPtrArray) fields = read_fields(folder, "index");
        for (guint i = 0; i < fields->len / FIELD_COUNT; i++)
            g_hash_table_insert(told_files, g_strdup(fields->pdata[i * FIELD_COUNT + FIELD_PATH]),
                                g_strdup_printf("%s/%u.told", folder, i));
    }
    return (Origin){.governs = has_stand_in,
                    .has = has_stand_in,
                    .read = read_stand_in,
                    .read_folder = read_stand_in,
                    .data = told_files};
}
