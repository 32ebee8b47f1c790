#include "import/pytest/scan_expression.h"

#include "import/common/formula.h"
#include "import/pytest/meaning.h"
#include "import/syntax/python_tokens.h"
#include "model/match/entry.h"

bool scan_may_find(const Walk *walk, const PyNode *node)
{
    static const char *const words[] = {"kip", "xfail", "mark", "expectedF"};
    const char *start = walk->names.tree->source + node->span.start;
    for (size_t i = 0; i < G_N_ELEMENTS(words) && node->span.end > node->span.start; i++)
        if (memmem(start, node->span.end - node->span.start, words[i], strlen(words[i])))
            return true;
    return false;
}

static void note_used_name(const Walk *walk, const PyNode *value)
{
    const PyNode *callee = value->kind == PY_CALL ? py_item(value, 0) : value;
    if (callee->kind == PY_NAME)
        g_hash_table_add(walk->used_names, (char *)callee->text);
}

static void scan_choice(Walk *walk, const PyNode *choice, void (*scan_arm)(Walk *, const PyNode *, MarkPlace),
                        MarkPlace place)
{
    guint guard_count = walk->guards->len;
    walk_push_test(walk, py_item(choice, 1), true);
    scan_arm(walk, py_item(choice, 0), place);
    walk_pop_guards(walk, guard_count);
    walk_push_test(walk, py_item(choice, 1), false);
    scan_arm(walk, py_item(choice, 2), place);
    walk_pop_guards(walk, guard_count);
}

/* A variable for several marks, or for a choice between some, is not followed: its uses may differ. */
static bool holds_other_masks(const Walk *walk, const PyNode *value)
{
    const PyNode *held = names_value_of(&walk->names, value);
    return held && meaning_count_mentions(walk->names.tree->source, held->span);
}

void scan_mark_value(Walk *walk, const PyNode *value, MarkPlace place)
{
    if (py_is_display(value) || py_is(value, PY_BINARY, "+")) {
        for (guint i = 0; i < value->items->len; i++)
            scan_mark_value(walk, py_item(value, i), place);
        return;
    }
    if (value->kind == PY_CONDITIONAL) {
        scan_choice(walk, value, scan_mark_value, place);
        return;
    }
    char *call_when = NULL;
    MaskMeaning meaning = meaning_of_mark(&walk->names, value, &call_when);
    if (!mask_meaning_may_mask(&meaning) && holds_other_masks(walk, value))
        meaning = (MaskMeaning){.expect = EXPECT_SKIP,
                                .when = meaning_print_condition(formula_unknown(walk->names.tree, value))};
    if (!mask_meaning_may_mask(&meaning)) {
        scan_expression(walk, value);
        return;
    }
    place.node = value;
    note_used_name(walk, value);
    walk_add_use(walk, &place, meaning, call_when);
}

static char *describe_values(const Walk *walk, const PyNode *call)
{
    GString *values = g_string_new(NULL);
    for (guint i = 1; i < call->items->len; i++) {
        g_autofree char *source = py_source(walk->names.tree, py_item(call, i));
        if (!py_is(py_item(call, i), PY_KEYWORD, "marks"))
            g_string_append_printf(values, "%s,", source);
    }
    return g_string_free(values, FALSE);
}

static bool is_parameter_set(const PyNode *node)
{
    return node->kind == PY_CALL && g_str_equal(py_callee(node), "param") && py_argument(node, "marks", -1);
}

static void scan_parameter_set(Walk *walk, const PyNode *call)
{
    g_autofree char *values = describe_values(walk, call);
    scan_mark_value(walk, py_argument(call, "marks", -1),
                    (MarkPlace){.form = MARK_ON_PARAMETERS, .context = call, .detail = values});
}

/* The span of the call `a.b.param(...)` whose last name is token `at`; empty if it is none. */
static Span find_call(const GArray *tokens, const char *text, guint at)
{
    const Token *all = (const Token *)tokens->data;
    const Token *name = &all[at];
    bool is_param = name->span.end - name->span.start == strlen("param") &&
                    g_str_has_prefix(text + name->span.start, "param");
    if (!is_param || text[name[1].span.start] != '(' || !name[1].partner)
        return (Span){0};
    guint first = at;
    while (first >= 2 && text[all[first - 1].span.start] == '.' && all[first - 2].kind == TOKEN_NAME)
        first -= 2;
    return (Span){all[first].span.start, all[name[1].partner].span.end};
}

