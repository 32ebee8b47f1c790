#include "registry/list_presets.h"

#include "base/embedded.h"

#define FOLDER "registry/lists/"
#define ENDING ".yaml"

typedef struct {
    const char *name;
    YamlTree *tree;
    GRegex *usual_path;
    GRegex *usual_text; /* NULL if the path says enough */
} ListPreset;

static GRegex *compile_key(const YamlTree *tree, const char *key)
{
    const YamlNode *node = yaml_get(tree->root, key);
    return node ? g_regex_new(node->text, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL) : NULL;
}

static void *read_names(void *unused G_GNUC_UNUSED)
{
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (!g_str_has_prefix(file->path, FOLDER))
            continue;
        const char *name = file->path + strlen(FOLDER);
        g_ptr_array_add(names, g_strndup(name, strlen(name) - strlen(ENDING)));
    }
    return g_ptr_array_free(names, FALSE);
}

const char *const *list_preset_names(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, read_names, NULL);
}

static void *read_presets(void *unused G_GNUC_UNUSED)
{
    GArray *presets = g_array_new(FALSE, FALSE, sizeof(ListPreset));
    for (const char *const *name = list_preset_names(); *name; name++) {
        g_autofree char *path = g_strconcat(FOLDER, *name, ENDING, NULL);
        ListPreset preset = {.name = *name, .tree = yaml_tree_parse(path, embedded_text(path), NULL)};
        preset.usual_path = compile_key(preset.tree, "usual_path");
        preset.usual_text = compile_key(preset.tree, "usual_text");
        g_array_append_val(presets, preset);
    }
    return presets;
}

static const GArray *all_presets(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, read_presets, NULL);
}

const YamlTree *list_preset_find(const char *name)
{
    for (guint i = 0; list_preset_names()[i]; i++)
        if (g_str_equal(list_preset_names()[i], name))
            return g_array_index(all_presets(), ListPreset, i).tree;
    return NULL;
}

static bool has_usual_text(const ListPreset *preset, const char *path)
{
    g_autofree char *text = NULL;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, NULL, NULL) &&
           g_regex_match(preset->usual_text, text, 0, NULL);
}

/* Of two presets that fit, the one that is built on the other knows more. */
const char *list_preset_recognise(const char *relative, const char *path)
{
    const char *found = NULL;
    for (guint i = 0; i < all_presets()->len; i++) {
        const ListPreset *preset = &g_array_index(all_presets(), ListPreset, i);
        if (!preset->usual_path || !g_regex_match(preset->usual_path, relative, 0, NULL))
            continue;
        if (preset->usual_text && !has_usual_text(preset, path))
            continue;
        if (!found || list_preset_find(yaml_get(preset->tree->root, "format")->text))
            found = preset->name;
    }
    return found;
}
