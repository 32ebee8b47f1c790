#include "ops/starter/starter.h"

#include "base/embedded.h"
#include "base/json.h"
#include "base/text.h"
#include "import/import.h"

static void append_quoted(GString *text, const char *word)
{
    g_autoptr(Json) value = json_from_text(word);
    g_autofree char *quoted = json_printable_line(value);
    g_string_append(text, quoted);
}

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
            append_quoted(text, words->pdata[i]);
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
        const char *preset = import_recognise(lists->pdata[i]).preset;
        if (preset && !g_ptr_array_find_with_equal_func(presets, preset, g_str_equal, NULL))
            g_ptr_array_add(presets, (char *)preset);
    }
    g_ptr_array_add(presets, NULL);
    g_autofree char *names = g_strjoinv(", ", (char **)presets->pdata);
    g_autofree char *line = g_strdup_printf("  presets: [%s]", names);
    replace_line(text, "  presets:", line);
}

static void append_include(GString *lines, const char *path, const char *format)
{
    g_string_append(lines, "\n  - {path: ");
    append_quoted(lines, path);
    g_string_append_printf(lines, ", format: %s}", format);
}

/* The lists come first, as a file is read in the first format that includes it. */
static void fill_includes(GString *text, const GPtrArray *lists, const GArray *marked_files)
{
    g_autoptr(GString) lines = g_string_new("include:");
    for (guint i = 0; i < lists->len; i++)
        append_include(lines, lists->pdata[i], text_or(import_recognise(lists->pdata[i]).format, "lines"));
    for (guint i = 0; i < marked_files->len; i++) {
        const MarkedFiles *files = &g_array_index(marked_files, MarkedFiles, i);
        append_include(lines, files->pattern, files->format);
    }
    replace_line(text, "include:", lines->str);
}

static const char *find_sole_list(const GPtrArray *lists)
{
    const char *sole = NULL;
    for (guint i = 0; i < lists->len; i++) {
        if (!import_recognise(lists->pdata[i]).takes_entries)
            continue;
        if (sole)
            return NULL;
        sole = lists->pdata[i];
    }
    return sole;
}

static void fill_add_into(GString *text, const char *list)
{
    g_autoptr(GString) line = g_string_new("add_into: ");
    append_quoted(line, list);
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

Starter *starter_new(const char *root, StarterOptions options)
{
    const GPtrArray *named_lists = options.named_lists;
    g_auto(CheckoutScan) scan = checkout_scan(root);
    if (options.leaves_out_marks)
        g_array_set_size(scan.marked_files, 0);
    Starter *starter = g_new(Starter, 1);
    starter->lists = g_ptr_array_ref(scan.lists);
    starter->marked_files = g_array_ref(scan.marked_files);
    starter->runner = runner_guess(root, &scan);
    for (guint i = 0; named_lists && i < named_lists->len; i++)
        if (!g_ptr_array_find_with_equal_func(starter->lists, named_lists->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(starter->lists, g_strdup(named_lists->pdata[i]));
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
    g_array_unref(starter->marked_files);
    runner_guess_clear(&starter->runner);
    g_free(starter->text);
    g_free(starter);
}

char *starter_describe_command(const Starter *starter)
{
    const GPtrArray *words = starter->runner.command;
    return words->len ? text_shell_command(words) : NULL;
}
