#include "import/import.h"

#include "import/described/described.h"
#include "import/folder/folder.h"
#include "import/generic/lines.h"
#include "import/gtest/gtest.h"
#include "import/iree/iree.h"
#include "import/lit/lit.h"
#include "import/onnxruntime/onnxruntime.h"
#include "import/onnxscript/onnxscript.h"
#include "import/opinfo/opinfo.h"
#include "import/pytest/pytest.h"
#include "import/pytest/trace.h"
#include "import/pytorch_onnx/pytorch_onnx.h"
#include "import/torch_mlir/torch_mlir.h"

static const ListFormat *const formats[] = {
    &format_lines,      &format_iree,    &format_pytorch_onnx, &format_onnxruntime, &format_onnxscript,
    &format_torch_mlir, &format_pytest,  &format_gtest,        &format_lit,         &format_opinfo,
    &format_folder,     &format_pattern, &format_data,         &format_strings,
};

static const ListFormat *format_named(const char *name)
{
    size_t i = 0;
    while (!g_str_equal(formats[i]->name, name))
        i++;
    return formats[i];
}

static bool load(const Include *include, Registry *registry, GError **error)
{
    const ListFormat *format = format_named(include->format);
    Account account = {
        .file = g_intern_string(include->path),
        .format = format->name,
        .pattern = g_intern_string(include->pattern),
        .config = g_intern_string(include->config),
        .expect = include->expect,
        .is_source = format->load_source != NULL,
        .preset = format->needs_preset ? format->preset : NULL,
    };
    if (include->description)
        account.description = description_ref(include->description);
    g_array_append_val(registry->accounts, account);
    Include named = *include;
    named.format = format->name;
    if (format->load_source)
        return format->load_source(&named, registry, error);
    const char *text = format->is_folder ? sources_read_folder(include->sources, include->path, error)
                                         : sources_read_utf8(include->sources, include->path, error);
    return text && format->load(&named, text, registry, error);
}

static void finish(Registry *registry)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i]->finish)
            formats[i]->finish(registry);
    g_datalist_clear(&registry->importer_state);
}

const Importer *importer_get(void)
{
    static const char *names[G_N_ELEMENTS(formats) + 1];
    static const Importer importer = {.formats = names, .load = load, .finish = finish};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        names[i] = formats[i]->name;
    return &importer;
}

static bool edit_in_format(const ListFormat *format, const GPtrArray *edits, Splices *splices, GError **error)
{
    g_autoptr(GPtrArray) possible = g_ptr_array_new();
    for (guint i = 0; i < edits->len; i++) {
        Edit *edit = edits->pdata[i];
        if (g_strcmp0(edit->entry->source.format, format->name) != 0)
            continue;
        if (edit->narrowing.when && !format->can_say)
            edit_refuse(edit, "a list of format %s cannot be given a condition", format->name);
        else
            g_ptr_array_add(possible, edit);
    }
    edits_sort(possible);
    return possible->len == 0 ||
           format->edit(entry_list_path(((Edit *)possible->pdata[0])->entry), possible, splices, error);
}

/* A file of tests may hold both a list and marks. */
bool import_edit(const GPtrArray *edits, Splices *splices, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (!edit_in_format(formats[i], edits, splices, error))
            return false;
    return true;
}

bool import_add(ListAddition *addition, Splices *splices, GError **error)
{
    return format_named(addition->format)->add(addition, splices, error);
}

bool import_can_say(const Entry *entry, const char *file_text, const Condition *when)
{
    if (!entry->source.format)
        return true;
    const ListFormat *format = format_named(entry->source.format);
    return format->can_say && format->can_say(entry, file_text, when);
}

char *import_mend_emptied(const char *format, const char *text)
{
    g_auto(Splices) splices = splices_new(text);
    if (format_named(format)->mend_emptied)
        format_named(format)->mend_emptied(&splices);
    return splices_apply(&splices);
}

char *import_trace_marks(const GPtrArray *entries, const char *text)
{
    g_auto(Splices) splices = splices_new(text);
    pytest_marks_trace(entries, &splices);
    return splices_apply(&splices);
}

bool import_has_own_harness(const Entry *entry)
{
    return entry->source.format && !format_named(entry->source.format)->has_no_harness;
}

bool import_serves_many_files(const Entry *entry)
{
    return entry->source.format && format_named(entry->source.format)->serves_many_files;
}

bool import_is_plain_line(const Entry *entry)
{
    return entry->source.format && !import_has_own_harness(entry);
}

bool import_has_marks(const char *format, const char *text)
{
    return format_named(format)->has_marks(text);
}

KnownList import_recognise(const char *path)
{
    static GRegex *usual_paths[G_N_ELEMENTS(formats)];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (!usual_paths[i] && formats[i]->usual_path)
            usual_paths[i] = g_regex_new(formats[i]->usual_path, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
        if (!usual_paths[i] || !g_regex_match(usual_paths[i], path, 0, NULL))
            continue;
        const char *ending = formats[i]->tolerances_ending;
        return (KnownList){.format = formats[i]->name,
                           .preset = formats[i]->preset,
                           .takes_entries = !ending || !g_str_has_suffix(path, ending)};
    }
    return (KnownList){0};
}
