#include "import/import.h"

#include "import/formats.h"

static const struct {
    const char *name;
    bool (*load)(const Include *include, const char *text, Registry *registry, GError **error);
    const char *usual_path; /* a regex */
    const char *preset;
} formats[] = {
    {"onnxruntime", onnxruntime_load, "(^|/)onnx_backend_test_series_filters\\.jsonc$", "onnx-backend"},
};

static bool load(const Include *include, Registry *registry, GError **error)
{
    size_t i = 0;
    while (!g_str_equal(formats[i].name, include->format))
        i++;
    const char *text = sources_read(include->sources, include->path, error);
    return text && formats[i].load(include, text, registry, error);
}

const Importer *importer_get(void)
{
    static const char *names[G_N_ELEMENTS(formats) + 1];
    static const Importer importer = {names, load};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        names[i] = formats[i].name;
    return &importer;
}

KnownList import_recognise(const char *path)
{
    static GRegex *usual_paths[G_N_ELEMENTS(formats)];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (!usual_paths[i] && formats[i].usual_path)
            usual_paths[i] = g_regex_new(formats[i].usual_path, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
        if (usual_paths[i] && g_regex_match(usual_paths[i], path, 0, NULL))
            return (KnownList){formats[i].name, formats[i].preset};
    }
    return (KnownList){0};
}

bool import_add_entry(const Include *include, Registry *registry, Entry *entry, GError **error)
{
    if (include->expect >= 0 && entry->expect != EXPECT_RELAX)
        entry->expect = (Expect)include->expect;
    if (include->config && !selector_clause(entry->match, "config"))
        selector_add(entry->match, "config", PATTERN_EXACT, include->config, NULL);
    return registry_add(registry, entry, error);
}
