#include "import/described/field_conditions.h"

#include "import/common/mark_condition.h"

/* One of Python's version specifiers, such as `>=1.5`. */
static Condition *condition_of_specifier(const char *package, const char *specifier)
{
    Relation relation;
    const char *version = specifier + strspn(specifier, " ");
    if (!relation_parse(&version, &relation))
        return NULL;
    g_autofree char *limit = g_strstrip(g_strdup(version));
    if (!g_ascii_isdigit(*limit) || strchr(limit, '*'))
        return NULL;
    return condition_compare(package, relation, limit);
}

/* As in `scikit-learn>=1.5,<1.6`. */
static Condition *condition_of_requirement(const char *requirement)
{
    size_t length = strspn(requirement, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-");
    g_autofree char *package = g_strndup(requirement, length);
    if (!facet_key_is_valid(package) || facet_key_is_built_in(package) || strpbrk(requirement, ";[@"))
        return condition_unknown(requirement);
    if (!requirement[length])
        return condition_defined(package);
    g_auto(GStrv) specifiers = g_strsplit(requirement + length, ",", -1);
    g_autoptr(Condition) all = NULL;
    for (char **specifier = specifiers; *specifier; specifier++) {
        Condition *one = condition_of_specifier(package, *specifier);
        if (!one)
            return condition_unknown(requirement);
        all = condition_and(g_steal_pointer(&all), one);
    }
    return g_steal_pointer(&all);
}

static Condition *condition_of_text(const char *text)
{
    Condition *parsed = condition_parse(text, NULL);
    return parsed ? mark_condition_finish(parsed, text) : condition_unknown(text);
}

char *regex_of_tags(const char *tags)
{
    GString *regex = g_string_new("(?i)^");
    g_auto(GStrv) words = g_strsplit_set(tags, " \t,", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *escaped = g_regex_escape_string(*word, -1);
        if (**word)
            g_string_append_printf(regex, "(?=(.*[ ,])?%s([ ,]|$))", escaped);
    }
    return g_string_free(regex, FALSE);
}

static Condition *condition_of_tags(const char *tags)
{
    g_autofree char *regex = regex_of_tags(tags);
    return condition_with_quotes(condition_search(HARNESS_TAGS, regex, NULL), QUOTES_SINGLE);
}

Condition *field_conditions_of(const Facets *fields)
{
    Condition *all = NULL;
    FACETS_EACH (field, fields) {
        if (g_str_equal(field.key, "requires"))
            all = condition_and(all, condition_of_requirement(field.value));
        else if (g_str_equal(field.key, "when"))
            all = condition_and(all, condition_of_text(field.value));
        else if (g_str_equal(field.key, "tags"))
            all = condition_and(all, condition_of_tags(field.value));
    }
    return all;
}
