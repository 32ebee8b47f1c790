#include "registry/include_load.h"

#include "registry/description_load.h"
#include "registry/list_presets.h"

static GPtrArray *join_words(const char *const *some, const char *const *others)
{
    GPtrArray *words = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (; *some; some++)
        g_ptr_array_add(words, (char *)*some);
    for (; *others; others++)
        g_ptr_array_add(words, (char *)*others);
    return words;
}

GPtrArray *include_format_names(const Importer *importer)
{
    return join_words(importer->formats, list_preset_names());
}

static bool load_plain_keys(const Fields *fields, const YamlNode *node, Include *include)
{
    for (const char *const *key = description_keys; *key; key++)
        if (yaml_get(node, *key))
            return fields_fail(
                fields, yaml_get(node, *key),
                "'%s' is for an include whose 'format' is pattern, data, strings, folder or a preset", *key);
    if (!fields_interned(fields, node, "config", &include->config) ||
        !fields_choice(fields, node, "expect", expect_names, &include->expect))
        return false;
    return include->format || (!include->config && include->expect < 0) ||
           fields_fail(fields, node, "'config' and 'expect' are for an include with a 'format'");
}

bool include_load(const Fields *fields, const YamlNode *node, const Importer *importer, LoadedInclude *loaded)
{
    Include *include = &loaded->include;
    include->expect = -1;
    if (node->kind != YAML_MAP) {
        include->path = g_intern_string(node->text);
        return fields_check_text(fields, node, "include");
    }
    g_autoptr(GPtrArray) keys =
        join_words((const char *const[]){"path", "format", "config", "expect", NULL}, description_keys);
    g_autoptr(GPtrArray) formats = include_format_names(importer);
    int format = -1;
    if (!fields_check_map(fields, node, "an include", (const char *const *)keys->pdata) ||
        !fields_interned(fields, node, "path", &include->path) ||
        !fields_choice(fields, node, "format", (const char *const *)formats->pdata, &format))
        return false;
    if (!include->path)
        return fields_fail(fields, node, "the include has no 'path'");
    include->format = format < 0 ? NULL : formats->pdata[format];
    if (!include->format || !description_is_for(include->format))
        return load_plain_keys(fields, node, include);
    loaded->description = description_load(fields, node, &include->format);
    include->description = loaded->description;
    return loaded->description != NULL;
}
