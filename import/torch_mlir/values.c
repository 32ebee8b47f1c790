#include "import/torch_mlir/values.h"

#include "base/comment_text.h"
#include "base/text.h"

enum { MOST_MODULES = 16, MOST_QUOTED = 100, FOLDERS_SEARCHED = 3 };

static SetTerm *add_term(Module *module, TermKind kind, const char *set, const PyNode *node)
{
    SetTerm *term = g_new(SetTerm, 1);
    *term = (SetTerm){
        .kind = kind, .index = module->sets->terms->len, .set = set, .file = module->path, .node = node};
    g_ptr_array_add(module->sets->terms, term);
    return term;
}

static void add_unread(Module *module, const char *set, const PyNode *node, const char *why, GArray *members)
{
    g_autofree char *source = py_source(module->tree, node);
    SetTerm *term = add_term(module, TERM_UNREAD, set, node);
    term->text = why ? g_strdup(why) : text_summary(source, MOST_QUOTED);
    members_add(members, term, guard_unknown(term->text));
}

GArray *module_unread(Module *module, const char *set, const PyNode *node, const char *why)
{
    GArray *members = members_new();
    add_unread(module, set, node, why, members);
    return members;
}

static GArray *read_display(Module *module, const char *set, const PyNode *display)
{
    GArray *members = members_new();
    g_auto(Listing) listing = py_listing(display);
    g_autoptr(GPtrArray) comments = listing_reasons(&listing, module->tree->source);
    members_add(members, add_term(module, TERM_DISPLAY, set, display), guard_always());
    for (guint i = 0; i < listing.items->len; i++) {
        const PyNode *item = py_item(display, i);
        if (item->kind != PY_STRING || !*item->text) {
            add_unread(module, set, item, NULL, members);
            continue;
        }
        SetTerm *term = add_term(module, TERM_NAME, set, item);
        term->text = g_strdup(item->text);
        term->comment = g_strdup(comments->pdata[i]);
        comment_text_add(&term->all_comments, term->comment);
        comment_text_add_above(&term->all_comments, module->tree->source, 0, item->span.start);
        term->display = display;
        members_add(members, term, guard_always());
    }
    return members;
}

GArray *module_operate(Module *module, const char *operation, const GArray *a, const GArray *b)
{
    static const char *const unions[] = {"|", "|=", "union", "update", NULL};
    static const char *const differences[] = {"-", "-=", "difference", "difference_update", NULL};
    module->sets->steps += a->len + b->len;
    if (g_strv_contains(unions, operation))
        return members_union(a, b);
    return g_strv_contains(differences, operation) ? members_subtract(a, b) : NULL;
}

static GArray *evaluate_operation(Module *module, const char *set, const char *operation, const PyNode *left,
                                  const PyNode *right)
{
    g_autoptr(GArray) a = module_evaluate(module, set, left);
    g_autoptr(GArray) b = module_evaluate(module, set, right);
    return module_operate(module, operation, a, b);
}

/* NULL if it is not understood. */
static GArray *evaluate_call(Module *module, const char *set, const PyNode *call)
{
    const PyNode *function = py_item(call, 0);
    if (py_is(function, PY_NAME, "set") && call->items->len == 1)
        return read_display(module, set, call);
    if (call->items->len != 2)
        return NULL;
    if (py_is(function, PY_NAME, "set") || py_is(function, PY_NAME, "frozenset"))
        return module_evaluate(module, set, py_item(call, 1));
    if (py_is(function, PY_ATTRIBUTE, "union") || py_is(function, PY_ATTRIBUTE, "difference"))
        return evaluate_operation(module, set, function->text, py_item(function, 0), py_item(call, 1));
    return NULL;
}

GArray *module_evaluate(Module *module, const char *set, const PyNode *node)
{
    const Variable *variable = node->kind == PY_NAME ? module_lookup(module, node->text) : NULL;
    if (variable)
        return g_array_ref(variable->members);
    if (node->kind == PY_SET || node->kind == PY_LIST || (node->kind == PY_DICT && !node->items->len))
        return read_display(module, set, node);
    if (py_is(node, PY_BINARY, "|") || py_is(node, PY_BINARY, "-"))
        return evaluate_operation(module, set, node->text, py_item(node, 0), py_item(node, 1));
    GArray *members = node->kind == PY_CALL ? evaluate_call(module, set, node) : NULL;
    return members ? members : module_unread(module, set, node, NULL);
}

static char *folder_above(const char *folder)
{
    g_autofree char *last = g_path_get_basename(folder);
    if (g_str_equal(last, ".."))
        return g_build_filename(folder, "..", NULL);
    return g_str_equal(folder, ".") ? g_strdup("..") : g_path_get_dirname(folder);
}

/* torch-mlir keeps its packages in `python`, beside the folder of the list. */
static GPtrArray *places_of_module(const char *importer, const char *name)
{
    static const char *const forms[] = {"%s/__init__.py", "%s.py", "python/%s/__init__.py", "python/%s.py"};
    GPtrArray *places = g_ptr_array_new_with_free_func(g_free);
    size_t dots = strspn(name, ".");
    g_autofree char *stem = g_strdelimit(g_strdup(name + dots), ".", '/');
    g_autofree char *folder = g_path_get_dirname(importer);
    for (size_t level = 1; *stem && level <= FOLDERS_SEARCHED; level++) {
        for (size_t i = 0; (!dots || dots == level) && i < G_N_ELEMENTS(forms); i++) {
            g_autoptr(GString) file = g_string_new(forms[i]);
            g_string_replace(file, "%s", stem, 1);
            g_ptr_array_add(places,
                            g_build_filename(g_str_equal(folder, ".") ? "" : folder, file->str, NULL));
        }
        g_autofree char *below = folder;
        folder = folder_above(below);
    }
    return places;
}

static Module *import_module(const Module *importer, const char *name, GError **error)
{
    Sets *sets = importer->sets;
    g_autoptr(GPtrArray) places = places_of_module(importer->path, name);
    for (guint i = 0; sets->sources && i < places->len; i++) {
        for (guint j = 0; j < sets->modules->len; j++)
            if (g_str_equal(((Module *)sets->modules->pdata[j])->path, places->pdata[i]))
                return sets->modules->pdata[j];
        const char *text = sources_read_utf8(sets->sources, places->pdata[i], NULL);
        if (text && sets->modules->len < MOST_MODULES)
            return sets->run_module(sets, places->pdata[i], text, error);
    }
    error_set(error, "its file was not found");
    return NULL;
}

Variable *module_lookup(Module *module, const char *name)
{
    Variable *variable = g_hash_table_lookup(module->by_name, name);
    if (!variable || variable->members)
        return variable;
    /* Imports can form a circle. */
    const char *module_name = g_steal_pointer(&variable->module);
    if (!module_name)
        return NULL;
    g_autoptr(GError) error = NULL;
    Module *source = NULL;
    if (++module->sets->import_depth <= MOST_MODULES)
        source = import_module(module, module_name, &error);
    const Variable *imported = source ? module_lookup(source, py_item(variable->first, 0)->text) : NULL;
    module->sets->import_depth--;
    g_autofree char *why = g_strdup_printf("%s from %s: %s", name, module_name,
                                           error ? error->message : "its file does not define it");
    variable->members = imported ? g_array_ref(imported->members)
                                 : module_unread(module, variable->name, variable->first, why);
    return variable;
}
