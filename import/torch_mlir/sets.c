#include "import/torch_mlir/sets.h"

/* The real list takes about 20,000. */
enum { MOST_STEPS = 5000000 };

static Role role_of(const char *name, char **config)
{
    static const char *const suffixes[] = {"_XFAIL_SET", "_CRASHING_SET", "_PASS_SET"};
    for (Role role = 0; role < ROLE_NONE; role++) {
        if (!g_str_has_suffix(name, suffixes[role]) || g_str_equal(name, suffixes[role]))
            continue;
        g_autofree char *prefix = g_ascii_strdown(name, (gssize)(strlen(name) - strlen(suffixes[role])));
        if (config)
            *config = g_strdup(g_str_equal(prefix, "ltc") ? "lazy_tensor_core" : prefix);
        return role;
    }
    return ROLE_NONE;
}

static Variable *declare(Module *module, const char *name, const PyNode *node)
{
    Variable *variable = g_new(Variable, 1);
    *variable = (Variable){.name = g_intern_string(name), .first = node, .object = ++module->sets->objects};
    variable->role = role_of(name, &variable->config);
    g_ptr_array_add(module->variables, variable);
    g_hash_table_insert(module->by_name, (char *)variable->name, variable);
    return variable;
}

static Variable *assign(Module *module, const char *name, const PyNode *statement, Guard path,
                        const GArray *value)
{
    Variable *variable = module_lookup(module, name);
    if (!variable)
        variable = declare(module, name, statement);
    g_autoptr(GArray) before = variable->members ? variable->members : members_new();
    module->sets->steps += before->len + value->len;
    variable->members = members_choose(path, value, before);
    variable->last = guard_is_always(path) ? statement : NULL;
    return variable;
}

/* The statement may have put any name into the set, or taken any out. */
static void blur(Module *module, const char *name, const PyNode *statement, Guard path)
{
    const Variable *variable = module_lookup(module, name);
    g_autoptr(GArray) unread = module_unread(module, g_intern_string(name), statement, NULL);
    g_autoptr(GArray) left = variable ? members_subtract(variable->members, unread) : members_new();
    g_autoptr(GArray) value = members_union(left, unread);
    assign(module, name, statement, path, value)->last = NULL;
}

static void blur_aliases(Module *module, const Variable *changed, const PyNode *statement, Guard path)
{
    module->sets->steps += module->variables->len;
    for (guint i = 0; i < module->variables->len; i++) {
        const Variable *other = module->variables->pdata[i];
        if (other != changed && other->object == changed->object)
            blur(module, other->name, statement, path);
    }
}

