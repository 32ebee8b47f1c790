/* Typed reading of a registry's YAML values, with errors that give the file, the line and the key.
 * A NULL node is a key that was left out: it is accepted, and changes nothing. */
#pragma once

#include "base/yaml_tree.h"

typedef struct {
    const char *path;
    GError **error;
} Fields;

#define fields_fail(fields, node, ...) fail_at((fields)->error, (fields)->path, (node)->line, __VA_ARGS__)
/* Adds the location to an error that is already set. */
#define fields_locate(fields, node) fail_in((fields)->error, (fields)->path, (node)->line)

/* The value of an optional section or list; NULL if it is missing or empty. */
const YamlNode *fields_section(const YamlNode *map, const char *key);
/* That `node` is a mapping with none but the NULL-terminated `keys`; with NULL, any keys. */
bool fields_check_map(const Fields *fields, const YamlNode *node, const char *what, const char *const *keys);
bool fields_check_text(const Fields *fields, const YamlNode *node, const char *what);

bool fields_text(const Fields *fields, const YamlNode *map, const char *key, char **text);
/* The same, interned. */
bool fields_interned(const Fields *fields, const YamlNode *map, const char *key, const char **text);
/* Replaces `*regex`. Its groups may share names, and `^` and `$` hold at each line. */
bool fields_regex(const Fields *fields, const YamlNode *node, const char *what, GRegex **regex);
bool fields_bool(const Fields *fields, const YamlNode *map, const char *key, bool *truth);
/* A number that is not negative. */
bool fields_amount(const Fields *fields, const YamlNode *map, const char *key, double *amount);
bool fields_choice(const Fields *fields, const YamlNode *map, const char *key, const char *const *words,
                   int *choice);

/* A single value stands for a list of one. */
guint fields_count(const YamlNode *node);
const YamlNode *fields_item(const YamlNode *node, guint index);
