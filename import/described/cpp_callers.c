#include "import/described/cpp_callers.h"

#include "import/common/formula.h"

typedef struct {
    const char *name;
    StringRange strings;
} Function;

struct CppCallers {
    GArray *functions;
    GPtrArray *guarded;  /* the names that are called under a condition */
    GHashTable *callees; /* a function's name -> the names that it calls */
};

CppCallers *cpp_callers_new(void)
{
    CppCallers *callers = g_new(CppCallers, 1);
    *callers = (CppCallers){
        .functions = g_array_new(FALSE, FALSE, sizeof(Function)),
        .guarded = g_ptr_array_new(),
        .callees = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
    };
    return callers;
}

void cpp_callers_free(CppCallers *callers)
{
    g_array_unref(callers->functions);
    g_ptr_array_unref(callers->guarded);
    g_hash_table_unref(callers->callees);
    g_free(callers);
}

void cpp_callers_add_function(CppCallers *callers, const CppToken *name, StringRange strings)
{
    Function function = {.name = name->text, .strings = strings};
    if (strings.end > strings.first)
        g_array_append_val(callers->functions, function);
}

void cpp_callers_add_call(CppCallers *callers, const CppToken *name, const CppToken *caller,
                          const Condition *formula)
{
    if (!caller)
        return;
    if (!formula_is_true(formula) || name->branch != caller->branch)
        g_ptr_array_add(callers->guarded, (char *)name->text);
    if (!g_hash_table_contains(callers->callees, caller->text))
        g_hash_table_insert(callers->callees, (char *)caller->text, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(callers->callees, caller->text), (char *)name->text);
}

bool cpp_callers_has_strings(const CppCallers *callers, const char *name)
{
    for (guint i = 0; i < callers->functions->len; i++)
        if (g_str_equal(g_array_index(callers->functions, Function, i).name, name))
            return true;
    return false;
}

void cpp_callers_doubt(const CppCallers *callers, ListScan *scan)
{
    g_autoptr(GHashTable) reached = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) waiting = g_ptr_array_copy(callers->guarded, NULL, NULL);
    for (guint i = 0; i < waiting->len; i++) {
        GPtrArray *callees = g_hash_table_lookup(callers->callees, waiting->pdata[i]);
        if (g_hash_table_add(reached, waiting->pdata[i]) && callees)
            g_ptr_array_extend(waiting, callees, NULL, NULL);
    }
    for (guint i = 0; i < callers->functions->len; i++) {
        const Function *function = &g_array_index(callers->functions, Function, i);
        if (!g_hash_table_contains(reached, function->name))
            continue;
        g_autofree char *what = g_strdup_printf("%s() is called under a condition", function->name);
        list_scan_doubt_strings(scan, function->strings, what);
    }
}
