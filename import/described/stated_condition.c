#include "import/described/stated_condition.h"

#include "import/common/formula.h"
#include "import/common/mark_condition.h"

Condition *stated_condition(const Description *description, const char *source)
{
    g_autoptr(GString) key = g_string_new(source);
    g_string_replace(key, " ", "", 0);
    const char *meaning = g_hash_table_lookup(description->conditions, key->str);
    if (!meaning)
        return NULL;
    if (g_str_equal(meaning, "true") || g_str_equal(meaning, "false"))
        return formula_constant(*meaning == 't');
    return condition_parse(meaning, NULL);
}

void site_limit(Site *site, Condition *formula)
{
    if (formula_is_false(formula)) {
        site->is_never_met = true;
        condition_free(formula);
        return;
    }
    Condition *own = mark_condition_finish(formula, "an `if` with alternatives");
    if (own)
        site->when = condition_and(site->when, own);
}
