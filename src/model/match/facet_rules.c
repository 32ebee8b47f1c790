#include "model/match/facet_rules.h"

#include "base/digest.h"
#include "base/text.h"
#include "model/match/dtype.h"
#include "model/match/normal_form.h"

typedef struct {
    const char *key; /* interned */
    int number;
} Group;

typedef struct {
    GRegex *regex;
    GArray *groups;
} Rule;

typedef struct {
    char *join_key;
    GHashTable *rows; /* value -> Facets */
} Catalog;

struct FacetRules {
    GArray *regexes;
    GArray *catalogs;
    GHashTable *ops;
    Hasher *fingerprint;
    GError **overrun; /* set while deriving, when the rest is const */
};

struct Deriver {
    const FacetRules *rules;
    GString *test;
    Facets *from_rules, *from_catalogs, *scratch;
    GHashTable *unwanted; /* interned keys */
    GPtrArray *open_groups;
    GString *value;
};

static void rule_clear(void *data)
{
    Rule *rule = data;
    g_regex_unref(rule->regex);
    g_array_unref(rule->groups);
}

static void catalog_clear(void *data)
{
    Catalog *catalog = data;
    g_free(catalog->join_key);
    g_hash_table_unref(catalog->rows);
}

FacetRules *facet_rules_new(void)
{
    FacetRules *rules = g_new(FacetRules, 1);
    rules->regexes = g_array_new(FALSE, FALSE, sizeof(Rule));
    g_array_set_clear_func(rules->regexes, rule_clear);
    rules->catalogs = g_array_new(FALSE, FALSE, sizeof(Catalog));
    g_array_set_clear_func(rules->catalogs, catalog_clear);
    rules->ops = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    rules->fingerprint = hasher_new();
    rules->overrun = g_new0(GError *, 1);
    return rules;
}

void facet_rules_free(FacetRules *rules)
{
    g_array_unref(rules->regexes);
    g_array_unref(rules->catalogs);
    g_hash_table_unref(rules->ops);
    hasher_free(rules->fingerprint);
    g_clear_error(rules->overrun);
    g_free(rules->overrun);
    g_free(rules);
}

/* GRegex cannot list a pattern's group names, so they are read from its text. */
static GArray *find_groups(const GRegex *regex)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(Group));
    for (const char *at = strstr(g_regex_get_pattern(regex), "(?"); at; at = strstr(at, "(?")) {
        at += strlen("(?");
        if (*at == 'P')
            at++;
        if (*at != '<' && *at != '\'')
            continue;
        g_autofree char *name = g_strndup(at + 1, strcspn(at + 1, ">'"));
        int number = g_regex_get_string_number(regex, name);
        if (number > 0) {
            Group group = {.key = g_intern_string(name), .number = number};
            g_array_append_val(groups, group);
        }
    }
    return groups;
}

bool facet_rules_add_regex(FacetRules *rules, const char *regex, GError **error)
{
    Rule rule = {.regex = regex_compile(regex, G_REGEX_OPTIMIZE, error)};
    if (!rule.regex)
        return false;
    rule.groups = find_groups(rule.regex);
    g_array_append_val(rules->regexes, rule);
    hasher_add_field(rules->fingerprint, regex);
    for (guint i = 0; i < rule.groups->len; i++)
        if (facet_key_is_built_in(g_array_index(rule.groups, Group, i).key))
            return fail(error, "rule '%s' cannot set the built-in facet '%s'", regex,
                        g_array_index(rule.groups, Group, i).key);
    return rule.groups->len ||
           fail(error, "rule '%s' gives no facet: name a group, as in (?<opset>\\d+)", regex);
}

void facet_rules_add_op(FacetRules *rules, const char *op)
{
    g_autofree char *composed = normal_form_composed(op);
    g_hash_table_add(rules->ops, g_strdup(text_or(composed, op)));
    hasher_add_field(rules->fingerprint, op);
}

