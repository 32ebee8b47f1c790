#include "registry/list_presets.h"

#include "base/embedded.h"
#include "base/text.h"
#include "registry/fields.h"

#define FOLDER "registry/lists/"
#define ENDING ".yaml"

typedef struct {
    const char *name;
    YamlTree *tree;
    GRegex *usual_path;
    GPtrArray *usual_texts; /* of GRegex, which must all match */
} ListPreset;

static GRegex *compile(const YamlNode *node)
{
    return g_regex_new(node->text, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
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
        preset.usual_path = compile(yaml_get(preset.tree->root, "usual_path"));
        preset.usual_texts = g_ptr_array_new();
        const YamlNode *texts = yaml_get(preset.tree->root, "usual_text");
        for (guint i = 0; i < fields_count(texts); i++)
            g_ptr_array_add(preset.usual_texts, compile(fields_item(texts, i)));
        g_array_append_val(presets, preset);
    }
    return presets;
}

static const GArray *all_presets(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, read_presets, NULL);
}

static const ListPreset *find_preset(const char *name)
{
    for (guint i = 0; list_preset_names()[i]; i++)
        if (g_str_equal(list_preset_names()[i], name))
            return &g_array_index(all_presets(), ListPreset, i);
    return NULL;
}

const YamlTree *list_preset_find(const char *name)
{
    const ListPreset *preset = find_preset(name);
    return preset ? preset->tree : NULL;
}

bool list_preset_is_based_on(const char *format, const char *base)
{
    while (!g_str_equal(format, base) && list_preset_find(format))
        format = yaml_get(list_preset_find(format)->root, "format")->text;
    return g_str_equal(format, base);
}

static bool has_usual_content(const ListPreset *preset, const char *path)
{
    if (list_preset_is_based_on(preset->name, "folder"))
        return g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return false;
    for (guint i = 0; i < preset->usual_texts->len; i++)
        if (!g_regex_match(preset->usual_texts->pdata[i], text_skip_bom(text), 0, NULL))
            return false;
    return true;
}

/* Of two presets that fit, the one that is built on the other knows more. */
const char *list_preset_recognise(const char *relative, const char *path)
{
    const char *found = NULL;
    for (guint i = 0; i < all_presets()->len; i++) {
        const ListPreset *preset = &g_array_index(all_presets(), ListPreset, i);
        if (!g_regex_match(preset->usual_path, relative, 0, NULL) || !has_usual_content(preset, path))
            continue;
        if (!found || list_preset_is_based_on(preset->name, found))
            found = preset->name;
    }
    return found;
}

char *list_preset_path_pattern(const char *name, const char *relative)
{
    g_autoptr(GMatchInfo) found = NULL;
    int start = -1;
    int end = -1;
    if (g_regex_match(find_preset(name)->usual_path, relative, 0, &found))
        g_match_info_fetch_named_pos(found, "star", &start, &end);
    if (start < 0)
        return g_strdup(relative);
    return g_strdup_printf("%.*s*%s", start, relative, relative + end);
}
