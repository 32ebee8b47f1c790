#include "import/pytest/meaning.h"

#include "base/text.h"
#include "import/common/formula.h"
#include "import/pytest/parameters.h"
#include "model/match/entry.h"

enum { MOST_REASON_CHARACTERS = 300, MOST_ALIASES_FOLLOWED = 8, NO_POSITION = -1 };

typedef enum { TAKES_NO_CONDITION, TAKES_CONDITIONS, TAKES_CONDITION, TAKES_OPPOSITE } ConditionUse;

typedef struct {
    const char *name;
    Expect expect;
    ConditionUse condition;
    int reason_position;
} KnownMask;

static const KnownMask marks[] = {
    {"pytest.mark.skip", EXPECT_SKIP, TAKES_NO_CONDITION, 0},
    {"pytest.mark.skipif", EXPECT_SKIP, TAKES_CONDITIONS, NO_POSITION},
    {"pytest.mark.xfail", EXPECT_XFAIL, TAKES_CONDITIONS, NO_POSITION},
    {"unittest.skip", EXPECT_SKIP, TAKES_NO_CONDITION, 0},
    {"unittest.skipIf", EXPECT_SKIP, TAKES_CONDITION, 1},
    {"unittest.skipUnless", EXPECT_SKIP, TAKES_OPPOSITE, 1},
    {"unittest.expectedFailure", EXPECT_XFAIL, TAKES_NO_CONDITION, NO_POSITION},
};

static const MaskMeaning no_mask = {.expect = MEANS_NO_MASK};

char *meaning_print_condition(Condition *condition)
{
    char *text = formula_is_true(condition) ? NULL : condition_print(condition);
    condition_free(condition);
    return text;
}

Condition *meaning_parse_condition(const char *text)
{
    if (!text)
        return formula_true();
    Condition *condition = condition_parse(text, NULL);
    return condition ? condition : condition_unknown(text);
}

