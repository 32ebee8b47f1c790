#include "ops/starter/starter.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/text.h"
#include "import/import.h"

/* YAML reads some bare words, such as `on` and `1.10`, as other than text. */
static bool can_stand_bare(const char *word)
{
    if (word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-./")])
        return false;
    return g_regex_match_simple("^(python3?|pytest|ctest|build|--?[a-z][a-z-]*|[a-z].*[/_].*)$", word, 0, 0);
}

static void append_words(GString *text, const GPtrArray *words)
{
    g_string_append_c(text, '[');
    for (guint i = 0; i < words->len; i++) {
        if (i > 0)
            g_string_append(text, ", ");
        if (can_stand_bare(words->pdata[i]))
            g_string_append(text, words->pdata[i]);
        else
            starter_append_quoted(text, words->pdata[i]);
    }
    g_string_append_c(text, ']');
}

/* Replaces the template's line that starts so. */
static void replace_line(GString *text, const char *start, const char *line)
{
    g_autofree char *after_break = g_strconcat("\n", start, NULL);
    const char *old = strstr(text->str, after_break) + 1;
    gssize offset = old - text->str;
    g_string_erase(text, offset, (gssize)strcspn(old, "\n"));
    g_string_insert(text, offset, line);
}

static void fill_presets(GString *text, const GPtrArray *lists)
{
    g_autoptr(GPtrArray) presets = g_ptr_array_new();
    for (guint i = 0; i < lists->len; i++) {
        const FoundList *list = lists->pdata[i];
        const char *preset = import_recognise(list->path).preset;
        if (found_list_is_onnx_backend(list))
            preset = "onnx-backend";
        if (preset && !g_ptr_array_find_with_equal_func(presets, preset, g_str_equal, NULL))
            g_ptr_array_add(presets, (char *)preset);
    }
    g_ptr_array_add(presets, NULL);
    g_autofree char *names = g_strjoinv(", ", (char **)presets->pdata);
    g_autofree char *line = g_strdup_printf("  presets: [%s]", names);
    replace_line(text, "  presets:", line);
}

/* The lists come first, as a file is read in the first format that includes it. */
static void fill_includes(GString *text, const GPtrArray *lists, const GArray *marked_files)
{
    g_autoptr(GString) lines = g_string_new("include:");
    for (guint i = 0; i < lists->len; i++)
        found_list_append_include(lists->pdata[i], lines);
    for (guint i = 0; i < marked_files->len; i++) {
        const MarkedFiles *files = &g_array_index(marked_files, MarkedFiles, i);
        found_list_append_include(&(FoundList){.path = files->pattern, .format = files->format}, lines);
    }
    replace_line(text, "include:", lines->str);
}

static const char *find_sole_list(const GPtrArray *lists)
{
    const char *sole = NULL;
    for (guint i = 0; i < lists->len; i++) {
        const FoundList *list = lists->pdata[i];
        if (!import_recognise(list->path).takes_entries)
            continue;
        if (sole)
            return NULL;
        sole = list->path;
    }
    return sole;
}

static void fill_add_into(GString *text, const char *list)
{
    g_autoptr(GString) line = g_string_new("add_into: ");
    starter_append_quoted(line, list);
    replace_line(text, "# add_into:", line->str);
}

static void fill_runner(GString *text, const RunnerGuess *runner)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "verify: {runner: %s, command: ", runner_names[runner->kind - RUNNER_PYTEST]);
    append_words(line, runner->command);
    g_string_append_c(line, '}');
    replace_line(text, "# verify:", line->str);
}

static void fill_configs(GString *text, const GPtrArray *configs)
{
    g_autoptr(GString) line = g_string_new("configs: ");
    append_words(line, configs);
    replace_line(text, "# configs:", line->str);
}

/* A list that was asked for is included as it was described, whatever the scan has made of it. */
static void take_named_lists(Starter *starter, GPtrArray *named_lists)
{
    while (named_lists->len) {
        FoundList *list = g_ptr_array_steal_index(named_lists, 0);
        list->is_named = true;
        g_ptr_array_remove(starter->left_out, found_lists_find(starter->left_out, list->path));
        g_ptr_array_remove(starter->lists, found_lists_find(starter->lists, list->path));
        g_ptr_array_add(starter->lists, list);
    }
}

Starter *starter_new(const char *path, StarterOptions options)
{
    g_autofree char *root = g_path_get_dirname(path);
    g_auto(CheckoutScan) scan = checkout_scan(root);
    if (options.leaves_out_marks)
        g_array_set_size(scan.marked_files, 0);
    Starter *starter = g_new(Starter, 1);
    starter->real_path = path_resolve(path);
    starter->lists = g_ptr_array_ref(scan.lists);
    starter->left_out = g_ptr_array_ref(scan.left_out);
    starter->marked_files = g_array_ref(scan.marked_files);
    starter->runner = runner_guess(root, &scan, options.named_lists);
    take_named_lists(starter, options.named_lists);
    GString *text = g_string_new(embedded_text("registry/starter.yaml"));
    fill_presets(text, starter->lists);
    fill_includes(text, starter->lists, starter->marked_files);
    starter->add_into = find_sole_list(starter->lists);
    if (starter->add_into)
        fill_add_into(text, starter->add_into);
    if (starter->runner.kind)
        fill_runner(text, &starter->runner);
    if (starter->runner.configs->len)
        fill_configs(text, starter->runner.configs);
    starter->text = g_string_free(text, FALSE);
    return starter;
}

void starter_free(Starter *starter)
{
    g_ptr_array_unref(starter->lists);
    g_ptr_array_unref(starter->left_out);
    g_array_unref(starter->marked_files);
    g_free(starter->real_path);
    runner_guess_clear(&starter->runner);
    g_free(starter->text);
    g_free(starter);
}

char *starter_describe_command(const Starter *starter)
{
    const GPtrArray *words = starter->runner.command;
    return words->len ? text_shell_command(words) : NULL;
}

void starter_note_left_out(const Starter *starter, GPtrArray *notes)
{
    for (guint i = 0; i < starter->left_out->len; i++) {
        const FoundList *list = starter->left_out->pdata[i];
        g_ptr_array_add(notes, g_strdup_printf("%s looks like a list of the format %s, but is left out: %s",
                                               list->path, list->format, list->why_left_out));
    }
}

static bool is_starter(void *starter, const char *path)
{
    g_autofree char *real_path = path_resolve(path);
    return g_str_equal(real_path, ((Starter *)starter)->real_path);
}

static char *read_starter(void *starter, const char *path G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return g_strdup(((Starter *)starter)->text);
}

Origin starter_origin(Starter *starter)
{
    return (Origin){.governs = is_starter, .has = is_starter, .read = read_starter, .data = starter};
}