static Catalog *catalog_joined_on(FacetRules *rules, const char *join_key)
{
    for (guint i = 0; i < rules->catalogs->len; i++)
        if (g_str_equal(g_array_index(rules->catalogs, Catalog, i).join_key, join_key))
            return &g_array_index(rules->catalogs, Catalog, i);
    Catalog catalog = {
        .join_key = g_strdup(join_key),
        .rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)facets_free)};
    g_array_append_val(rules->catalogs, catalog);
    return &g_array_index(rules->catalogs, Catalog, rules->catalogs->len - 1);
}

static Facets *find_row(const Catalog *catalog, const char *value)
{
    g_autofree char *unified = normal_form_of(catalog->join_key, value);
    return g_hash_table_lookup(catalog->rows, text_or(unified, value));
}

void facet_rules_add_catalog_cell(FacetRules *rules, const char *join_key, const char *row, const char *key,
                                  const char *value)
{
    const Catalog *catalog = catalog_joined_on(rules, join_key);
    g_autofree char *joined = g_str_equal(join_key, "test")
                                  ? test_id_parse(row)
                                  : g_strdup(dtype_is_facet(join_key) ? dtype_unify(row) : row);
    Facets *facets = find_row(catalog, joined);
    if (!facets) {
        facets = facets_new();
        g_autofree char *unified = normal_form_of(join_key, joined);
        g_hash_table_insert(catalog->rows, g_strdup(text_or(unified, joined)), facets);
    }
    facets_add(facets, key, value);
    const char *fields[] = {join_key, row, key, value};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        hasher_add_field(rules->fingerprint, fields[i]);
}

bool facet_rules_join_on_any(const FacetRules *rules, GHashTable *keys)
{
    for (guint i = 0; i < rules->catalogs->len; i++)
        if (g_hash_table_contains(keys, g_array_index(rules->catalogs, Catalog, i).join_key))
            return true;
    return false;
}

char *facet_rules_fingerprint(const FacetRules *rules)
{
    Digest digest = hasher_digest(rules->fingerprint);
    return g_strdup(digest.hex);
}

Deriver *deriver_new(const FacetRules *rules)
{
    Deriver *deriver = g_new(Deriver, 1);
    *deriver = (Deriver){
        .rules = rules,
        .test = g_string_new(NULL),
        .from_rules = facets_new(),
        .from_catalogs = facets_new(),
        .scratch = facets_new(),
        .unwanted = g_hash_table_new(NULL, NULL),
        .open_groups = g_ptr_array_new(),
        .value = g_string_new(NULL),
    };
    return deriver;
}

void deriver_free(Deriver *deriver)
{
    g_string_free(deriver->test, TRUE);
    facets_free(deriver->from_rules);
    facets_free(deriver->from_catalogs);
    facets_free(deriver->scratch);
    g_hash_table_unref(deriver->unwanted);
    g_ptr_array_unref(deriver->open_groups);
    g_string_free(deriver->value, TRUE);
    g_free(deriver);
}

size_t facet_rules_op_length(const FacetRules *rules, const char *whole)
{
    g_autofree char *op = g_strdup(whole);
    char *cut;
    while (!g_hash_table_contains(rules->ops, op) && (cut = strrchr(op, '_')))
        *cut = '\0';
    return g_hash_table_contains(rules->ops, op) ? strlen(op) : 0;
}

static void add_op_and_variant(const FacetRules *rules, Facets *facets, const char *whole, bool gives_variant)
{
    size_t length = g_hash_table_size(rules->ops) ? facet_rules_op_length(rules, whole) : 0;
    if (length == 0) {
        facets_add(facets, "op", whole);
        return;
    }
    g_autofree char *op = g_strndup(whole, length);
    facets_add(facets, "op", op);
    const char *variant = whole + length;
    if (*variant == '_')
        variant++;
    if (gives_variant)
        facets_add(facets, "variant", variant);
}