guint meaning_count_mentions(const char *text, Span span)
{
    static GRegex *mention;
    if (!mention)
        mention = g_regex_new("\\b(?:mark\\.(?:skip|skipif|xfail)|pytest\\.(?:skip|xfail)(?=\\()|skipTest|"
                              "SkipTest(?=\\()|unittest\\.(?:skip|skipIf|skipUnless|expectedFailure))\\b",
                              G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    guint count = 0;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(mention, text + span.start, (gssize)(span.end - span.start), 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        count++;
    return count;
}

static char *reason_of(const Names *names, const PyNode *call, int position)
{
    const PyNode *reason = py_argument(call, "reason", position);
    if (!reason)
        reason = py_argument(call, "msg", NO_POSITION);
    if (reason && names_value_of(names, reason))
        reason = names_value_of(names, reason);
    if (!reason)
        return NULL;
    g_autofree char *raw =
        reason->kind == PY_STRING ? g_strdup(reason->text) : py_source(names->tree, reason);
    g_autofree char *valid = g_utf8_make_valid(g_strdelimit(raw, "\r\n\t", ' '), -1);
    return text_summary(valid, MOST_REASON_CHARACTERS);
}

/* pytest takes any of several, and none means "always". */
static Condition *conditions_of(const Names *names, const PyNode *call)
{
    Condition *any = NULL;
    for (guint i = 1; call->kind == PY_CALL && i < call->items->len; i++) {
        const PyNode *argument = py_item(call, i);
        if (argument->kind == PY_KEYWORD && !g_str_equal(argument->text, "condition"))
            continue;
        const PyNode *value = argument->kind == PY_KEYWORD ? py_item(argument, 0) : argument;
        Condition *one = parameters_condition_of(names, value, true);
        any = any ? formula_or(any, one) : one;
    }
    return any ? any : formula_true();
}

static Condition *condition_of(const Names *names, const KnownMask *mask, const PyNode *call)
{
    if (mask->condition == TAKES_NO_CONDITION)
        return formula_true();
    if (mask->condition == TAKES_CONDITIONS)
        return conditions_of(names, call);
    const PyNode *value = py_argument(call, "condition", 0);
    if (!value || value->kind == PY_STRING)
        return formula_unknown(names->tree, call);
    return parameters_condition_of(names, value, mask->condition == TAKES_CONDITION);
}

static MaskMeaning meaning_of_known(const Names *names, const KnownMask *mask, const PyNode *node)
{
    MaskMeaning meaning = {
        .expect = (int)mask->expect,
        .when = meaning_print_condition(condition_of(names, mask, node)),
        .reason = reason_of(names, node, mask->reason_position),
        .is_lenient = py_is(py_argument(node, "strict", NO_POSITION), PY_NAME, "False"),
        .is_label = !g_str_has_prefix(mask->name, "unittest.skip"),
        .is_bare = node->kind != PY_CALL && mask->condition == TAKES_CONDITIONS,
    };
    if (py_is(py_argument(node, "run", NO_POSITION), PY_NAME, "False"))
        meaning.expect = EXPECT_SKIP;
    return meaning;
}

/* It follows aliases of a plain name, such as `skipif = pytest.mark.skipif`. */
static char *resolve_callee(const Names *names, const PyNode *callee)
{
    for (int i = 0; i < MOST_ALIASES_FOLLOWED; i++) {
        const PyNode *value = names_value_of(names, callee);
        if (!value || (value->kind != PY_NAME && value->kind != PY_ATTRIBUTE))
            break;
        callee = value;
    }
    g_autofree char *name = names_resolve(names, callee);
    if (name && g_str_has_prefix(name, "unittest.case."))
        return g_strconcat("unittest.", name + strlen("unittest.case."), NULL);
    return g_steal_pointer(&name);
}

MaskMeaning meaning_of_unknown_name(const char *dotted_name)
{
    const char *dot = strrchr(dotted_name, '.');
    const char *name = dot ? dot + 1 : dotted_name;
    static GRegex *failure, *skip;
    if (!failure) {
        failure = g_regex_new("xfail|expected_?fail|known_?fail", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
        skip = g_regex_new("skip|^_?(requires?|needs|only|disabled?)(_|(?-i:[A-Z])|$)|_only$|^broken",
                           G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    }
    bool is_failure = g_regex_match(failure, name, 0, NULL);
    if ((!is_failure && !g_regex_match(skip, name, 0, NULL)) || strstr(name, "importorskip"))
        return no_mask;
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return (MaskMeaning){
        .expect = is_failure ? EXPECT_XFAIL : EXPECT_SKIP,
        .when = meaning_print_condition(condition_unknown(valid)),
    };
}

void meaning_apply_use(MaskMeaning *definition, const MaskMeaning *use, const char *call_when)
{
    if (use->reason) {
        g_free(definition->reason);
        definition->reason = g_strdup(use->reason);
    }
    definition->is_lenient |= use->is_lenient;
    if (definition->is_bare && call_when) {
        Condition *both =
            formula_and(meaning_parse_condition(definition->when), meaning_parse_condition(call_when));
        g_free(definition->when);
        definition->when = meaning_print_condition(both);
    }
}

static bool is_never_a_mask(const char *name)
{
    static const char *const modules[] = {"abc.",           "contextlib.", "dataclasses.",
                                          "functools.",     "hypothesis.", "mock.",
                                          "unittest.mock.", "typing.",     NULL};
    bool is_pytests = g_str_has_prefix(name, "pytest.") && !g_str_has_prefix(name, "pytest.mark.");
    return is_pytests || text_starts_with_any(name, modules);
}

static const PyNode *root_of(const PyNode *name)
{
    while (name->kind == PY_ATTRIBUTE)
        name = py_item(name, 0);
    return name;
}

static MaskMeaning meaning_of_name(const Names *names, const PyNode *callee, const char *name)
{
    const PyNode *root = root_of(callee);
    const MaskMeaning *defined =
        callee == root ? g_hash_table_lookup(names->scan->definitions, root->text) : NULL;
    if (defined && defined->expect != MEANS_NO_MASK)
        return mask_meaning_copy(defined);
    if (is_never_a_mask(name))
        return no_mask;
    if (g_str_has_prefix(name, "pytest.mark."))
        return meaning_of_unknown_name(name);
    if (defined)
        return mask_meaning_copy(defined);
    if (g_hash_table_contains(names->imports, root->text))
        return (MaskMeaning){.expect = MEANS_NO_MASK, .reference = g_strdup(name)};
    bool is_own = g_hash_table_contains(names->constants, root->text);
    if (callee == root && !is_own && names->scan->star_imports->len)
        return (MaskMeaning){.expect = MEANS_NO_MASK, .reference = g_strconcat("*", name, NULL)};
    return meaning_of_unknown_name(name);
}

MaskMeaning meaning_of_mark(const Names *names, const PyNode *node, char **call_when)
{
    const PyNode *callee = node->kind == PY_CALL ? py_item(node, 0) : node;
    g_autofree char *name = resolve_callee(names, callee);
    if (!name)
        return no_mask;
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (!g_str_equal(name, marks[i].name))
            continue;
        MaskMeaning meaning = meaning_of_known(names, &marks[i], node);
        const PyNode *alias = names_value_of(names, callee);
        meaning.definition_line = alias ? alias->line : 0;
        return meaning;
    }
    MaskMeaning meaning = meaning_of_name(names, callee, name);
    if (node->kind != PY_CALL || !mask_meaning_may_mask(&meaning))
        return meaning;
    g_auto(MaskMeaning) use = {
        .reason = reason_of(names, node, meaning.when || meaning.is_bare ? NO_POSITION : 0),
        .is_lenient = py_is(py_argument(node, "strict", NO_POSITION), PY_NAME, "False"),
    };
    g_autofree char *when = meaning_print_condition(conditions_of(names, node));
    meaning_apply_use(&meaning, &use, when);
    meaning.is_bare = false;
    if (call_when && meaning.reference)
        *call_when = g_steal_pointer(&when);
    return meaning;
}

MaskMeaning meaning_of_call(const Names *names, const PyNode *node)
{
    const PyNode *callee = node->kind == PY_CALL ? py_item(node, 0) : node;
    g_autofree char *name = resolve_callee(names, callee);
    if (!name)
        return no_mask;
    bool is_call = node->kind == PY_CALL;
    bool is_xfail = is_call && g_str_equal(name, "pytest.xfail");
    bool is_skip = (is_call && (g_str_equal(name, "pytest.skip") || g_str_has_suffix(name, ".skipTest"))) ||
                   g_str_equal(name, "pytest.skip.Exception") || g_str_equal(py_callee(node), "SkipTest");
    if (!is_xfail && !is_skip)
        return no_mask;
    return (MaskMeaning){.expect = is_xfail ? EXPECT_XFAIL : EXPECT_SKIP,
                         .reason = reason_of(names, node, 0)};
}

/* The value of its last statement, if that is a `return` and only assignments come before. */
static const PyNode *find_plain_result(Names *names, const PyNode *body)
{
    for (guint i = 0; i + 1 < body->items->len; i++)
        if (py_item(body, i)->kind != PY_ASSIGN && py_item(body, i)->kind != PY_STRING)
            return NULL;
    return body->items->len ? names_parse_after(names, py_item(body, body->items->len - 1), "return") : NULL;
}

/* `return pytest.mark.skip(reason=why)`, or the same applied to the test. */
static MaskMeaning meaning_of_result(Names *names, const PyNode *function)
{
    const PyNode *result = find_plain_result(names, py_item(function, 2));
    if (!result)
        return no_mask;
    bool is_applied = result->kind == PY_CALL && py_item(result, 0)->kind == PY_CALL;
    g_auto(MaskMeaning) meaning = meaning_of_mark(names, is_applied ? py_item(result, 0) : result, NULL);
    /* A condition may be made of the decorator's arguments, and a use does not show how. */
    if (meaning.expect == MEANS_NO_MASK || (meaning.when && strstr(meaning.when, "unknown(")))
        return no_mask;
    return (MaskMeaning){
        .expect = meaning.expect,
        .when = g_steal_pointer(&meaning.when),
        .is_label = meaning.is_label,
    };
}

MaskMeaning meaning_of_function(Names *names, const PyNode *function)
{
    const char *source = names->tree->source;
    Span body = py_item(function, 2)->span;
    if (body.end <= body.start || !meaning_count_mentions(source, body))
        return no_mask;
    MaskMeaning meaning = meaning_of_result(names, function);
    if (meaning.expect == MEANS_NO_MASK) {
        g_autofree char *name = g_utf8_make_valid(function->text, -1);
        bool is_xfail = g_strstr_len(source + body.start, (gssize)(body.end - body.start), ".xfail");
        meaning.expect = is_xfail ? EXPECT_XFAIL : EXPECT_SKIP;
        meaning.when = meaning_print_condition(condition_unknown(name));
    }
    meaning.definition_line = function->line;
    return meaning;
}
