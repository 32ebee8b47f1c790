#include "model/match/filter.h"

struct Filter {
    Selector *match;
    GPtrArray *conditions;
};

static bool add_match(Filter *filter, const char *key, const char *values, GError **error)
{
    /* Commas separate alternatives, except in a range or in a test's parameters. */
    bool is_one = !*values || range_is_meant(values) || strchr(values, '[');
    if (is_one)
        return selector_add(filter->match, key, pattern_kind_of(values), values, error);
    g_auto(GStrv) alternatives = g_strsplit(values, ",", -1);
    for (char **value = alternatives; *value; value++)
        if (!selector_add(filter->match, key, pattern_kind_of(*value), *value, error))
            return false;
    return true;
}

static bool add_term(Filter *filter, const char *term, GError **error)
{
    const char *sign = strchr(term, '=');
    g_autofree char *key = sign ? g_strndup(term, (size_t)(sign - term)) : NULL;
    if (key && facet_key_is_valid(key) && sign[1] != '=' && sign[1] != '~')
        return add_match(filter, key, sign + 1, error);
    Condition *condition = condition_parse(term, error);
    if (condition)
        g_ptr_array_add(filter->conditions, condition);
    return condition != NULL;
}

Filter *filter_parse(char *const *terms, GError **error)
{
    g_autoptr(Filter) filter = g_new(Filter, 1);
    *filter = (Filter){selector_new(), g_ptr_array_new_with_free_func((GDestroyNotify)condition_free)};
    for (; terms && *terms; terms++) {
        if (!add_term(filter, *terms, error)) {
            g_prefix_error(error, "--where: ");
            return NULL;
        }
    }
    return g_steal_pointer(&filter);
}

void filter_free(Filter *filter)
{
    selector_free(filter->match);
    g_ptr_array_unref(filter->conditions);
    g_free(filter);
}

bool filter_accepts(const Filter *filter, const Subject *subject)
{
    for (guint i = 0; i < filter->conditions->len; i++)
        if (condition_evaluate(filter->conditions->pdata[i], subject) != TRUTH_TRUE)
            return false;
    return selector_matches(filter->match, subject) == TRUTH_TRUE;
}
