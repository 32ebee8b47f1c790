/* The `when` of an entry: a three-valued expression over facets. It is parsed or built as a tree, and
 * condition_print() alone turns a tree into text. */
#pragma once

#include "model/match/pattern.h"
#include "model/match/subject.h"

typedef enum {
    CONDITION_AND,
    CONDITION_OR,
    CONDITION_NOT,     /* `!=` is a NOT of `==` */
    CONDITION_COMPARE, /* `in [..]` is an OR of these */
    CONDITION_SEARCH,  /* facet =~ "regex" */
    CONDITION_DEFINED, /* defined(facet) */
    CONDITION_OPAQUE,  /* unknown("text"): kept from a foreign list that could not be translated */
} ConditionKind;

typedef enum { QUOTES_IF_NEEDED, QUOTES_DOUBLE, QUOTES_SINGLE } Quotes;

/* Picks among the ways to print one meaning. Entry ids are derived from the text, so an importer keeps its
 * spelling from release to release. */
typedef struct {
    Quotes quotes;
    bool has_parentheses; /* even where none are needed */
    bool is_list;         /* an OR as `key in [a, b]` */
    bool has_leading_not; /* `not key == a` for `key != a`, and likewise for a list */
    char *value;          /* as it was given, such as `half` for float16; NULL if that is the same */
} ConditionSpelling;

typedef struct {
    ConditionKind kind;
    GPtrArray *operands;
    const char *key; /* interned */
    Relation relation;
    char *value;
    Pattern *regex;
    ConditionSpelling spelling;
} Condition;

Condition *condition_parse(const char *text, GError **error);
/* The text parses back to an equal tree, unless it nests deeper than the parser's limit. */
char *condition_print(const Condition *condition);
/* NULL gives NULL. */
Condition *condition_copy(const Condition *condition);
void condition_free(Condition *condition);
/* Whether the trees are the same apart from their spelling. Either may be NULL. */
bool condition_equal(const Condition *a, const Condition *b);
/* `text` as a quoted literal of the language. */
char *condition_quote(const char *text);

/* What the language cannot say becomes unknown(...): a key that is no facet's name, or an order with a value
 * that is neither a number nor a version. */
Condition *condition_compare(const char *key, Relation relation, const char *value);
/* `key in [values]`, for one value or more. `values` ends with NULL. */
Condition *condition_among(const char *key, const char *const *values);
Condition *condition_search(const char *key, const char *regex, GError **error);
Condition *condition_defined(const char *key);
Condition *condition_unknown(const char *text);

/* These take their operands. Only condition_and() accepts NULL, which means "always". */
Condition *condition_and(Condition *left, Condition *right);
Condition *condition_or(Condition *left, Condition *right);
Condition *condition_not(Condition *operand);
/* Sets how every value in it is quoted, and returns it. */
Condition *condition_with_quotes(Condition *condition, Quotes quotes);

Truth condition_evaluate(const Condition *condition, const Subject *subject);
/* Calls `visit` on each comparison, search, defined() and unknown(). */
void condition_visit_leaves(const Condition *condition, void (*visit)(const Condition *, void *), void *data);
/* The text of its last unknown(), or NULL if it has none. */
const char *condition_find_unknown(const Condition *condition);
/* Whether it is false for every version in `supported`, which maps a facet to a range. */
bool condition_is_ruled_out(const Condition *condition, GHashTable *supported);

static inline const Condition *condition_operand(const Condition *condition, guint index)
{
    return condition->operands->pdata[index];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Condition, condition_free)
