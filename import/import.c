#include "import/import.h"

#include "base/text.h"
#include "import/formats.h"

static const Format *const formats[] = {
    &format_lines,       &format_iree,       &format_pytorch_onnx,
    &format_onnxruntime, &format_onnxscript, &format_torch_mlir,
};

static const Format *format_named(const char *name)
{
    size_t i = 0;
    while (!g_str_equal(formats[i]->name, name))
        i++;
    return formats[i];
}

static Account *open_account(const Registry *registry)
{
    return &g_array_index(registry->accounts, Account, registry->accounts->len - 1);
}

static bool load(const Include *include, Registry *registry, GError **error)
{
    const Format *format = format_named(include->format);
    Account account = {
        .file = g_intern_string(include->path),
        .format = format->name,
        .config = g_intern_string(include->config),
        .expect = include->expect,
        .preset = format->needs_preset ? format->preset : NULL,
    };
    g_array_append_val(registry->accounts, account);
    const char *text = sources_read(include->sources, include->path, error);
    Include named = *include;
    named.format = format->name;
    return text && format->load(&named, text, registry, error);
}

const Importer *importer_get(void)
{
    static const char *names[G_N_ELEMENTS(formats) + 1];
    static const Importer importer = {names, load};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        names[i] = formats[i]->name;
    return &importer;
}

bool import_edit(const GPtrArray *edits, Splices *splices, GError **error)
{
    const Entry *entry = ((Edit *)edits->pdata[0])->entry;
    const Format *format = format_named(entry->source.format);
    g_autoptr(GPtrArray) possible = g_ptr_array_new();
    for (guint i = 0; i < edits->len; i++) {
        Edit *edit = edits->pdata[i];
        if (edit->narrowing.when && !format->can_say)
            edit_refuse(edit, "a list of format %s cannot be given a condition", format->name);
        else
            g_ptr_array_add(possible, edit);
    }
    return possible->len == 0 || format->edit(entry->source.file, possible, splices, error);
}

bool import_can_say(const Entry *entry, const char *file_text, const Condition *when)
{
    if (!entry->source.format)
        return true;
    const Format *format = format_named(entry->source.format);
    return format->can_say && format->can_say(entry, file_text, when);
}

KnownList import_recognise(const char *path)
{
    static GRegex *usual_paths[G_N_ELEMENTS(formats)];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (!usual_paths[i] && formats[i]->usual_path)
            usual_paths[i] = g_regex_new(formats[i]->usual_path, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
        if (usual_paths[i] && g_regex_match(usual_paths[i], path, 0, NULL))
            return (KnownList){formats[i]->name, formats[i]->preset};
    }
    return (KnownList){0};
}

static void adopt(const Include *include, Entry *entry)
{
    entry->source.format = include->format;
    if (include->config && !selector_clause(entry->match, "config"))
        selector_add(entry->match, "config", PATTERN_EXACT, include->config, NULL);
}

static void find_opaque(const Condition *leaf, void *found)
{
    if (leaf->kind == CONDITION_OPAQUE)
        *(const char **)found = leaf->value;
}

bool import_add_entry(const Include *include, Registry *registry, Entry *entry, GError **error)
{
    const size_t most_quoted = 100;
    const char *opaque = NULL;
    adopt(include, entry);
    if (include->expect >= 0 && entry->expect != EXPECT_RELAX)
        entry->expect = (Expect)include->expect;
    if (entry->when)
        condition_visit_leaves(entry->when, find_opaque, &opaque);
    g_autofree char *quoted = opaque ? text_summary(opaque, most_quoted) : NULL;
    if (quoted)
        registry_warn(registry, entry->source.file, entry->source.line, "kept with an unknown condition: %s",
                      quoted);
    open_account(registry)->unknown += opaque != NULL;
    open_account(registry)->exact += !opaque;
    return registry_add(registry, entry, error);
}

void import_add_exemption(const Include *include, Registry *registry, Entry *exemption)
{
    adopt(include, exemption);
    open_account(registry)->exemptions++;
    registry_add_exemption(registry, exemption);
}

void import_pass_over(Registry *registry, const char *file, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    open_account(registry)->not_understood++;
    registry_warn(registry, file, line, "not understood: %s", what);
}
