#include "import/torch_mlir/guard.h"

/* Each assignment under an `if` can double a condition. */
enum { LONGEST_GUARD = 20000 };

struct SharedCondition {
    Condition *tree; /* NULL for "always" */
    const char *text;
    size_t length;
    /* The results of joining it with others, by the other, so that no tree is built once for each name. */
    GHashTable *conjunctions, *disjunctions;
};

/* Takes `tree`. Like an interned string, the result is never freed. */
static SharedCondition *share(Condition *tree)
{
    static GHashTable *by_text;
    if (!by_text)
        by_text = g_hash_table_new(g_str_hash, g_str_equal);
    char *text = condition_print(tree);
    SharedCondition *shared = g_hash_table_lookup(by_text, text);
    if (shared) {
        g_free(text);
        condition_free(tree);
        return shared;
    }
    shared = g_new(SharedCondition, 1);
    *shared = (SharedCondition){
        .tree = tree,
        .text = text,
        .length = strlen(text),
        .conjunctions = g_hash_table_new(NULL, NULL),
        .disjunctions = g_hash_table_new(NULL, NULL),
    };
    g_hash_table_insert(by_text, text, shared);
    return shared;
}

Guard guard_always(void)
{
    static SharedCondition always = {.text = ""};
    return (Guard){.holds = &always};
}

Condition *guard_condition(Guard guard)
{
    return condition_copy(guard.holds->tree);
}

const char *guard_text(Guard guard)
{
    return guard.holds->text;
}

/* Takes `tree`. */
static Guard guard_of(Condition *tree)
{
    Condition *opposite = condition_not(condition_copy(tree));
    return (Guard){.holds = share(tree), .fails = share(opposite)};
}

Guard guard_unknown(const char *text)
{
    return guard_of(condition_unknown(text));
}

Guard guard_among(const char *key, const GPtrArray *values)
{
    g_autofree const char **ended = g_new0(const char *, values->len + 1);
    for (guint i = 0; i < values->len; i++)
        ended[i] = values->pdata[i];
    return guard_of(condition_with_quotes(condition_among(key, ended), QUOTES_DOUBLE));
}

/* An `or` at any depth gets it parentheses. Entry ids are derived from the text, so that must stay. */
static Condition *as_conjunct(const SharedCondition *shared)
{
    Condition *conjunct = condition_copy(shared->tree);
    conjunct->spelling.has_parentheses = strstr(shared->text, " or ") != NULL;
    return conjunct;
}

static SharedCondition *shared_and(SharedCondition *a, SharedCondition *b)
{
    SharedCondition *both = g_hash_table_lookup(a->conjunctions, b);
    if (!both) {
        both = share(condition_and(as_conjunct(a), as_conjunct(b)));
        g_hash_table_insert(a->conjunctions, b, both);
    }
    return both;
}

static SharedCondition *shared_or(SharedCondition *a, SharedCondition *b)
{
    SharedCondition *either = g_hash_table_lookup(a->disjunctions, b);
    if (!either) {
        either = share(condition_or(condition_copy(a->tree), condition_copy(b->tree)));
        g_hash_table_insert(a->disjunctions, b, either);
    }
    return either;
}

Guard guard_and(Guard a, Guard b)
{
    if (guard_is_always(a) || guard_is_never(b) || a.holds == b.holds)
        return b;
    if (guard_is_always(b) || guard_is_never(a))
        return a;
    if (a.holds == b.fails)
        return guard_never();
    if (a.holds->length + b.holds->length > LONGEST_GUARD)
        return guard_unknown("a condition that is too long");
    return (Guard){.holds = shared_and(a.holds, b.holds), .fails = shared_or(a.fails, b.fails)};
}

Guard guard_choose(Guard condition, Guard a, Guard b)
{
    if (a.holds == b.holds)
        return a;
    if (guard_is_always(a))
        return guard_or(condition, b);
    if (guard_is_always(b))
        return guard_or(guard_not(condition), a);
    return guard_or(guard_and(condition, a), guard_and(guard_not(condition), b));
}

static bool is_torch_version(const PyNode *node)
{
    return node->kind == PY_CALL && node->items->len == 1 &&
           g_str_equal(py_callee(node), "torch_version_for_comparison");
}

/* The text in version.parse("2.5.0.dev"), or NULL. */
static const char *parsed_version(const PyNode *node)
{
    if (node->kind != PY_CALL || node->items->len != 2 || py_item(node, 1)->kind != PY_STRING ||
        !(g_str_equal(py_callee(node), "parse") || g_str_equal(py_callee(node), "Version")))
        return NULL;
    const char *version = py_item(node, 1)->text;
    int order;
    return version_compare("torch", version, version, &order) ? version : NULL;
}

static SharedCondition *compare_torch(Relation relation, const char *version)
{
    bool is_plain = !version[strspn(version, G_CSET_DIGITS G_CSET_a_2_z ".")];
    Condition *comparison = condition_compare("torch", relation, version);
    return share(condition_with_quotes(comparison, is_plain ? QUOTES_IF_NEEDED : QUOTES_DOUBLE));
}

static bool translate_comparison(const PyNode *node, Guard *guard)
{
    static const struct {
        Relation mirrored, negated;
    } counterparts[] = {
        [RELATION_EQUAL] = {.mirrored = RELATION_EQUAL, .negated = RELATION_NOT_EQUAL},
        [RELATION_NOT_EQUAL] = {.mirrored = RELATION_NOT_EQUAL, .negated = RELATION_EQUAL},
        [RELATION_AT_MOST] = {.mirrored = RELATION_AT_LEAST, .negated = RELATION_GREATER},
        [RELATION_AT_LEAST] = {.mirrored = RELATION_AT_MOST, .negated = RELATION_LESS},
        [RELATION_LESS] = {.mirrored = RELATION_GREATER, .negated = RELATION_AT_LEAST},
        [RELATION_GREATER] = {.mirrored = RELATION_LESS, .negated = RELATION_AT_MOST},
    };
    const char *sign = node->text;
    Relation relation;
    if (!relation_parse(&sign, &relation) || *sign)
        return false;
    const char *version = NULL;
    if (is_torch_version(py_item(node, 0))) {
        version = parsed_version(py_item(node, 1));
    } else if (is_torch_version(py_item(node, 1))) {
        version = parsed_version(py_item(node, 0));
        relation = counterparts[relation].mirrored;
    }
    if (!version)
        return false;
    guard->holds = compare_torch(relation, version);
    guard->fails = compare_torch(counterparts[relation].negated, version);
    return true;
}

Guard guard_translate(const PyTree *tree, const PyNode *condition)
{
    if (py_is(condition, PY_UNARY, "not"))
        return guard_not(guard_translate(tree, py_item(condition, 0)));
    if (py_is(condition, PY_BINARY, "and") || py_is(condition, PY_BINARY, "or")) {
        Guard a = guard_translate(tree, py_item(condition, 0));
        Guard b = guard_translate(tree, py_item(condition, 1));
        return g_str_equal(condition->text, "and") ? guard_and(a, b) : guard_or(a, b);
    }
    Guard guard;
    if (condition->kind == PY_BINARY && translate_comparison(condition, &guard))
        return guard;
    g_autofree char *source = py_source(tree, condition);
    return guard_unknown(source);
}
