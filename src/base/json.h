/* Short forms for reading and building json-c values. Getters take NULL and values of the wrong type. */
#pragma once

#include <glib.h>
#include <json-c/json.h>
#include <stdbool.h>

typedef struct json_object Json;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Json, json_object_put)

/* NULL if the text is not JSON. */
Json *json_parse(const char *text, int most_depth);

bool json_is_object(Json *value);
Json *json_member(Json *object, const char *key);
bool json_has(Json *object, const char *key);
/* NULL unless the value is a string. */
const char *json_text(Json *value);
const char *json_member_text(Json *object, const char *key);
bool json_member_is(Json *object, const char *key, const char *text);
double json_member_number(Json *object, const char *key, double fallback);
bool json_member_true(Json *object, const char *key);
/* 0 unless the value is an array. */
size_t json_length(Json *array);
Json *json_at(Json *array, size_t index);

/* Invalid UTF-8 is replaced, and NULL becomes null. */
Json *json_from_text(const char *text);
void json_set_text(Json *object, const char *key, const char *text);
void json_set_int(Json *object, const char *key, gint64 number);
void json_set_bool(Json *object, const char *key, bool truth);
/* null if the number is negative or not finite. */
void json_set_amount(Json *object, const char *key, double number);
/* These add an empty container, and lend it. */
Json *json_add_array(Json *object, const char *key);
Json *json_add_object(Json *object, const char *key);
Json *json_append_object(Json *array);
/* One line, lent until the value changes. */
const char *json_line(Json *value);
/* One line in which JSON's own escapes stand for all that a terminal or a CI runner would act on. So making
 * it printable, or guarding it, changes nothing. */
char *json_printable_line(Json *value);
