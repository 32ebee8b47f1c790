/* Getters for flat JSON. Like those of base/json.h, they take NULL and values of the wrong type. */
#pragma once

#include "results/flat_json.h"

static inline bool flat_is(const FlatValue *value, json_type type)
{
    return value && value->type == type;
}

/* NULL unless the value is a string. */
static inline const char *flat_text(const FlatValue *value)
{
    return flat_is(value, json_type_string) ? value->text : NULL;
}

static inline bool flat_is_true(const FlatValue *value)
{
    return flat_is(value, json_type_boolean) && *value->text == 't';
}

static inline bool flat_has_items(const FlatValue *value)
{
    return value && value->size > 1;
}

double flat_number(const FlatValue *value, double fallback);

/* NULL if the key is absent, but not if its value is null. Of keys that repeat, the last counts. */
const FlatValue *flat_member(const FlatValue *object, const char *key);
/* The element of an array after `previous`, or the first if that is NULL. */
const FlatValue *flat_next(const FlatValue *array, const FlatValue *previous);
const FlatValue *flat_at(const FlatValue *array, size_t index);
#define FLAT_EACH(element, array)                                                                            \
    for (const FlatValue *(element) = flat_next(array, NULL); element; (element) = flat_next(array, element))

typedef struct {
    const char *name;
    size_t length;
    json_type type; /* for the caller's own use */
} FlatKey;

/* The name and the length of a FlatKey. */
#define FLAT_NAME(name) name, sizeof(name) - 1

/* flat_member() for each of `count` keys, in one pass. Put the commonest keys first. Returns the index
 * after the last of the keys that is there. */
size_t flat_pick(const FlatValue *object, const FlatKey *keys, size_t count, const FlatValue **members);

/* The same value as json-c would have read it. The caller frees it. */
Json *flat_to_tree(const FlatValue *value);
