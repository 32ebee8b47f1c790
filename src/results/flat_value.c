#include "results/flat_value.h"

#include "results/decimal.h"

#include <math.h>

static double parse_number(const char *text)
{
    double number = decimal_parse_short(text);
    return number >= 0 ? number : g_ascii_strtod(text, NULL);
}

double flat_number(const FlatValue *value, double fallback)
{
    if (!flat_is(value, json_type_double) && !flat_is(value, json_type_int))
        return fallback;
    double number = value->tree ? json_object_get_double(value->tree) : parse_number(value->text);
    return isfinite(number) ? number : fallback;
}

static inline bool has_key(const FlatValue *member, const FlatKey *key)
{
    return key->length == member->key_length && *key->name == *member->key &&
           memcmp(key->name, member->key, key->length) == 0;
}

/* `count` if it has none of them. */
static size_t find_key(const FlatValue *member, const FlatKey *keys, size_t count)
{
    size_t index = 0;
    while (index < count && !has_key(member, &keys[index]))
        index++;
    return index;
}

size_t flat_pick(const FlatValue *object, const FlatKey *keys, size_t count, const FlatValue **members)
{
    for (size_t i = 0; i < count; i++)
        members[i] = NULL;
    if (!flat_is(object, json_type_object))
        return 0;
    size_t end = 0;
    for (const FlatValue *member = object + 1; member < object + object->size; member += member->size) {
        /* The members often come in the order of the keys. */
        size_t index = end;
        if (index == count || !has_key(member, &keys[index]))
            index = find_key(member, keys, count);
        if (index < count) {
            members[index] = member;
            end = MAX(end, index + 1);
        }
    }
    return end;
}

const FlatValue *flat_member(const FlatValue *object, const char *key)
{
    if (!flat_is(object, json_type_object))
        return NULL;
    const FlatValue *member;
    flat_pick(object, &(FlatKey){.name = key, .length = strlen(key)}, 1, &member);
    return member;
}

const FlatValue *flat_next(const FlatValue *array, const FlatValue *previous)
{
    if (!flat_is(array, json_type_array))
        return NULL;
    const FlatValue *next = previous ? previous + previous->size : array + 1;
    return next < array + array->size ? next : NULL;
}

const FlatValue *flat_at(const FlatValue *array, size_t index)
{
    const FlatValue *element = flat_next(array, NULL);
    for (size_t i = 0; element && i < index; i++)
        element = flat_next(array, element);
    return element;
}

static Json *object_to_tree(const FlatValue *object)
{
    Json *tree = json_object_new_object();
    for (const FlatValue *member = object + 1; member < object + object->size; member += member->size)
        json_object_object_add(tree, member->key, flat_to_tree(member));
    return tree;
}

static Json *array_to_tree(const FlatValue *array)
{
    Json *tree = json_object_new_array();
    FLAT_EACH (element, array)
        json_object_array_add(tree, flat_to_tree(element));
    return tree;
}

Json *flat_to_tree(const FlatValue *value)
{
    if (!value)
        return NULL;
    if (value->tree)
        return json_object_get(value->tree);
    switch (value->type) {
    case json_type_object: return object_to_tree(value);
    case json_type_array: return array_to_tree(value);
    case json_type_string: return json_object_new_string(value->text);
    case json_type_int: return json_object_new_int64(g_ascii_strtoll(value->text, NULL, 10));
    case json_type_double: return json_object_new_double_s(parse_number(value->text), value->text);
    case json_type_boolean: return json_object_new_boolean(flat_is_true(value));
    default: return NULL;
    }
}