/* Gives the calls of `param` that are not within another. Sets `has_choice` if an `else` stands beside them.
 */
static GArray *find_parameter_sets(const char *text, const char *encoding, bool *has_choice)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(Span));
    g_autoptr(GArray) tokens = python_tokenize_encoded("", text, encoding, NULL);
    size_t covered = 0;
    for (guint i = 0; tokens && i + 1 < tokens->len; i++) {
        const Token *token = &g_array_index(tokens, Token, i);
        if (token->kind != TOKEN_NAME || token->span.start < covered)
            continue;
        *has_choice |= g_str_has_prefix(text + token->span.start, "else ");
        Span call = find_call(tokens, text, i);
        if (call.end)
            g_array_append_val(spans, call);
        covered = MAX(covered, call.end);
    }
    return spans;
}

/* Such as a comprehension, or a `return`. */
static void scan_unparsed(Walk *walk, const PyNode *node)
{
    const char *source = walk->names.tree->source;
    g_autofree char *inner = span_text(source, node->span);
    g_autofree char *text = g_strconcat("(", inner, "\n)", NULL);
    bool has_choice = false;
    g_autoptr(GArray) calls = find_parameter_sets(text, walk->names.tree->encoding, &has_choice);
    guint guard_count = walk->guards->len;
    if (has_choice)
        walk_push_guard(walk, condition_unknown("a choice in a comprehension"), g_strdup("choice"),
                        node->span);
    guint mentions_seen = 0;
    for (guint i = 0; i < calls->len; i++) {
        Span span = g_array_index(calls, Span, i);
        span = (Span){node->span.start + span.start - 1, node->span.start + span.end - 1};
        const PyNode *call = names_parse_part(&walk->names, node, span);
        if (!call || !is_parameter_set(call))
            continue;
        scan_parameter_set(walk, call);
        mentions_seen += meaning_count_mentions(source, span);
    }
    walk_pop_guards(walk, guard_count);
    bool is_text = strpbrk(inner, "\"'") && strcspn(inner, "\"'") <= strlen("rf");
    if (mentions_seen < meaning_count_mentions(source, node->span) && !is_text && !walk->is_in_decorator)
        walk_report(walk, node, "a mask within other code");
}

static void scan_arm(Walk *walk, const PyNode *arm, MarkPlace place G_GNUC_UNUSED)
{
    scan_expression(walk, arm);
}

/* What another file defines is most often no mask, so only this file's own are reported. */
static bool is_stray_mask(const Walk *walk, const PyNode *node)
{
    if (node->kind != PY_CALL && node->kind != PY_ATTRIBUTE)
        return false;
    const PyNode *callee = node->kind == PY_CALL ? py_item(node, 0) : node;
    g_auto(MaskMeaning) as_call =
        node->kind == PY_CALL ? meaning_of_call(&walk->names, node) : (MaskMeaning){.expect = MEANS_NO_MASK};
    g_autofree char *name = names_resolve(&walk->names, callee);
    return as_call.expect != MEANS_NO_MASK || (name && meaning_count_mentions(name, (Span){0, strlen(name)}));
}

void scan_expression(Walk *walk, const PyNode *node)
{
    if (!scan_may_find(walk, node) || node->kind == PY_STRING)
        return;
    if (is_parameter_set(node)) {
        scan_parameter_set(walk, node);
    } else if (node->kind == PY_OTHER) {
        scan_unparsed(walk, node);
    } else if (node->kind == PY_CONDITIONAL) {
        scan_choice(walk, node, scan_arm, (MarkPlace){0});
    } else if (is_stray_mask(walk, node)) {
        if (!walk->is_in_decorator)
            walk_report(walk, node, "a mask that is passed around as a value");
    } else {
        for (guint i = 0; i < node->items->len; i++)
            scan_expression(walk, py_item(node, i));
    }
}
