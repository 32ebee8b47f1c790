/* The functions that read return the end of what they read, or NULL if they leave it to json-c. */
#include "results/flat_json.h"

#include "base/lanes.h"
#include "base/quick_string.h"

/* json-c clamps a longer integer. */
enum { MOST_PLAIN_DEPTH = 32, MOST_INTEGER_DIGITS = 18, FIRST_CAPACITY = 64, ESCAPED_UNIT_LENGTH = 6 };

struct FlatJson {
    FlatValue *values;
    guint32 count, capacity;
    const char *source;
    GString *copy; /* of the source; each text is ended, and has its escapes replaced, where it stands */
    Json *tree;
};

FlatJson *flat_json_new(void)
{
    FlatJson *json = g_new0(FlatJson, 1);
    json->copy = g_string_new(NULL);
    return json;
}

static void start_afresh(FlatJson *json)
{
    json->count = 0;
    g_clear_pointer(&json->tree, json_object_put);
}

void flat_json_free(FlatJson *json)
{
    start_afresh(json);
    g_string_free(json->copy, TRUE);
    g_free(json->values);
    g_free(json);
}

/* The value moves when another is added. */
static inline FlatValue *add_value(FlatJson *json)
{
    if (json->count == json->capacity) {
        json->capacity = MAX(2 * json->capacity, FIRST_CAPACITY);
        json->values = g_renew(FlatValue, json->values, json->capacity);
    }
    FlatValue *value = &json->values[json->count++];
    *value = (FlatValue){.size = 1};
    return value;
}

static char *place_in_copy(const FlatJson *json, const char *at)
{
    return json->copy->str + (at - json->source);
}