static void blur_mentioned(Module *module, const PyNode *statement, Guard path)
{
    g_autofree char *source = span_text(module->tree->source, statement->span);
    g_auto(GStrv) words =
        g_strsplit(g_strcanon(source, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_", ' '), " ", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **word = words; *word && module->sets->steps <= MOST_STEPS; word++) {
        const Variable *variable = g_hash_table_lookup(module->by_name, *word);
        if (!g_hash_table_add(seen, *word) || (!variable && role_of(*word, NULL) == ROLE_NONE))
            continue;
        blur(module, *word, statement, path);
        blur_aliases(module, module_lookup(module, *word), statement, path);
    }
}

static void run_assignment(Module *module, const PyNode *statement, Guard path)
{
    const char *name = g_intern_string(py_item(statement, 0)->text);
    const PyNode *right = py_item(statement, 1);
    g_autoptr(GArray) value = module_evaluate(module, name, right);
    Variable *variable = assign(module, name, statement, path, value);
    const Variable *same = right->kind == PY_NAME ? module_lookup(module, right->text) : NULL;
    if (guard_is_always(path)) {
        variable->object = same ? same->object : ++module->sets->objects;
    } else if (same) {
        module->sets->steps += module->variables->len;
        for (guint i = 0, object = variable->object; i < module->variables->len; i++)
            if (((Variable *)module->variables->pdata[i])->object == object)
                ((Variable *)module->variables->pdata[i])->object = same->object;
    }
}

/* `target |= operand`, `target.update(operand)` and the like. Returns whether it is understood. */
static bool run_change(Module *module, const PyNode *statement, const PyNode *target, const char *operation,
                       Guard path)
{
    const Variable *variable = target->kind == PY_NAME ? module_lookup(module, target->text) : NULL;
    if (!variable)
        return false;
    g_autoptr(GArray) operand = module_evaluate(module, variable->name, py_item(statement, 1));
    g_autoptr(GArray) value = module_operate(module, operation, variable->members, operand);
    if (!value)
        return false;
    const Variable *changed = assign(module, variable->name, statement, path, value);
    blur_aliases(module, changed, statement, path);
    return true;
}

static void run_import(Module *module, const PyNode *statement, Guard path)
{
    for (guint i = 0; i < statement->items->len; i++) {
        const PyNode *local = py_item(statement, i);
        if (g_hash_table_contains(module->by_name, local->text) || !guard_is_always(path))
            blur(module, local->text, statement, path);
        else
            declare(module, local->text, local)->module = statement->text;
    }
}

static bool changes_nothing(const Module *module, const PyNode *statement)
{
    return statement->kind == PY_STRING || g_str_equal(py_callee(statement), "print") ||
           g_str_has_prefix(module->tree->source + statement->span.start, "assert ");
}

/* Returns whether it is understood. */
static bool run_simple_statement(Module *module, const PyNode *statement, Guard path)
{
    const PyNode *first = statement->items->len ? py_item(statement, 0) : NULL;
    if (statement->kind == PY_IMPORT) {
        run_import(module, statement, path);
        return true;
    }
    if (first && py_is(statement, PY_ASSIGN, "=") && first->kind == PY_NAME) {
        run_assignment(module, statement, path);
        return true;
    }
    if (first && statement->kind == PY_ASSIGN)
        return run_change(module, statement, first, statement->text, path);
    if (first && statement->kind == PY_CALL && statement->items->len == 2 &&
        (py_is(first, PY_ATTRIBUTE, "update") || py_is(first, PY_ATTRIBUTE, "difference_update")))
        return run_change(module, statement, py_item(first, 0), first->text, path);
    return changes_nothing(module, statement);
}

static void run_block(Module *module, const PyNode *block, Guard path)
{
    for (guint i = 0; i < block->items->len && module->sets->steps <= MOST_STEPS; i++) {
        const PyNode *statement = py_item(block, i);
        if (statement->kind == PY_IF) {
            Guard condition = guard_translate(module->tree, py_item(statement, 0));
            run_block(module, py_item(statement, 1), guard_and(path, condition));
            if (statement->items->len > 2)
                run_block(module, py_item(statement, 2), guard_and(path, guard_not(condition)));
        } else if (!run_simple_statement(module, statement, path)) {
            blur_mentioned(module, statement, path);
        }
    }
}

static void variable_free(void *data)
{
    Variable *variable = data;
    g_clear_pointer(&variable->members, g_array_unref);
    g_free(variable->config);
    g_free(variable);
}

static Module *run_module(Sets *sets, const char *path, const char *text, GError **error)
{
    PyTree *tree = python_parse(path, text, error);
    if (!tree)
        return NULL;
    Module *module = g_new(Module, 1);
    *module = (Module){
        .sets = sets,
        .path = g_intern_string(path),
        .tree = tree,
        .variables = g_ptr_array_new_with_free_func(variable_free),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
    };
    g_ptr_array_add(sets->modules, module);
    run_block(module, tree->root, guard_always());
    return module;
}

static void module_free(void *data)
{
    Module *module = data;
    python_free(module->tree);
    g_ptr_array_unref(module->variables);
    g_hash_table_unref(module->by_name);
    g_free(module);
}

static void term_free(void *data)
{
    SetTerm *term = data;
    g_free(term->text);
    g_free(term->comment);
    g_free(term->all_comments);
    g_free(term);
}

Sets *sets_evaluate(const char *path, const char *text, Sources *sources, GError **error)
{
    g_autoptr(Sets) sets = g_new(Sets, 1);
    *sets = (Sets){
        .sources = sources,
        .modules = g_ptr_array_new_with_free_func(module_free),
        .terms = g_ptr_array_new_with_free_func(term_free),
        .config_sets = g_ptr_array_new(),
        .run_module = run_module,
    };
    Module *list = run_module(sets, path, text, error);
    if (!list)
        return NULL;
    for (guint i = 0; i < list->variables->len; i++) {
        Variable *variable = list->variables->pdata[i];
        if (variable->role != ROLE_NONE && module_lookup(list, variable->name))
            g_ptr_array_add(sets->config_sets, variable);
    }
    if (sets->steps <= MOST_STEPS)
        return g_steal_pointer(&sets);
    fail_at(error, path, 0, "working out the sets takes more than the limit of %d steps", MOST_STEPS);
    return NULL;
}

void sets_free(Sets *sets)
{
    g_ptr_array_unref(sets->modules);
    g_ptr_array_unref(sets->terms);
    g_ptr_array_unref(sets->config_sets);
    g_free(sets);
}
