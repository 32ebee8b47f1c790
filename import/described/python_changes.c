#include "import/described/python_changes.h"

#include "import/common/formula.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* Whether the value has all that the variable had, as in `A = A + B`. Code that is not read counts too, as it
 * is doubted for its mention. */
static bool keeps_variable(const PyNode *value, const char *name)
{
    if (py_is_named(value, name))
        return true;
    if (py_is(value, PY_BINARY, "-"))
        return false;
    if (value->kind == PY_CONDITIONAL)
        return keeps_variable(py_item(value, 0), name) && keeps_variable(py_item(value, 2), name);
    for (guint i = 0; i < value->items->len; i++)
        if (keeps_variable(py_item(value, i), name))
            return true;
    return false;
}

static bool is_replacement(PyGuards *guards, const PyUse *use, const char *name)
{
    if (!py_is(use->node, PY_ASSIGN, "=") || keeps_variable(py_item(use->node, 1), name))
        return false;
    g_autoptr(Condition) formula = python_guards_formula(guards, use->guard);
    return !formula_is_false(formula);
}

static bool are_in_rival_branches(const PyGuard *one, const PyGuard *other)
{
    for (const PyGuard *a = one; a; a = a->outer)
        for (const PyGuard *b = other; a->test && b; b = b->outer)
            if (a->test == b->test && a->is_negated != b->is_negated)
                return true;
    return false;
}

/* NULL for the module. */
static const PyGuard *scope_of(const PyGuard *guard)
{
    while (guard && !guard->function && !guard->is_class)
        guard = guard->outer;
    return guard;
}

static bool may_replace(const PyUse *later, const PyUse *earlier)
{
    if (later->node->span.start <= earlier->node->span.start)
        return false;
    const PyGuard *scope = scope_of(later->guard);
    const PyGuard *earlier_scope = scope_of(earlier->guard);
    bool may_be_global = !earlier_scope && scope && scope->function;
    return (scope == earlier_scope || may_be_global) && !are_in_rival_branches(later->guard, earlier->guard);
}

/* `replacements` may be NULL. */
static void doubt_if_replaced(ListScan *scan, const GPtrArray *replacements, PyFilling filling)
{
    for (guint i = 0; replacements && i < replacements->len; i++) {
        const PyUse *later = replacements->pdata[i];
        if (may_replace(later, filling.use)) {
            list_scan_doubt_strings(scan, filling.strings, "a later assignment may replace it");
            return;
        }
    }
}

/* `by_key` holds the assignments to each key of a dict. */
static void doubt_replaced_keys(ListScan *scan, GHashTable *by_key, PyFilling filling)
{
    for (guint i = filling.strings.first; i < filling.strings.end; i++) {
        const char *key = facets_get(list_scan_string(scan, i)->site->sources, FROM_KEY);
        PyFilling one = {.use = filling.use, .strings = {i, i + 1}};
        if (key)
            doubt_if_replaced(scan, g_hash_table_lookup(by_key, key), one);
    }
}

static void add_by_key(GHashTable *by_key, const char *key, const PyUse *use)
{
    if (!g_hash_table_contains(by_key, key))
        g_hash_table_insert(by_key, (char *)key, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(by_key, key), (PyUse *)use);
}

void python_doubt_replaced(ListScan *scan, PyGuards *guards, const char *name, const GArray *fillings)
{
    if (fillings->len < 2)
        return;
    g_autoptr(GPtrArray) of_whole = g_ptr_array_new();
    g_autoptr(GHashTable) by_key =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < fillings->len; i++) {
        const PyUse *use = g_array_index(fillings, PyFilling, i).use;
        if (!is_replacement(guards, use, name))
            continue;
        const PyNode *target = py_item(use->node, 0);
        if (target->kind == PY_SUBSCRIPT && py_item(target, 1)->kind == PY_STRING)
            add_by_key(by_key, py_item(target, 1)->text, use);
        else
            g_ptr_array_add(of_whole, (PyUse *)use);
    }
    for (guint i = 0; i < fillings->len; i++) {
        doubt_if_replaced(scan, of_whole, g_array_index(fillings, PyFilling, i));
        doubt_replaced_keys(scan, by_key, g_array_index(fillings, PyFilling, i));
    }
}

typedef struct {
    char *name; /* the last part */
    StringRange strings;
} ReadVariable;

struct PyMentions {
    const PyTree *tree;
    GHashTable *words;     /* of the code that was passed over */
    GHashTable *iterables; /* of the loops whose variable it uses */
    GArray *variables;     /* of ReadVariable */
};

static GHashTable *word_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void read_variable_clear(void *variable)
{
    g_free(((ReadVariable *)variable)->name);
}

PyMentions *python_mentions_new(const PyTree *tree)
{
    PyMentions *mentions = g_new(PyMentions, 1);
    *mentions = (PyMentions){
        .tree = tree,
        .words = word_set_new(),
        .iterables = g_hash_table_new(NULL, NULL),
        .variables = g_array_new(FALSE, FALSE, sizeof(ReadVariable)),
    };
    g_array_set_clear_func(mentions->variables, read_variable_clear);
    return mentions;
}

void python_mentions_free(PyMentions *mentions)
{
    g_hash_table_unref(mentions->words);
    g_hash_table_unref(mentions->iterables);
    g_array_unref(mentions->variables);
    g_free(mentions);
}

/* Those in strings too, as an f-string may hold a name. */
static void add_words(GHashTable *words, const PyTree *tree, const PyNode *code)
{
    g_autofree char *source = py_source(tree, code);
    for (const char *at = source; *at; at += strcspn(at, NAME_CHARACTERS)) {
        size_t length = strspn(at, NAME_CHARACTERS);
        g_hash_table_add(words, g_strndup(at, length));
        at += length;
    }
}

void python_mentions_add_code(PyMentions *mentions, const PyNode *code, const PyGuard *guard)
{
    g_autoptr(GHashTable) own = word_set_new();
    add_words(own, mentions->tree, code);
    add_words(mentions->words, mentions->tree, code);
    for (; guard; guard = guard->outer) {
        bool uses_loop = guard->iterable && g_hash_table_contains(own, guard->loop_variable);
        if (uses_loop && g_hash_table_add(mentions->iterables, (PyNode *)guard->iterable))
            python_mentions_add_code(mentions, guard->iterable, guard->outer);
    }
}

void python_mentions_add_variable(PyMentions *mentions, const char *dotted_name, StringRange strings)
{
    const char *dot = strrchr(dotted_name, '.');
    ReadVariable variable = {.name = g_strdup(dot ? dot + 1 : dotted_name), .strings = strings};
    g_array_append_val(mentions->variables, variable);
}

void python_mentions_doubt(const PyMentions *mentions, ListScan *scan)
{
    const char *why = "code that is not understood also uses it";
    for (guint i = 0; i < mentions->variables->len; i++) {
        const ReadVariable *variable = &g_array_index(mentions->variables, ReadVariable, i);
        if (g_hash_table_contains(mentions->words, variable->name))
            list_scan_doubt_strings(scan, variable->strings, why);
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, mentions->iterables);
    for (void *iterable; g_hash_table_iter_next(&iterator, &iterable, NULL);)
        list_scan_doubt_span(scan, ((PyNode *)iterable)->span, why);
}
