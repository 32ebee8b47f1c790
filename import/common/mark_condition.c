#include "import/common/mark_condition.h"

#include "import/common/formula.h"

Condition *mark_condition_of_system(const char *system)
{
    static const struct {
        const char *name, *regex;
    } systems[] = {
        {"windows", "(?i)^win"},
        {"linux", "(?i)^(linux|ubuntu)"},
        {"darwin", "(?i)^(darwin|mac|osx)"},
        {"freebsd", "(?i)^freebsd"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(systems); i++)
        if (g_str_equal(systems[i].name, system))
            return condition_search("os", systems[i].regex, NULL);
    return NULL;
}

/* Under a `not`, it is `and` that has alternatives. */
static bool has_alternatives(const Condition *condition, ConditionKind choice)
{
    if (condition->kind == choice)
        return true;
    if (condition->kind == CONDITION_NOT)
        choice = choice == CONDITION_OR ? CONDITION_AND : CONDITION_OR;
    for (guint i = 0; condition->operands && i < condition->operands->len; i++)
        if (has_alternatives(condition_operand(condition, i), choice))
            return true;
    return false;
}

Condition *mark_condition_finish(Condition *condition, const char *written)
{
    if (formula_is_true(condition)) {
        condition_free(condition);
        return NULL;
    }
    if (has_alternatives(condition, CONDITION_OR))
        return condition_and(condition, condition_unknown(written));
    return condition;
}
