#include "import/lit/expression.h"

#include "import/common/formula.h"
#include "import/common/mark_condition.h"
#include "model/match/lit_feature.h"

#define FEATURE_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-+=._"
#define SYSTEM_FEATURE "system-"

enum { MOST_DEPTH = 16 };

typedef struct {
    const char *at;
    const LitPlace *place;
    guint depth;
} ExpressionReader;

static Condition *read_or(ExpressionReader *reader);

static bool accept(ExpressionReader *reader, const char *token)
{
    reader->at += strspn(reader->at, " \t");
    bool is_there = g_str_has_prefix(reader->at, token);
    if (is_there)
        reader->at += strlen(token);
    return is_there;
}

/* The end of the {{regex}} that starts here, or NULL. */
static const char *skip_regex(const char *at)
{
    const char *end = g_str_has_prefix(at, "{{") && at[2] ? strstr(at + strlen("{{."), "}}") : NULL;
    return end ? end + strlen("}}") : NULL;
}

static char *regex_of(const char *pattern)
{
    GString *regex = g_string_new("^");
    while (*pattern) {
        const char *end = skip_regex(pattern);
        if (end) {
            g_string_append_printf(regex, "(?:%.*s)", (int)(end - pattern - strlen("{{}}")), pattern + 2);
            pattern = end;
            continue;
        }
        if (strchr("+.", *pattern))
            g_string_append_c(regex, '\\');
        g_string_append_c(regex, *pattern++);
    }
    return g_string_free(g_string_append_c(regex, '$'), FALSE);
}

/* NULL if no tag can tell. */
static Condition *translate(const char *feature)
{
    if (g_str_has_prefix(feature, LIT_TARGET_FEATURE)) {
        g_autofree char *regex = regex_of(feature + strlen(LIT_TARGET_FEATURE));
        /* A pass on one of several targets does not answer for the others. */
        return strchr(regex, '|') ? NULL : condition_search(LIT_TARGET_TAG, regex, NULL);
    }
    if (strstr(feature, "{{"))
        return NULL;
    Condition *system = NULL;
    if (g_str_has_prefix(feature, SYSTEM_FEATURE))
        system = mark_condition_of_system(feature + strlen(SYSTEM_FEATURE));
    g_autofree char *tag = lit_feature_tag(feature);
    return system ? system : condition_compare(tag, RELATION_EQUAL, "true");
}

static Condition *read_feature(ExpressionReader *reader)
{
    const char *start = reader->at;
    for (const char *end = start; end; end = skip_regex(reader->at))
        reader->at = end + strspn(end, FEATURE_CHARACTERS);
    g_autofree char *feature = g_strndup(start, (size_t)(reader->at - start));
    if (!*feature)
        return NULL;
    if (g_str_equal(feature, "true"))
        return formula_true();
    Condition *condition = lit_place_may_change(reader->place, feature) ? NULL : translate(feature);
    return condition ? condition : condition_unknown(feature);
}

static Condition *read_operand(ExpressionReader *reader)
{
    if (accept(reader, "!")) {
        Condition *operand = ++reader->depth <= MOST_DEPTH ? read_operand(reader) : NULL;
        reader->depth--;
        return operand ? formula_not(operand) : NULL;
    }
    if (!accept(reader, "("))
        return read_feature(reader);
    g_autoptr(Condition) inner = ++reader->depth <= MOST_DEPTH ? read_or(reader) : NULL;
    reader->depth--;
    return accept(reader, ")") ? g_steal_pointer(&inner) : NULL;
}

static Condition *read_and(ExpressionReader *reader)
{
    g_autoptr(Condition) all = read_operand(reader);
    while (all && accept(reader, "&&")) {
        Condition *next = read_operand(reader);
        if (!next)
            return NULL;
        all = formula_and(all, next);
    }
    return g_steal_pointer(&all);
}

static Condition *read_or(ExpressionReader *reader)
{
    g_autoptr(Condition) any = read_and(reader);
    while (any && accept(reader, "||")) {
        Condition *next = read_and(reader);
        if (!next)
            return NULL;
        any = formula_or(any, next);
    }
    return g_steal_pointer(&any);
}

Condition *lit_expression_read(const char *text, const LitPlace *place)
{
    if (g_str_equal(text, "*"))
        return formula_true();
    if (!g_utf8_validate(text, -1, NULL))
        return NULL;
    ExpressionReader reader = {.at = text, .place = place};
    g_autoptr(Condition) condition = read_or(&reader);
    return *reader.at ? NULL : g_steal_pointer(&condition);
}