void deriver_focus(Deriver *deriver, GHashTable *wanted, GHashTable *known)
{
    const FacetRules *rules = deriver->rules;
    g_hash_table_remove_all(deriver->unwanted);
    g_string_truncate(deriver->test, 0);
    /* Any facet may lead to a wanted one through a catalog. */
    for (guint i = 0; i < rules->regexes->len && !rules->catalogs->len; i++) {
        const GArray *groups = g_array_index(rules->regexes, Rule, i).groups;
        for (guint j = 0; j < groups->len; j++) {
            const char *key = g_array_index(groups, Group, j).key;
            bool gives_variant = g_str_equal(key, "op") && g_hash_table_size(rules->ops);
            if (!gives_variant && !g_hash_table_contains(wanted, key) &&
                (!known || g_hash_table_contains(known, key)))
                g_hash_table_add(deriver->unwanted, (char *)key);
        }
    }
}

/* Adds the facets that no earlier rule gave. */
static void apply_rule(Deriver *deriver, const Rule *rule, const char *test)
{
    GPtrArray *open = deriver->open_groups;
    g_ptr_array_set_size(open, 0);
    for (guint i = 0; i < rule->groups->len; i++) {
        Group *group = &g_array_index(rule->groups, Group, i);
        if (!g_hash_table_contains(deriver->unwanted, group->key) &&
            !facets_get(deriver->from_rules, group->key))
            g_ptr_array_add(open, group);
    }
    if (!open->len)
        return;
    bool has_variant = facets_get(deriver->from_rules, "variant");
    g_autoptr(GMatchInfo) found = NULL;
    g_autoptr(GError) gave_up = NULL;
    int length = (int)strlen(test), start, end;
    for (bool matches = g_regex_match_full(rule->regex, test, length, 0, 0, &found, &gave_up); matches;
         matches = g_match_info_fetch_pos(found, 0, NULL, &end) && end < length &&
                   g_match_info_next(found, &gave_up)) {
        for (guint i = 0; i < open->len; i++) {
            const Group *group = open->pdata[i];
            bool is_set = g_match_info_fetch_pos(found, group->number, &start, &end);
            if (!is_set || start >= end)
                continue;
            const char *value =
                g_string_append_len(g_string_truncate(deriver->value, 0), test + start, end - start)->str;
            if (g_str_equal(group->key, "op"))
                add_op_and_variant(deriver->rules, deriver->from_rules, value, !has_variant);
            else
                facets_add(deriver->from_rules, group->key, value);
        }
    }
    if (gave_up)
        error_set(deriver->rules->overrun,
                  "the facet rule '%s' is over the limit on regex work for the test '%s'; simplify it",
                  regex_text(rule->regex), test);
}

bool facet_rules_check(const FacetRules *rules, GError **error)
{
    return !*rules->overrun || fail(error, "%s", (*rules->overrun)->message);
}

void deriver_fill(Deriver *deriver, Subject *subject)
{
    const FacetRules *rules = deriver->rules;
    if (rules->regexes->len && !g_str_equal(deriver->test->str, subject->test->id)) {
        g_string_assign(deriver->test, subject->test->id);
        facets_clear(deriver->from_rules);
        g_autofree char *composed = normal_form_composed(subject->test->id);
        for (guint i = 0; i < rules->regexes->len && !*rules->overrun; i++)
            apply_rule(deriver, &g_array_index(rules->regexes, Rule, i),
                       text_or(composed, subject->test->id));
    }
    facets_clear(deriver->from_catalogs);
    subject->layers[LAYER_RULES] = deriver->from_rules;
    subject->layers[LAYER_CATALOGS] = deriver->from_catalogs;
    for (guint i = 0; i < rules->catalogs->len; i++) {
        const Catalog *catalog = &g_array_index(rules->catalogs, Catalog, i);
        ValueCursor cursor;
        facets_clear(deriver->scratch);
        VALUES_EACH (value, subject, catalog->join_key, &cursor) {
            const Facets *row = find_row(catalog, value);
            FACETS_EACH (facet, row)
                facets_add(deriver->scratch, facet.key, facet.value);
        }
        facets_fill(deriver->from_catalogs, deriver->scratch);
    }
}

GPtrArray *facet_rules_list_ops(const FacetRules *rules)
{
    GPtrArray *ops = g_ptr_array_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, rules->ops);
    for (void *op; g_hash_table_iter_next(&iterator, &op, NULL);)
        g_ptr_array_add(ops, op);
    g_ptr_array_sort(ops, text_compare_indirect);
    return ops;
}
