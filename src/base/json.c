#include "base/json.h"

#include "base/log_guard.h"
#include "base/text.h"

#include <math.h>

Json *json_parse(const char *text, int most_depth)
{
    struct json_tokener *tokener = json_tokener_new_ex(most_depth);
    Json *value = json_tokener_parse_ex(tokener, text, -1);
    json_tokener_free(tokener);
    return value;
}

bool json_is_object(Json *value)
{
    return json_object_is_type(value, json_type_object);
}

Json *json_member(Json *object, const char *key)
{
    Json *value = NULL;
    json_object_object_get_ex(object, key, &value);
    return value;
}

bool json_has(Json *object, const char *key)
{
    return json_object_object_get_ex(object, key, NULL);
}

const char *json_text(Json *value)
{
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

const char *json_member_text(Json *object, const char *key)
{
    return json_text(json_member(object, key));
}

bool json_member_is(Json *object, const char *key, const char *text)
{
    return g_strcmp0(json_member_text(object, key), text) == 0;
}

double json_member_number(Json *object, const char *key, double fallback)
{
    Json *value = json_member(object, key);
    bool numeric = json_object_is_type(value, json_type_double) || json_object_is_type(value, json_type_int);
    if (!numeric || !isfinite(json_object_get_double(value)))
        return fallback;
    return json_object_get_double(value);
}

bool json_member_true(Json *object, const char *key)
{
    Json *value = json_member(object, key);
    return json_object_is_type(value, json_type_boolean) && json_object_get_boolean(value);
}

size_t json_length(Json *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

Json *json_at(Json *array, size_t index)
{
    return index < json_length(array) ? json_object_array_get_idx(array, index) : NULL;
}

Json *json_from_text(const char *text)
{
    if (!text)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_object_new_string(valid);
}

void json_set_text(Json *object, const char *key, const char *text)
{
    json_object_object_add(object, key, json_from_text(text));
}

void json_set_int(Json *object, const char *key, gint64 number)
{
    json_object_object_add(object, key, json_object_new_int64(number));
}

void json_set_bool(Json *object, const char *key, bool truth)
{
    json_object_object_add(object, key, json_object_new_boolean(truth));
}

void json_set_amount(Json *object, const char *key, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.9g", number);
    bool known = isfinite(number) && number >= 0;
    json_object_object_add(object, key, known ? json_object_new_double_s(number, digits) : NULL);
}

Json *json_add_array(Json *object, const char *key)
{
    Json *array = json_object_new_array();
    json_object_object_add(object, key, array);
    return array;
}

Json *json_add_object(Json *object, const char *key)
{
    Json *member = json_object_new_object();
    json_object_object_add(object, key, member);
    return member;
}

Json *json_append_object(Json *array)
{
    Json *object = json_object_new_object();
    json_object_array_add(array, object);
    return object;
}

const char *json_line(Json *value)
{
    return json_object_to_json_string_ext(value, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);
}

char *json_printable_line(Json *value)
{
    const char *rest = json_line(value);
    GString *line = g_string_new(NULL);
    /* json-c has escaped the controls below the space, but not the others that terminals act on. */
    for (const char *at = rest; *at; at++) {
        if ((unsigned char)*at < 0x7F)
            continue;
        gunichar c = g_utf8_get_char_validated(at, -1);
        if (!text_is_unprintable(c))
            continue;
        g_string_append_len(line, rest, at - rest);
        g_string_append_printf(line, "\\u%04x", c);
        rest = g_utf8_next_char(at);
    }
    g_string_append(line, rest);
    if (!strchr(line->str, '#'))
        return g_string_free(line, FALSE);
    g_autofree char *unguarded = g_string_free(line, FALSE);
    return log_guard_pass(&(LogGuard){.spelling = SPELL_FOR_JSON}, unguarded);
}
