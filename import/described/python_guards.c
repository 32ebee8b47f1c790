#include "import/described/python_guards.h"

#include "import/common/formula.h"
#include "import/described/stated_condition.h"
#include "import/pytest/machine_condition.h"

enum { MOST_FORMULA_BYTES = 2000, MOST_CALL_DEPTH = 32 };

struct PyGuards {
    PyUses *uses;
    const Description *description;
    const PyGuard
        *of_tests;        /* that of the call which makes the tests: there are none where it does not hold */
    GHashTable *formulas; /* by guard; NULL while it is being worked out */
    unsigned depth;
};

static const PyGuard *find_guard_of_tests(const PyUses *uses, const char *maker)
{
    const PyUse *sole = NULL;
    for (guint i = 0; maker && i < uses->calls->len; i++) {
        const PyUse *call = &g_array_index(uses->calls, PyUse, i);
        if (!g_pattern_match_simple(maker, py_callee(call->node)))
            continue;
        if (sole)
            return NULL;
        sole = call;
    }
    return sole ? sole->guard : NULL;
}

PyGuards *python_guards_new(PyUses *uses, const Description *description)
{
    PyGuards *guards = g_new0(PyGuards, 1);
    guards->uses = uses;
    guards->description = description;
    guards->of_tests = find_guard_of_tests(uses, description->tests_made_by);
    guards->formulas = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)condition_free);
    return guards;
}

void python_guards_free(PyGuards *guards)
{
    g_hash_table_unref(guards->formulas);
    g_free(guards);
}

static Condition *translate(PyTree *tree, const PyNode *node, const void *data)
{
    const PyGuards *guards = data;
    g_autofree char *source = py_source(tree, node);
    Condition *stated = stated_condition(guards->description, source);
    if (stated)
        return stated;
    if (g_regex_match_simple("^__name__ == .__main__.$", source, 0, 0))
        return formula_true();
    return machine_condition_of(&guards->uses->names, node);
}

Condition *python_guards_formula_of_test(const PyGuards *guards, const PyNode *test)
{
    PyTree *tree = guards->uses->names.tree;
    g_autofree char *source = py_source(tree, test);
    Condition *stated = stated_condition(guards->description, source);
    return stated ? stated : formula_from_python(tree, test, translate, guards);
}

static Condition *formula_of_calls(PyGuards *guards, const char *function)
{
    Condition *any = NULL;
    const GArray *calls = guards->uses->calls;
    for (guint i = 0; i < calls->len; i++) {
        const PyUse *call = &g_array_index(calls, PyUse, i);
        if (!g_str_equal(py_callee(call->node), function))
            continue;
        Condition *one = python_guards_formula(guards, call->guard);
        any = any ? formula_or(any, one) : one;
    }
    return any ? any : formula_true();
}

static Condition *formula_of_own(PyGuards *guards, const PyGuard *guard)
{
    if (guard->function)
        return formula_of_calls(guards, guard->function);
    if (guard->unknown)
        return condition_unknown(guard->unknown);
    if (guard->test) {
        Condition *holds = python_guards_formula_of_test(guards, guard->test);
        return guard->is_negated ? formula_not(holds) : holds;
    }
    return formula_true();
}

static bool is_around_tests(const PyGuards *guards, const PyGuard *guard)
{
    for (const PyGuard *around = guards->of_tests; around; around = around->outer)
        if (around == guard)
            return true;
    return false;
}

static Condition *work_out(PyGuards *guards, const PyGuard *guard)
{
    Condition *all = formula_and(python_guards_formula(guards, guard->outer), formula_of_own(guards, guard));
    if (formula_is_true(all) || formula_is_false(all))
        return all;
    g_autofree char *text = condition_print(all);
    if (strlen(text) <= MOST_FORMULA_BYTES)
        return all;
    condition_free(all);
    return condition_unknown("too many branches");
}

Condition *python_guards_formula(PyGuards *guards, const PyGuard *guard)
{
    if (!guard || is_around_tests(guards, guard))
        return formula_true();
    if (!g_hash_table_contains(guards->formulas, guard) && guards->depth < MOST_CALL_DEPTH) {
        g_hash_table_insert(guards->formulas, (PyGuard *)guard, NULL);
        guards->depth++;
        Condition *formula = work_out(guards, guard);
        guards->depth--;
        g_hash_table_insert(guards->formulas, (PyGuard *)guard, formula);
    }
    const Condition *known = g_hash_table_lookup(guards->formulas, guard);
    return known ? condition_copy(known) : condition_unknown("calls that go round, or too deep");
}
