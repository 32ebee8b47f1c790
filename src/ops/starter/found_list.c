#include "ops/starter/found_list.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path_pattern.h"
#include "import/import.h"
#include "registry/list_presets.h"
#include "registry/load.h"

FoundList *found_list_new(const char *path, const char *format)
{
    FoundList *list = g_new0(FoundList, 1);
    list->path = g_strdup(path);
    list->format = format;
    return list;
}

FoundList *found_list_of_guess(const char *path, ListGuess *guess)
{
    FoundList *list = found_list_new(path, guess->format);
    list->guess = guess;
    return list;
}

FoundList *found_list_recognise(const char *root, const char *path)
{
    g_autofree char *on_disk = path_from_folder(root, path);
    const char *format = import_recognise(path).format;
    if (format && !g_file_test(on_disk, G_FILE_TEST_IS_DIR))
        return found_list_new(path, format);
    const char *preset = list_preset_recognise(path, on_disk);
    if (!preset)
        return NULL;
    g_autofree char *pattern = list_preset_path_pattern(preset, path);
    return found_list_new(pattern, preset);
}

void found_list_free(FoundList *list)
{
    g_free(list->path);
    g_free(list->why_left_out);
    g_clear_pointer(&list->guess, list_guess_free);
    g_clear_pointer(&list->reading, registry_free);
    g_free(list);
}

GPtrArray *found_lists_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)found_list_free);
}

FoundList *found_lists_find(const GPtrArray *lists, const char *path)
{
    for (guint i = 0; i < lists->len; i++) {
        FoundList *list = lists->pdata[i];
        g_auto(GStrv) pattern = path_pattern_split(list->path);
        if (g_str_equal(list->path, path) || path_pattern_fits(pattern, path))
            return list;
    }
    return NULL;
}

void starter_append_quoted(GString *text, const char *word)
{
    g_autoptr(Json) value = json_from_text(word);
    g_autofree char *quoted = json_printable_line(value);
    g_string_append(text, quoted);
}

void found_list_append_include(const FoundList *list, GString *text)
{
    bool has_keys = list->guess && list->guess->lines->len;
    g_string_append(text, has_keys ? "\n  - path: " : "\n  - {path: ");
    starter_append_quoted(text, list->path);
    if (!has_keys) {
        g_string_append_printf(text, ", format: %s}", list->format);
        return;
    }
    g_string_append_printf(text, "\n    format: %s", list->format);
    for (guint i = 0; i < list->guess->lines->len; i++)
        g_string_append_printf(text, "\n    %s", (char *)list->guess->lines->pdata[i]);
}

bool found_list_read(FoundList *list, const char *root, GError **error)
{
    g_autoptr(GString) text = g_string_new("version: 1\ninclude:");
    found_list_append_include(list, text);
    g_autofree char *path = g_build_filename(root, "its description", NULL);
    g_autoptr(Sources) sources = sources_new();
    sources_put(sources, path, text->str);
    g_autoptr(GError) fault = NULL;
    list->reading = registry_load(path, sources, importer_get(), &fault);
    if (list->reading)
        return true;
    /* No user has seen the registry that the fault may be placed in. */
    const char *place = strstr(fault->message, "its description:");
    return fail(error, "%s", place ? strstr(place, ": ") + strlen(": ") : fault->message);
}

bool found_list_is_onnx_backend(const FoundList *list)
{
    return list_preset_is_based_on(list->format, "onnx-backend");
}
