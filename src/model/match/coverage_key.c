/* Histories store digests of these keys, so the text must never change. Each piece of a user's text is
 * written after its length, so that no value can pass for the punctuation around it. */
#include "base/text.h"
#include "model/match/entry.h"

typedef void (*ItemWriter)(GString *out, const void *item);

static const char *const pattern_marks[] = {
    [PATTERN_EXACT] = "e", [PATTERN_CASELESS] = "c", [PATTERN_SUBSTRING] = "s",
    [PATTERN_GLOB] = "g",  [PATTERN_RANGE] = "v",    [PATTERN_REGEX] = "r",
};

static void write_number(GString *out, size_t number)
{
    if (number >= 10)
        write_number(out, number / 10);
    g_string_append_c(out, (char)('0' + number % 10));
}

static void write_text(GString *out, const char *text)
{
    write_number(out, strlen(text));
    g_string_append_c(out, ':');
    g_string_append(out, text);
}

/* The text of each item, sorted and without repeats. */
static GPtrArray *distinct_texts(const GPtrArray *items, ItemWriter write_item)
{
    GPtrArray *texts = g_ptr_array_new_full(items->len, g_free);
    for (guint i = 0; i < items->len; i++) {
        GString *text = g_string_new(NULL);
        write_item(text, items->pdata[i]);
        g_ptr_array_add(texts, g_string_free(text, FALSE));
    }
    g_ptr_array_sort(texts, text_compare_indirect);
    for (guint i = texts->len; i > 1; i--)
        if (g_str_equal(texts->pdata[i - 1], texts->pdata[i - 2]))
            g_ptr_array_remove_index(texts, i - 1);
    return texts;
}

static void write_texts(GString *out, const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++) {
        if (i > 0)
            g_string_append_c(out, ',');
        g_string_append(out, texts->pdata[i]);
    }
}

static void write_set(GString *out, const GPtrArray *items, ItemWriter write_item)
{
    g_string_append_c(out, '(');
    if (items->len == 1) {
        write_item(out, items->pdata[0]);
    } else if (items->len > 1) {
        g_autoptr(GPtrArray) texts = distinct_texts(items, write_item);
        write_texts(out, texts);
    }
    g_string_append_c(out, ')');
}

static void write_bound(GString *out, const void *item)
{
    const Bound *bound = item;
    g_string_append(out, relation_symbols[bound->relation]);
    write_text(out, bound->limit);
}

static void write_pattern(GString *out, const void *item)
{
    const Pattern *pattern = item;
    g_string_append(out, pattern_marks[pattern->kind]);
    if (!pattern->range) {
        write_text(out, pattern->text);
        return;
    }
    g_autoptr(GPtrArray) bounds = g_ptr_array_new();
    for (guint i = 0; i < pattern->range->len; i++)
        g_ptr_array_add(bounds, &g_array_index(pattern->range, Bound, i));
    write_set(out, bounds, write_bound);
}

static void write_clause(GString *out, const void *item)
{
    const Clause *clause = item;
    write_text(out, clause->key);
    write_set(out, clause->patterns, write_pattern);
}

static void write_selector(GString *out, const void *item)
{
    const Selector *selector = item;
    g_autoptr(GPtrArray) clauses = g_ptr_array_sized_new(selector->clauses->len);
    for (guint i = 0; i < selector->clauses->len; i++)
        g_ptr_array_add(clauses, (void *)selector_at(selector, i));
    write_set(out, clauses, write_clause);
}

static void write_condition(GString *out, const void *item);

/* Parentheses and lists do not show: `a or (b or c)` has three operands. */
static void collect_operands(const Condition *condition, ConditionKind kind, GPtrArray *operands)
{
    if (condition->kind != kind) {
        g_ptr_array_add(operands, (void *)condition);
        return;
    }
    for (guint i = 0; i < condition->operands->len; i++)
        collect_operands(condition_operand(condition, i), kind, operands);
}

static void write_chain(GString *out, const Condition *chain, const char *opening)
{
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    collect_operands(chain, chain->kind, operands);
    g_autoptr(GPtrArray) texts = distinct_texts(operands, write_condition);
    if (texts->len == 1) {
        write_texts(out, texts);
        return;
    }
    g_string_append(out, opening);
    write_texts(out, texts);
    g_string_append_c(out, ')');
}

static void write_leaf(GString *out, const Condition *leaf, const char *sign)
{
    if (leaf->key)
        write_text(out, leaf->key);
    g_string_append(out, sign);
    if (leaf->value)
        write_text(out, leaf->value);
}

static void write_condition(GString *out, const void *item)
{
    const Condition *condition = item;
    switch (condition->kind) {
    case CONDITION_AND: write_chain(out, condition, "and("); break;
    case CONDITION_OR: write_chain(out, condition, "or("); break;
    case CONDITION_NOT:
        g_string_append_c(out, '!');
        write_condition(out, condition_operand(condition, 0));
        break;
    case CONDITION_COMPARE: write_leaf(out, condition, relation_symbols[condition->relation]); break;
    case CONDITION_SEARCH: write_leaf(out, condition, "=~"); break;
    case CONDITION_DEFINED: write_leaf(out, condition, "?"); break;
    case CONDITION_OPAQUE: write_leaf(out, condition, "unknown"); break;
    }
}

char *entry_coverage_key(const Entry *entry)
{
    GString *key = g_string_new(expect_names[entry->expect]);
    if (entry->in_part)
        g_string_append(key, " in_part");
    /* What a mark covers is learnt bit by bit, and it stays the same mark. */
    g_string_append(key, entry->mark ? " mark " : " match");
    if (entry->mark)
        write_text(key, entry->mark->key);
    else
        write_selector(key, entry->match);
    if (entry->excepts->len > 0 && !entry->mark) {
        g_string_append(key, " except");
        write_set(key, entry->excepts, write_selector);
    }
    if (entry->when) {
        g_string_append(key, " when ");
        write_condition(key, entry->when);
    }
    return g_string_free(key, FALSE);
}

char *entry_effect_key(const Entry *entry)
{
    g_autofree char *coverage = entry_coverage_key(entry);
    GString *key = g_string_new(coverage);
    g_string_append(key, " fails_with");
    write_set(key, entry->fails_with, write_pattern);
    const Relaxation *relax = &entry->relax;
    if (entry->expect == EXPECT_RELAX)
        g_string_append_printf(key, " relax %d %d %a %a %a", relax->ignore_dtype, relax->ignore_shape,
                               relax->rtol, relax->atol, relax->mismatch_fraction);
    return g_string_free(key, FALSE);
}
