#include "registry/fields.h"

#include "model/match/bounded_regex.h"

#include <math.h>

const YamlNode *fields_section(const YamlNode *map, const char *key)
{
    const YamlNode *node = map ? yaml_get(map, key) : NULL;
    return node && !node->is_null ? node : NULL;
}

bool fields_check_map(const Fields *fields, const YamlNode *node, const char *what, const char *const *keys)
{
    if (node && node->kind != YAML_MAP)
        return fields_fail(fields, node, "%s must be a mapping of 'key: value' pairs", what);
    for (guint i = 0; node && keys && i < yaml_length(node); i++)
        if (choose_word("key", yaml_key_at(node, i)->text, keys, fields->error) < 0)
            return fields_locate(fields, yaml_key_at(node, i));
    return true;
}

bool fields_check_text(const Fields *fields, const YamlNode *node, const char *what)
{
    if (node->kind != YAML_TEXT)
        return fields_fail(fields, node,
                           "'%s' must be text; quote a value that starts with '[' or '{', or that holds ': '",
                           what);
    return !node->is_null || *node->text || fields_fail(fields, node, "'%s' has no value", what);
}

bool fields_text(const Fields *fields, const YamlNode *map, const char *key, char **text)
{
    const YamlNode *node = map ? yaml_get(map, key) : NULL;
    if (!node)
        return true;
    if (!fields_check_text(fields, node, key))
        return false;
    *text = g_strstrip(g_strdup(node->text));
    if (**text == '\0')
        return fields_fail(fields, node, "'%s' is empty", key);
    return true;
}

bool fields_interned(const Fields *fields, const YamlNode *map, const char *key, const char **text)
{
    g_autofree char *own = NULL;
    if (!fields_text(fields, map, key, &own))
        return false;
    if (own)
        *text = g_intern_string(own);
    return true;
}

bool fields_regex(const Fields *fields, const YamlNode *node, const char *what, GRegex **regex)
{
    if (!node)
        return true;
    if (!fields_check_text(fields, node, what))
        return false;
    /* A block scalar ends with a line break. */
    g_autofree char *text = g_strdup(node->text);
    if (g_str_has_suffix(text, "\n"))
        g_strchomp(text);
    g_clear_pointer(regex, g_regex_unref);
    *regex = regex_compile(text, G_REGEX_DUPNAMES | G_REGEX_MULTILINE, fields->error);
    return *regex || fields_locate(fields, node);
}

bool fields_bool(const Fields *fields, const YamlNode *map, const char *key, bool *truth)
{
    g_autofree char *text = NULL;
    if (!fields_text(fields, map, key, &text))
        return false;
    if (text && g_ascii_strcasecmp(text, "true") != 0 && g_ascii_strcasecmp(text, "false") != 0)
        return fields_fail(fields, yaml_get(map, key), "'%s' must be true or false, not '%s'", key, text);
    if (text)
        *truth = g_ascii_tolower(*text) == 't';
    return true;
}

bool fields_amount(const Fields *fields, const YamlNode *map, const char *key, double *amount)
{
    g_autofree char *text = NULL;
    if (!fields_text(fields, map, key, &text))
        return false;
    if (!text)
        return true;
    char *end;
    *amount = g_ascii_strtod(text, &end);
    return (!*end && isfinite(*amount) && *amount >= 0) ||
           fields_fail(fields, yaml_get(map, key), "'%s' must be a number that is not negative, not '%s'",
                       key, text);
}

bool fields_choice(const Fields *fields, const YamlNode *map, const char *key, const char *const *words,
                   int *choice)
{
    g_autofree char *text = NULL;
    if (!fields_text(fields, map, key, &text))
        return false;
    if (!text)
        return true;
    *choice = choose_word(key, text, words, fields->error);
    return *choice >= 0 || fields_locate(fields, yaml_get(map, key));
}

guint fields_count(const YamlNode *node)
{
    if (!node)
        return 0;
    return node->kind == YAML_LIST ? node->items->len : 1;
}

const YamlNode *fields_item(const YamlNode *node, guint index)
{
    return node->kind == YAML_LIST ? node->items->pdata[index] : node;
}
