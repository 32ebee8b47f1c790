#include "model/match/version.h"

#include "model/match/facets.h"

#include <math.h>

enum { MOST_PARTS = 8 };

typedef enum { STAGE_DEV, STAGE_ALPHA, STAGE_BETA, STAGE_CANDIDATE, STAGE_FINAL, STAGE_POST } Stage;

/* Compared field by field, which gives the order of PEP 440. */
typedef struct {
    guint64 release[MOST_PARTS];
    guint64 stage, stage_number, dev_number;
} Version;

static const struct {
    const char *word;
    Stage stage;
} stage_words[] = {
    {"dev", STAGE_DEV},      {"git", STAGE_DEV},       {"alpha", STAGE_ALPHA},
    {"a", STAGE_ALPHA},      {"beta", STAGE_BETA},     {"b", STAGE_BETA},
    {"rc", STAGE_CANDIDATE}, {"pre", STAGE_CANDIDATE}, {"post", STAGE_POST},
};

const char *const relation_symbols[] = {"==", "!=", "<=", ">=", "<", ">", NULL};

bool relation_parse(const char **text, Relation *relation)
{
    for (int i = 0; relation_symbols[i]; i++) {
        if (g_str_has_prefix(*text, relation_symbols[i])) {
            *text += strlen(relation_symbols[i]);
            *relation = (Relation)i;
            return true;
        }
    }
    return false;
}

bool relation_holds(Relation relation, int order)
{
    switch (relation) {
    case RELATION_EQUAL: return order == 0;
    case RELATION_NOT_EQUAL: return order != 0;
    case RELATION_AT_MOST: return order <= 0;
    case RELATION_AT_LEAST: return order >= 0;
    case RELATION_LESS: return order < 0;
    case RELATION_GREATER: return order > 0;
    }
    return false;
}

static guint64 take_number(const char **text)
{
    return g_ascii_isdigit(**text) ? g_ascii_strtoull(*text, (char **)text, 10) : 0;
}

static bool is_separator(char c)
{
    return c == '.' || c == '-' || c == '_';
}

static bool take_stage(const char **text, Stage *stage, guint64 *number)
{
    const char *at = *text;
    if (is_separator(*at))
        at++;
    for (size_t i = 0; i < G_N_ELEMENTS(stage_words); i++) {
        size_t length = strlen(stage_words[i].word);
        if (g_ascii_strncasecmp(at, stage_words[i].word, length) != 0)
            continue;
        at += length;
        if (is_separator(at[0]) && g_ascii_isdigit(at[1]))
            at++;
        *stage = stage_words[i].stage;
        *number = take_number(&at);
        *text = at;
        return true;
    }
    return false;
}

static bool version_parse(const char *text, Version *version)
{
    *version = (Version){.stage = STAGE_FINAL, .dev_number = G_MAXUINT64};
    if (*text == 'v')
        text++;
    if (!g_ascii_isdigit(*text))
        return false;
    version->release[0] = take_number(&text);
    for (size_t i = 1; i < MOST_PARTS && text[0] == '.' && g_ascii_isdigit(text[1]); i++) {
        text++;
        version->release[i] = take_number(&text);
    }
    Stage stage;
    if (take_stage(&text, &stage, &version->stage_number)) {
        version->stage = stage;
        if (take_stage(&text, &stage, &version->dev_number) && stage != STAGE_DEV)
            return false;
    }
    /* A local part, as in 2.3.0+cpu, does not order. */
    return !*text || *text == '+';
}

static int order_of(guint64 a, guint64 b)
{
    return (a > b) - (a < b);
}

static int order_of_versions(const Version *a, const Version *b)
{
    for (size_t i = 0; i < MOST_PARTS; i++)
        if (a->release[i] != b->release[i])
            return order_of(a->release[i], b->release[i]);
    if (a->stage != b->stage)
        return order_of(a->stage, b->stage);
    if (a->stage_number != b->stage_number)
        return order_of(a->stage_number, b->stage_number);
    return order_of(a->dev_number, b->dev_number);
}

static bool compare_versions(const char *a, const char *b, int *order)
{
    Version x, y;
    if (!version_parse(a, &x) || !version_parse(b, &y))
        return false;
    *order = order_of_versions(&x, &y);
    return true;
}

static bool number_parse(const char *text, double *number)
{
    char *end;
    *number = g_ascii_strtod(text, &end);
    return end != text && !*end && !isnan(*number);
}

static bool compare_numbers(const char *a, const char *b, int *order)
{
    double x, y;
    if (!number_parse(a, &x) || !number_parse(b, &y))
        return false;
    *order = (x > y) - (x < y);
    return true;
}

bool version_compare(const char *key, const char *a, const char *b, int *order)
{
    return (!facet_key_is_sample(key) && compare_versions(a, b, order)) || compare_numbers(a, b, order);
}

bool version_has_order(const char *key, const char *value)
{
    int order;
    return version_compare(key, value, value, &order);
}

bool version_is_meant(const char *text)
{
    Version version;
    if (!version_parse(text, &version))
        return false;
    bool is_all_digits = !text[strspn(text, G_CSET_DIGITS)];
    return is_all_digits || strchr(text, '.');
}

bool range_is_meant(const char *text)
{
    Relation relation;
    return relation_parse(&text, &relation);
}

static void bound_clear(void *bound)
{
    g_free(((Bound *)bound)->limit);
}

GArray *range_parse(const char *text, GError **error)
{
    g_autoptr(GArray) range = g_array_new(FALSE, FALSE, sizeof(Bound));
    g_array_set_clear_func(range, bound_clear);
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    for (char **part = parts; *part; part++) {
        const char *rest = g_strstrip(*part);
        Bound bound = {.relation = RELATION_EQUAL};
        relation_parse(&rest, &bound.relation);
        bound.limit = g_strchug(g_strdup(rest));
        g_array_append_val(range, bound);
        int order;
        if (!version_compare("", bound.limit, bound.limit, &order)) {
            error_set(error, "bad range '%s': '%s' is not a number or a version", text, bound.limit);
            return NULL;
        }
    }
    return g_steal_pointer(&range);
}

Truth range_contains(const GArray *range, const char *key, const char *value)
{
    for (guint i = 0; i < range->len; i++) {
        const Bound *bound = &g_array_index(range, Bound, i);
        int order;
        if (!version_compare(key, value, bound->limit, &order))
            return TRUTH_UNKNOWN;
        if (!relation_holds(bound->relation, order))
            return TRUTH_FALSE;
    }
    return TRUTH_TRUE;
}
