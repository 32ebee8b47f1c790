#include "import/pytest/link.h"

#include "base/known_paths.h"
#include "import/pytest/meaning.h"
#include "import/pytest/scan_pack.h"

enum { MOST_IMPORTS_FOLLOWED = 4, MOST_FOLDERS_CLIMBED = 16 };

struct Linker {
    Sources *sources;
    GHashTable *scans;   /* by path; NULL for a file that could not be read */
    GHashTable *exports; /* the same, for the files that imports lead to */
    GHashTable *modules; /* "folder\nmodule" -> its interned path, or NULL */
};

typedef struct {
    const MaskMeaning *meaning;
    const char *path;
} Definition;

static void scan_free(void *scan)
{
    if (scan)
        mark_scan_free(scan);
}

Linker *linker_new(Sources *sources)
{
    Linker *linker = g_new(Linker, 1);
    linker->sources = sources;
    linker->scans = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, scan_free);
    linker->exports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, scan_free);
    linker->modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return linker;
}

void linker_free(Linker *linker)
{
    g_hash_table_unref(linker->scans);
    g_hash_table_unref(linker->exports);
    g_hash_table_unref(linker->modules);
    g_free(linker);
}

const MarkScan *linker_scan(Linker *linker, const char *path, GError **error)
{
    void *known = NULL;
    if (g_hash_table_lookup_extended(linker->scans, path, NULL, &known) && (known || !error))
        return known;
    MarkScan *scan = mark_scan_file(linker->sources, path, error);
    g_hash_table_insert(linker->scans, g_strdup(path), scan);
    return scan;
}

static const MarkScan *exports_of(const Linker *linker, const char *path)
{
    void *scan = NULL;
    if (!g_hash_table_lookup_extended(linker->exports, path, NULL, &scan)) {
        scan = mark_scan_exports(linker->sources, path);
        g_hash_table_insert(linker->exports, g_strdup(path), scan);
    }
    return scan;
}

static const char *find_in_folder(const Linker *linker, const char *folder, const char *relative)
{
    static const char *const endings[] = {".py", "/__init__.py"};
    for (size_t i = *relative ? 0 : 1; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *joined = g_strconcat(folder, "/", relative, endings[i], NULL);
        g_autofree char *path = known_tidy_path(joined);
        if (sources_exists(linker->sources, path))
            return g_intern_string(path);
    }
    return NULL;
}

static void climb(char **folder)
{
    g_autofree char *below = *folder;
    *folder = g_path_get_dirname(below);
}

/* An absolute import is looked for in each folder above the file, and in its `src`. */
static const char *search_module(const Linker *linker, const char *start, const char *module)
{
    size_t dots = strspn(module, ".");
    g_autofree char *relative = g_strdelimit(g_strdup(module + dots), ".", '/');
    g_autofree char *folder = g_canonicalize_filename(start, NULL);
    for (size_t i = 1; i < dots; i++)
        climb(&folder);
    if (dots)
        return find_in_folder(linker, folder, relative);
    const char *found = NULL;
    for (int i = 0; i < MOST_FOLDERS_CLIMBED && !found && !g_str_equal(folder, "/"); i++) {
        g_autofree char *in_source = g_strconcat("src/", relative, NULL);
        found = find_in_folder(linker, folder, relative);
        if (!found)
            found = find_in_folder(linker, folder, in_source);
        climb(&folder);
    }
    return found;
}

static const char *find_module(Linker *linker, const char *importer, const char *module)
{
    g_autofree char *folder = g_path_get_dirname(importer);
    g_autofree char *key = g_strconcat(folder, "\n", module, NULL);
    void *path = NULL;
    if (!g_hash_table_lookup_extended(linker->modules, key, NULL, &path)) {
        path = (char *)search_module(linker, folder, module);
        g_hash_table_insert(linker->modules, g_steal_pointer(&key), path);
    }
    return path;
}

static Definition follow_reference(Linker *linker, const char *importer, const char *reference, int depth);

static Definition find_through_stars(Linker *linker, const char *path, const char *name, int depth)
{
    const MarkScan *scan = exports_of(linker, path);
    Definition found = {0};
    for (guint i = 0; scan && i < scan->star_imports->len && !found.meaning; i++) {
        const char *module = scan->star_imports->pdata[i];
        g_autofree char *reference =
            g_strconcat(module, g_str_has_suffix(module, ".") ? "" : ".", name, NULL);
        found = follow_reference(linker, path, reference, depth + 1);
    }
    return found;
}

static Definition find_in_file(Linker *linker, const char *path, const char *name, int depth)
{
    const MarkScan *scan = exports_of(linker, path);
    const MaskMeaning *meaning = scan ? g_hash_table_lookup(scan->definitions, name) : NULL;
    if (meaning && meaning->reference)
        return follow_reference(linker, path, meaning->reference, depth + 1);
    if (meaning)
        return (Definition){.meaning = meaning, .path = path};
    /* A package's own stars lead through all its code. */
    bool is_about_tests = strstr(path, "test") != NULL;
    return is_about_tests ? find_through_stars(linker, path, name, depth) : (Definition){0};
}

static Definition follow_reference(Linker *linker, const char *importer, const char *reference, int depth)
{
    if (depth > MOST_IMPORTS_FOLLOWED)
        return (Definition){0};
    if (*reference == '*')
        return find_through_stars(linker, importer, reference + 1, depth);
    const char *dot = strrchr(reference, '.');
    if (!dot)
        return (Definition){0};
    bool is_only_dots = (size_t)(dot - reference) + 1 == strspn(reference, ".");
    g_autofree char *module = g_strndup(reference, (size_t)(dot - reference) + is_only_dots);
    const char *path = find_module(linker, importer, module);
    return path ? find_in_file(linker, path, dot + 1, depth) : (Definition){0};
}

MaskMeaning linker_meaning_of(Linker *linker, const char *path, const MarkUse *use,
                              const char **defining_path)
{
    const char *reference = use->meaning.reference;
    *defining_path = path;
    if (!reference)
        return mask_meaning_copy(&use->meaning);
    Definition definition = follow_reference(linker, path, reference, 0);
    MaskMeaning meaning = definition.meaning ? mask_meaning_copy(definition.meaning)
                                             : meaning_of_unknown_name(reference + (*reference == '*'));
    if (definition.meaning)
        *defining_path = definition.path;
    MaskMeaning added = use->meaning;
    /* The first argument was taken for a reason, before it was known what it is. */
    if (meaning.when || (meaning.is_bare && use->call_when))
        added.reason = meaning.reason && use->call_when ? NULL : added.reason;
    meaning_apply_use(&meaning, &added, use->call_when);
    return meaning;
}
