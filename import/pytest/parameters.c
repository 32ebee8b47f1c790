#include "import/pytest/parameters.h"

#include "import/common/formula.h"
#include "import/pytest/machine_condition.h"

#define STRING "\"(?:\\\\.|[^\"\\\\])*\"|'(?:\\\\.|[^'\\\\])*'"

static bool names_machine(const char *name)
{
    static GRegex *words;
    if (!words)
        words = g_regex_new(
            "(?:^|_)(?:arch|avail\\w*|backend|blas|build|ci|compat|config|cuda|darwin|device|env\\w*|"
            "get_?option|getenv|gpu|has|hasattr|have|import\\w*|installed|is64|linux|locale|mac|macos|"
            "machine|os|platform|pypy|py3\\d+|rocm|sys|using|version|wasm|win|win32|windows)(?:$|_)",
            G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return g_regex_match(words, name, 0, NULL);
}

/* Gives the identifiers outside strings and comments. Those of attributes start with their dot. */
static GPtrArray *list_identifiers(const char *source)
{
    static GRegex *token;
    if (!token)
        token = g_regex_new(STRING "|#.*|\\d\\w*|(\\.?[A-Za-z_\\x80-\\xff][\\w\\x80-\\xff]*)", G_REGEX_RAW, 0,
                            NULL);
    GPtrArray *identifiers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(token, source, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        if (g_match_info_get_match_count(match) > 1)
            g_ptr_array_add(identifiers, g_match_info_fetch(match, 1));
    return identifiers;
}

static bool is_keyword(const char *name)
{
    static const char *const keywords[] = {"None", "True", "False", "not", "in", "is", "and", "or", NULL};
    return g_strv_contains(keywords, name);
}

typedef enum { DEPENDS_ON_NOTHING, DEPENDS_ON_PARAMETERS, DEPENDS_ON_MORE } Dependence;

/* Other names beside a parameter are taken for constants and pure functions, as in `dtype in FLOATS`. */
static Dependence dependence_of_text(const Names *names, const char *source)
{
    g_autoptr(GPtrArray) identifiers = list_identifiers(source);
    bool has_parameter = false;
    bool has_other = false;
    for (guint i = 0; i < identifiers->len; i++) {
        const char *name = identifiers->pdata[i];
        bool is_parameter = g_hash_table_contains(names->parameters, name);
        if (is_parameter && !g_hash_table_contains(names->flag_fixtures, name)) {
            has_parameter = true;
            continue;
        }
        if (names_machine(name + (*name == '.')) ||
            (!is_parameter && g_hash_table_contains(names->locals, name)))
            return DEPENDS_ON_MORE;
        has_parameter |= is_parameter;
        has_other |= !is_keyword(name);
    }
    if (has_parameter)
        return DEPENDS_ON_PARAMETERS;
    return has_other ? DEPENDS_ON_MORE : DEPENDS_ON_NOTHING;
}

static bool is_connective(const PyNode *node)
{
    return py_is(node, PY_BINARY, "and") || py_is(node, PY_BINARY, "or") || py_is(node, PY_UNARY, "not");
}

/* Counts the operands of `and`, `or` and `not`, by what they depend on. */
static void count_operands(const Names *names, const PyNode *node, guint counts[])
{
    if (is_connective(node) || node->kind == PY_CONDITIONAL) {
        for (guint i = 0; i < node->items->len; i++)
            count_operands(names, py_item(node, i), counts);
        return;
    }
    /* A fixture that is only true or false mostly tells how the run is set up. */
    bool is_flag = node->kind == PY_NAME && g_hash_table_contains(names->flag_fixtures, node->text);
    g_autofree char *source = span_text(names->tree->source, node->span);
    counts[is_flag ? DEPENDS_ON_MORE : dependence_of_text(names, source)]++;
}

Condition *parameters_condition_of(const Names *names, const PyNode *node, bool wanted)
{
    guint counts[DEPENDS_ON_MORE + 1] = {0};
    count_operands(names, node, counts);
    if (!counts[DEPENDS_ON_PARAMETERS]) {
        Condition *condition = machine_condition_of(names, node);
        return wanted ? condition : formula_not(condition);
    }
    if (!counts[DEPENDS_ON_MORE])
        return formula_true();
    if (py_is(node, PY_UNARY, "not"))
        return parameters_condition_of(names, py_item(node, 0), !wanted);
    /* Under an `or`, another machine may reach the mark with other parameters. */
    if (!py_is(node, PY_BINARY, wanted ? "and" : "or"))
        return formula_unknown(names->tree, node);
    Condition *left = parameters_condition_of(names, py_item(node, 0), wanted);
    return formula_and(left, parameters_condition_of(names, py_item(node, 1), wanted));
}

static void note_parametrized(Names *names, const PyNode *decorators)
{
    for (guint i = 0; i < decorators->items->len; i++) {
        const PyNode *decorator = py_item(decorators, i);
        const PyNode *given =
            g_str_equal(py_callee(decorator), "parametrize") ? py_argument(decorator, "argnames", 0) : NULL;
        g_autofree char *source = given ? span_text(names->tree->source, given->span) : g_strdup("");
        g_autoptr(GPtrArray) arguments = list_identifiers(g_strdelimit(source, "\"'", ' '));
        for (guint j = 0; j < arguments->len; j++)
            g_hash_table_remove(names->flag_fixtures, arguments->pdata[j]);
    }
}

void parameters_enter_function(Names *names, const PyNode *function, const GPtrArray *classes)
{
    static const char *const not_parameters[] = {"self",        "cls",      "pytestconfig",
                                                 "monkeypatch", "tmp_path", NULL};
    Span heading = {py_item(function, 1)->span.start, py_item(function, 2)->span.start};
    g_autofree char *source = span_text(names->tree->source, heading);
    g_autoptr(GRegex) argument = g_regex_new("(?:^\\(|,)\\s*\\**(\\w+)\\s*(?=[,:)])", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(argument, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (g_strv_contains(not_parameters, name))
            continue;
        g_hash_table_add(names->parameters, g_strdup(name));
        g_hash_table_add(names->flag_fixtures, g_strdup(name));
    }
    note_parametrized(names, py_item(function, 0));
    for (guint i = 0; i < classes->len; i++)
        note_parametrized(names, py_item(classes->pdata[i], 0));
}

void parameters_leave_function(Names *names)
{
    g_hash_table_remove_all(names->locals);
    g_hash_table_remove_all(names->parameters);
    g_hash_table_remove_all(names->flag_fixtures);
}

/* Once a variable may differ between machines, it stays so. */
static void note_variable(Names *names, const char *name, const PyNode *value, bool is_same_everywhere)
{
    bool was_tainted =
        g_hash_table_contains(names->locals, name) && !g_hash_table_contains(names->parameters, name);
    g_hash_table_insert(names->locals, (char *)py_printf(names->tree, "%s", name), (PyNode *)value);
    g_hash_table_remove(names->flag_fixtures, name);
    if (is_same_everywhere && !was_tainted)
        g_hash_table_add(names->parameters, g_strdup(name));
    else
        g_hash_table_remove(names->parameters, name);
}

void parameters_note_assignment(Names *names, const PyNode *target, const PyNode *value, bool is_everywhere)
{
    guint counts[DEPENDS_ON_MORE + 1] = {0};
    if (value)
        count_operands(names, value, counts);
    bool is_same_everywhere = is_everywhere && !counts[DEPENDS_ON_MORE];
    if (target->kind == PY_NAME)
        note_variable(names, target->text, value, is_same_everywhere);
    for (guint i = 0; py_is_display(target) && i < target->items->len; i++)
        if (py_item(target, i)->kind == PY_NAME)
            note_variable(names, py_item(target, i)->text, NULL, is_same_everywhere);
}

bool parameters_note_loop(Names *names, const char *heading)
{
    const char *separator = strstr(heading, " in ");
    if (!separator)
        return false;
    bool is_same_everywhere = dependence_of_text(names, separator) != DEPENDS_ON_MORE;
    g_autofree char *targets = g_strndup(heading, (size_t)(separator - heading));
    g_autoptr(GPtrArray) variables = list_identifiers(targets);
    for (guint i = 1; i < variables->len; i++)
        note_variable(names, variables->pdata[i], NULL, is_same_everywhere);
    return is_same_everywhere;
}