static const char *skip_spaces(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

static const char *read_escaped_unit(const char *at, gunichar *unit)
{
    if (at[0] != '\\' || at[1] != 'u')
        return NULL;
    *unit = 0;
    for (size_t i = strlen("\\u"); i < ESCAPED_UNIT_LENGTH; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return NULL;
        *unit = *unit * 16 + (gunichar)g_ascii_xdigit_value(at[i]);
    }
    return at + ESCAPED_UNIT_LENGTH;
}

static const char *read_escape(const char *at, gunichar *character)
{
    static const char letters[] = "n\"\\t/rbf";
    static const char meanings[] = "\n\"\\\t/\r\b\f";
    for (size_t i = 0; letters[i]; i++) {
        if (at[1] == letters[i]) {
            *character = (gunichar)meanings[i];
            return at + 2;
        }
    }
    gunichar2 pair[2];
    at = read_escaped_unit(at, character);
    if (!at || *character == 0)
        return NULL;
    if (*character < 0xD800 || *character > 0xDFFF)
        return at;
    pair[0] = (gunichar2)*character;
    at = read_escaped_unit(at, character);
    if (!at)
        return NULL;
    pair[1] = (gunichar2)*character;
    glong count = 0;
    g_autofree gunichar *joined = g_utf16_to_ucs4(pair, G_N_ELEMENTS(pair), NULL, &count, NULL);
    if (count != 1)
        return NULL;
    *character = *joined;
    return at;
}

static size_t plain_length(const char *at)
{
    return lanes_span(at, '"', '\\', '\\');
}

/* `out` is where the text that starts at the escape `at` goes. Ends at the closing quote. */
static const char *read_escaped_rest(const char *at, char **out)
{
    while (*at == '\\') {
        gunichar character;
        at = read_escape(at, &character);
        if (!at)
            return NULL;
        *out += g_unichar_to_utf8(character, *out);
        size_t length = plain_length(at);
        *out = mempcpy(*out, at, length);
        at += length;
    }
    return *at == '"' ? at : NULL;
}

static inline const char *read_string(const FlatJson *json, const char *at, const char **text, size_t *length)
{
    at++;
    char *start = place_in_copy(json, at);
    size_t plain = plain_length(at);
    char *out = start + plain;
    at += plain;
    if (*at != '"')
        at = read_escaped_rest(at, &out);
    if (!at)
        return NULL;
    *out = '\0';
    *text = start;
    *length = (size_t)(out - start);
    return at + 1;
}

/* At least one. */
static const char *read_digits(const char *at)
{
    if (!g_ascii_isdigit(*at))
        return NULL;
    while (g_ascii_isdigit(*at))
        at++;
    return at;
}

static const char *read_number(const char *start, json_type *type)
{
    const char *digits = *start == '-' ? start + 1 : start;
    const char *at = *digits == '0' ? digits + 1 : read_digits(digits);
    if (!at)
        return NULL;
    if (*at != '.' && *at != 'e' && *at != 'E') {
        *type = json_type_int;
        bool is_negative_zero = *start == '-' && *digits == '0';
        return is_negative_zero || at - digits > MOST_INTEGER_DIGITS ? NULL : at;
    }
    *type = json_type_double;
    if (*at == '.')
        at = read_digits(at + 1);
    if (!at || (*at != 'e' && *at != 'E'))
        return at;
    at++;
    if (*at == '+' || *at == '-')
        at++;
    return read_digits(at);
}

static const char *read_word(const char *at, const char *word)
{
    return strncmp(at, word, strlen(word)) == 0 ? at + strlen(word) : NULL;
}

static const char *read_bare_value(const FlatJson *json, const char *at, FlatValue *value)
{
    const char *end;
    value->type = json_type_boolean;
    if (*at == 't') {
        end = read_word(at, "true");
    } else if (*at == 'f') {
        end = read_word(at, "false");
    } else if (*at == 'n') {
        value->type = json_type_null;
        end = read_word(at, "null");
    } else {
        end = read_number(at, &value->type);
    }
    if (end) {
        value->text = place_in_copy(json, at);
        *place_in_copy(json, end) = '\0';
    }
    return end;
}

/* With the colon after it. */
static const char *read_key(const FlatJson *json, const char *at, FlatValue *value)
{
    if (*at != '"')
        return NULL;
    at = read_string(json, at, &value->key, &value->key_length);
    if (!at)
        return NULL;
    at = skip_spaces(at);
    return *at == ':' ? skip_spaces(at + 1) : NULL;
}

static const char *read_container(FlatJson *json, const char *at, unsigned depth);

/* Into the value that was added last. */
static const char *read_value(FlatJson *json, const char *at, unsigned depth)
{
    FlatValue *value = &json->values[json->count - 1];
    if (*at == '{' || *at == '[')
        return read_container(json, at, depth + 1);
    if (*at != '"')
        return read_bare_value(json, at, value);
    size_t length;
    value->type = json_type_string;
    return read_string(json, at, &value->text, &length);
}

static const char *read_items(FlatJson *json, const char *at, json_type container, unsigned depth)
{
    while (true) {
        FlatValue *item = add_value(json);
        if (container == json_type_object)
            at = read_key(json, at, item);
        if (at)
            at = read_value(json, at, depth);
        if (!at)
            return NULL;
        at = skip_spaces(at);
        if (*at != ',')
            return at;
        at = skip_spaces(at + 1);
    }
}

static const char *read_container(FlatJson *json, const char *at, unsigned depth)
{
    if (depth > MOST_PLAIN_DEPTH)
        return NULL;
    guint32 index = json->count - 1;
    json_type type = *at == '{' ? json_type_object : json_type_array;
    char closer = *at == '{' ? '}' : ']';
    at = skip_spaces(at + 1);
    if (*at != closer)
        at = read_items(json, at, type, depth);
    if (!at || *at != closer)
        return NULL;
    json->values[index].type = type;
    json->values[index].size = json->count - index;
    return at + 1;
}

const FlatValue *flat_json_parse(FlatJson *json, GString *text)
{
    start_afresh(json);
    lanes_pad(text);
    json->source = text->str;
    string_assign(json->copy, text->str, text->len);
    const char *start = skip_spaces(text->str);
    if (*start != '{')
        return NULL;
    add_value(json);
    return read_container(json, start, 1) == text->str + text->len ? json->values : NULL;
}

static void add_tree(FlatJson *json, const char *key, Json *tree)
{
    guint32 index = json->count;
    FlatValue *value = add_value(json);
    value->type = json_object_get_type(tree);
    value->key = key;
    value->key_length = key ? strlen(key) : 0;
    value->tree = tree;
    if (value->type == json_type_object) {
        json_object_object_foreach (tree, member_key, member)
            add_tree(json, member_key, member);
    } else if (value->type == json_type_array) {
        for (size_t i = 0; i < json_length(tree); i++)
            add_tree(json, NULL, json_at(tree, i));
    } else {
        value->text = json_object_get_string(tree);
    }
    json->values[index].size = json->count - index;
}

const FlatValue *flat_json_from_tree(FlatJson *json, Json *tree)
{
    start_afresh(json);
    json->tree = tree;
    add_tree(json, NULL, tree);
    return json->values;
}
