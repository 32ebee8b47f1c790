#include "registry/verify_load.h"

#include "base/file.h"
#include "base/size.h"

static bool load_words(const Fields *fields, const YamlNode *list, const char *key, GPtrArray *words)
{
    if (list && list->kind != YAML_LIST)
        return fields_fail(fields, list,
                           "'%s' must be a list of words, as in [python3, -m, pytest]: no shell splits it",
                           key);
    for (guint i = 0; i < fields_count(list); i++) {
        if (!fields_check_text(fields, fields_item(list, i), key))
            return false;
        g_ptr_array_add(words, g_strdup(fields_item(list, i)->text));
    }
    return true;
}

static bool load_environment(const Fields *fields, const YamlNode *map, GPtrArray *variables)
{
    if (!fields_check_map(fields, map, "'env'", NULL))
        return false;
    for (guint i = 0; map && i < yaml_length(map); i++) {
        const char *name = yaml_key_at(map, i)->text;
        if (!*name || strchr(name, '='))
            return fields_fail(fields, yaml_key_at(map, i), "'%s' is not the name of a variable", name);
        if (yaml_value_at(map, i)->kind != YAML_TEXT)
            return fields_check_text(fields, yaml_value_at(map, i), name);
        g_ptr_array_add(variables, g_strconcat(name, "=", yaml_value_at(map, i)->text, NULL));
    }
    return true;
}

static bool load_driver(const Fields *fields, const YamlNode *map, const char *key, DriverSettings *driver)
{
    static const char *const shipped[] = {"onnxruntime", "onnx.reference", NULL};
    const YamlNode *node = fields_section(map, key);
    int choice = -1;
    if (node && node->kind == YAML_LIST)
        return load_words(fields, node, key, driver->command);
    if (!fields_choice(fields, map, key, shipped, &choice))
        return false;
    driver->shipped = choice < 0 ? NULL : shipped[choice];
    return true;
}

static bool load_tolerances(const Fields *fields, const YamlNode *map, GArray *tolerances)
{
    if (!fields_check_map(fields, map, "'tolerances'", NULL))
        return false;
    for (guint i = 0; map && i < yaml_length(map); i++) {
        const YamlNode *node = yaml_value_at(map, i);
        DtypeTolerance tolerance = {g_intern_string(yaml_key_at(map, i)->text), yaml_key_at(map, i)->line, -1,
                                    -1};
        if (!fields_check_map(fields, node, "a tolerance", (const char *const[]){"rtol", "atol", NULL}) ||
            !fields_amount(fields, node, "rtol", &tolerance.rtol) ||
            !fields_amount(fields, node, "atol", &tolerance.atol))
            return false;
        g_array_append_val(tolerances, tolerance);
    }
    return true;
}

static bool load_reference(const Fields *fields, const YamlNode *node, VerifySettings *verify)
{
    g_autofree char *cases = NULL;
    if (!fields_text(fields, node, "cases", &cases) ||
        !fields_text(fields, node, "python", &verify->python) ||
        !fields_text(fields, node, "device", &verify->device) ||
        !load_driver(fields, node, "subject", &verify->subject) ||
        !load_driver(fields, node, "reference", &verify->reference) ||
        !load_tolerances(fields, fields_section(node, "tolerances"), verify->tolerances))
        return false;
    if (!cases || !driver_is_set(&verify->subject))
        return fields_fail(fields, node,
                           "the reference runner needs 'cases', a folder of ONNX cases, and 'subject'");
    verify->cases = path_beside(fields->path, cases);
    return true;
}

static bool load_command(const Fields *fields, const YamlNode *node, VerifySettings *verify)
{
    const YamlNode *list = fields_section(node, "command");
    if (!load_words(fields, list, "command", verify->command) ||
        !load_words(fields, fields_section(node, "build"), "build", verify->build))
        return false;
    if (!verify->command->len)
        return fields_fail(fields, node, "'verify' has no 'command'");
    for (guint i = 0; i < verify->command->len; i++) {
        const char *word = verify->command->pdata[i];
        if (strstr(word, "{tests}") && (!i || !g_str_equal(word, "{tests}")))
            return fields_fail(fields, fields_item(list, i),
                               "{tests} must be an argument of its own; a name never joins other text");
    }
    return true;
}

static bool load_memory(const Fields *fields, const YamlNode *node, guint64 *bytes)
{
    g_autofree char *text = NULL;
    if (!fields_text(fields, node, "memory", &text))
        return false;
    if (!text || size_parse(text, bytes, fields->error))
        return true;
    g_prefix_error(fields->error, "bad 'memory': ");
    return fields_locate(fields, yaml_get(node, "memory"));
}

bool verify_load(const Fields *fields, const YamlNode *node, VerifySettings *verify)
{
    static const char *const harness_keys[] = {"runner",  "command", "build", "env",
                                               "timeout", "memory",  NULL};
    static const char *const all_keys[] = {"runner", "command",    "build",   "env",       "timeout",
                                           "memory", "cases",      "subject", "reference", "python",
                                           "device", "tolerances", NULL};
    static const char *const reference_keys[] = {"runner",  "cases",  "subject",    "reference",
                                                 "python",  "device", "tolerances", "env",
                                                 "timeout", "memory", NULL};
    int runner = -1;
    if (!node)
        return true;
    if (!fields_check_map(fields, node, "'verify'", all_keys) ||
        !fields_choice(fields, node, "runner", runner_names, &runner))
        return false;
    verify->runner = (RunnerKind)(runner + 1);
    bool is_reference = verify->runner == RUNNER_REFERENCE;
    if (!fields_check_map(fields, node, "'verify'", is_reference ? reference_keys : harness_keys) ||
        !fields_amount(fields, node, "timeout", &verify->timeout) ||
        !load_memory(fields, node, &verify->memory) ||
        !load_environment(fields, fields_section(node, "env"), verify->environment))
        return false;
    if (!verify->runner)
        return fields_fail(fields, node, "'verify' has no 'runner'");
    if (verify->timeout <= 0)
        return fields_fail(fields, yaml_get(node, "timeout"), "'timeout' must be more than 0 seconds");
    return is_reference ? load_reference(fields, node, verify) : load_command(fields, node, verify);
}
