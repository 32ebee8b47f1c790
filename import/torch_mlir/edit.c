#include "import/torch_mlir/edit.h"

#include "base/text.h"
#include "import/torch_mlir/sets.h"

typedef struct {
    const Sets *sets;
    Splices *splices;
    GHashTable *going;     /* the nodes of names */
    GHashTable *additions; /* by display: the strings to write into it */
    GTree *statements;     /* the same by "X = X | {", for the end of the file */
} SetEditPlan;

static const Member *find_member(const Variable *set, const SetTerm *term)
{
    for (guint i = 0; i < set->members->len; i++)
        if (member_at(set->members, i)->term == term)
            return member_at(set->members, i);
    return NULL;
}

/* The only config's set that the term has a part in, or NULL. */
static const Variable *sole_user(const Sets *sets, const SetTerm *term)
{
    const Variable *user = NULL;
    for (guint i = 0; i < sets->config_sets->len; i++) {
        if (!find_member(sets->config_sets->pdata[i], term))
            continue;
        if (user)
            return NULL;
        user = sets->config_sets->pdata[i];
    }
    return user;
}

static const Variable *find_set(const Sets *sets, const char *config, Role role)
{
    for (guint i = 0; i < sets->config_sets->len; i++) {
        const Variable *set = sets->config_sets->pdata[i];
        if (set->role == role && g_str_equal(set->config, config))
            return set;
    }
    return NULL;
}

/* A display in which `name` would join this set, always, and no other; NULL if there is none. */
static const PyNode *display_to_add_to(const Sets *sets, const Variable *set, const char *name)
{
    const PyNode *found = NULL;
    for (guint i = 0; i < set->members->len; i++) {
        const Member *member = member_at(set->members, i);
        const SetTerm *term = member->term;
        if (member->is_subtracted && term->kind == TERM_NAME && g_str_equal(term->text, name))
            found = NULL;
        if (!found && term->kind == TERM_DISPLAY && !member->is_subtracted && guard_is_always(member->when) &&
            term->set == set->name && sole_user(sets, term))
            found = term->node;
    }
    return found;
}

/* A display that is subtracted from this set last of all, and from no other; NULL if there is none. */
static const PyNode *display_to_subtract_in(const Sets *sets, const Variable *set)
{
    const PyNode *last = py_is(set->last, PY_ASSIGN, "=") ? py_item(set->last, 1) : set->last;
    if (!py_is(last, PY_ASSIGN, "-=") && !py_is(last, PY_BINARY, "-"))
        return NULL;
    for (guint i = 0; i < set->members->len; i++) {
        const SetTerm *term = member_at(set->members, i)->term;
        if (term->kind == TERM_DISPLAY && term->node == py_item(last, 1) && sole_user(sets, term))
            return term->node;
    }
    return NULL;
}

static char *python_string(const char *text)
{
    GString *string = g_string_new("\"");
    for (const char *at = text; *at; at++) {
        if (g_ascii_iscntrl(*at))
            g_string_append_printf(string, "\\x%02x", *at);
        else if (*at == '"' || *at == '\\')
            g_string_append_printf(string, "\\%c", *at);
        else
            g_string_append_c(string, *at);
    }
    g_string_append_c(string, '"');
    return g_string_free(string, FALSE);
}

/* Without a display, a statement at the end does it: no other set can inherit from that. */
static void plan_name(SetEditPlan *plan, const Variable *set, char sign, const char *name)
{
    const PyNode *display =
        sign == '|' ? display_to_add_to(plan->sets, set, name) : display_to_subtract_in(plan->sets, set);
    g_autofree char *opening = g_strdup_printf("%s = %s %c {", set->name, set->name, sign);
    GPtrArray *strings =
        display ? g_hash_table_lookup(plan->additions, display) : g_tree_lookup(plan->statements, opening);
    if (!strings) {
        strings = g_ptr_array_new_null_terminated(1, g_free, TRUE);
        if (display)
            g_hash_table_insert(plan->additions, (void *)display, strings);
        else
            g_tree_insert(plan->statements, g_steal_pointer(&opening), strings);
    }
    g_autofree char *string = python_string(name);
    if (!g_ptr_array_find_with_equal_func(strings, string, g_str_equal, NULL))
        g_ptr_array_add(strings, g_steal_pointer(&string));
}

/* The values of `key` that the edit frees; NULL, with a refusal, if a point that stays has one of them. */
static GPtrArray *wholly_freed(Edit *edit, const char *key)
{
    g_autoptr(GPtrArray) freed = points_values(edit->narrowing.freed, key);
    g_autoptr(GPtrArray) kept = points_values(edit->narrowing.kept, key);
    for (guint i = 0; i < freed->len; i++) {
        if (g_ptr_array_find_with_equal_func(kept, freed->pdata[i], g_str_equal, NULL)) {
            edit_refuse(edit, "a set cannot free only some results of %s '%s'", key, (char *)freed->pdata[i]);
            return NULL;
        }
    }
    return g_steal_pointer(&freed);
}

static void plan_pass_set(SetEditPlan *plan, Edit *edit, const Variable *set)
{
    if (edit->kind != EDIT_NARROW) {
        edit_refuse(edit, "it stands for every test outside %s, and can only be narrowed", set->name);
        return;
    }
    g_autoptr(GPtrArray) names = wholly_freed(edit, "name");
    for (guint i = 0; names && i < names->len; i++)
        plan_name(plan, set, '|', names->pdata[i]);
}

static void plan_narrowing(SetEditPlan *plan, Edit *edit, const SetTerm *term)
{
    Role role = edit->entry->expect == EXPECT_SKIP ? ROLE_CRASHING : ROLE_XFAIL;
    g_autoptr(GPtrArray) configs = wholly_freed(edit, "config");
    for (guint i = 0; configs && i < configs->len; i++) {
        const Variable *set = find_set(plan->sets, configs->pdata[i], role);
        if (!set || !find_member(set, term)) {
            edit_refuse(edit, "this file has no set of config %s to subtract it from",
                        (char *)configs->pdata[i]);
            return;
        }
    }
    for (guint i = 0; configs && i < configs->len; i++)
        plan_name(plan, find_set(plan->sets, configs->pdata[i], role), '-', term->text);
}

static void plan_demotion(SetEditPlan *plan, Edit *edit, const SetTerm *term)
{
    const Variable *crashing = sole_user(plan->sets, term);
    if (!crashing || crashing->role != ROLE_CRASHING || edit->entry->when) {
        edit_refuse(edit,
                    "only a name that is in one config's crashing set, for every version, can be moved");
        return;
    }
    const Variable *failing = find_set(plan->sets, crashing->config, ROLE_XFAIL);
    const Variable *passing = find_set(plan->sets, crashing->config, ROLE_PASS);
    bool is_expected = (failing && guard_is_always(members_hold(failing->members, term->text))) ||
                       (passing && guard_is_never(members_hold(passing->members, term->text)) &&
                        guard_is_never(members_unread(passing->members)));
    if (!is_expected && !failing) {
        edit_refuse(edit, "config %s has no xfail set to move it to", crashing->config);
        return;
    }
    if (!is_expected)
        plan_name(plan, failing, '|', term->text);
    g_hash_table_add(plan->going, (void *)term->node);
}

static void plan_edit(SetEditPlan *plan, Edit *edit)
{
    for (guint i = 0; edit->kind != EDIT_ADD && i < plan->sets->config_sets->len; i++) {
        const Variable *set = plan->sets->config_sets->pdata[i];
        if (set->role == ROLE_PASS && set->name == edit->entry->source.group &&
            set->first->span.start == edit->entry->source.offset) {
            plan_pass_set(plan, edit, set);
            return;
        }
    }
    const SetTerm *term = NULL;
    for (guint i = 0; edit->kind != EDIT_ADD && !term && i < plan->sets->terms->len; i++) {
        const SetTerm *candidate = plan->sets->terms->pdata[i];
        if (candidate->kind == TERM_NAME && candidate->node->span.start == edit->entry->source.offset)
            term = candidate;
    }
    if (!term)
        edit_refuse(edit, "only the names that are written in this list can be changed");
    else if (edit->kind == EDIT_REMOVE)
        g_hash_table_add(plan->going, (void *)term->node);
    else if (edit->kind == EDIT_NARROW)
        plan_narrowing(plan, edit, term);
    else
        plan_demotion(plan, edit, term);
}

/* A node's span starts at any parenthesis around it. */
static size_t find_opening(const char *text, const PyNode *display, char bracket)
{
    size_t at = display->kind == PY_CALL ? py_item(display, 0)->span.end : display->span.start;
    while (text[at] != bracket)
        at = text[at] == '#' ? span_line(text, at).end : at + 1;
    return at;
}

/* `{}` would be a dict. Comments that belong to no name stay, between the parentheses. */
static void write_empty_set(const Listing *listing, const PyNode *display, Splices *splices)
{
    size_t open = find_opening(splices->text, display, '{');
    g_auto(Splices) trial = splices_new(splices->text);
    splices_delete(&trial, (Span){0, open + 1});
    listing_edit(listing, NULL, &trial);
    g_autofree char *rest = splices_apply(&trial);
    if (*g_strchug(rest) == '}')
        splices_delete(splices, (Span){open + 1, display->mark});
    splices_replace(splices, (Span){open, open + 1}, "set(");
    splices_replace(splices, (Span){display->mark, display->mark + 1}, ")");
}

static void write_display(const SetEditPlan *plan, const PyNode *display)
{
    const GPtrArray *added = g_hash_table_lookup(plan->additions, display);
    g_auto(Listing) listing = py_listing(display);
    guint going = 0;
    for (guint i = 0; i < listing.items->len; i++) {
        if (g_hash_table_contains(plan->going, py_item(display, i))) {
            g_array_index(listing.items, ListingItem, i).goes = true;
            going++;
        }
    }
    if (!going && !added)
        return;
    listing_edit(&listing, added ? (const char *const *)added->pdata : NULL, plan->splices);
    if (!added && going == listing.items->len && display->kind == PY_SET)
        write_empty_set(&listing, display, plan->splices);
    if (display->kind == PY_CALL) {
        Span opening = {py_item(display, 0)->span.start, find_opening(plan->splices->text, display, '(') + 1};
        splices_replace(plan->splices, opening, "{");
        splices_replace(plan->splices, (Span){display->mark, display->mark + 1}, "}");
    }
}

static void write_statements(const SetEditPlan *plan)
{
    size_t end = strlen(plan->splices->text);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (GTreeNode *node = g_tree_node_first(plan->statements); node; node = g_tree_node_next(node)) {
        const GPtrArray *strings = g_tree_node_value(node);
        g_autofree char *names = g_strjoinv(",\n    ", (char **)strings->pdata);
        g_string_append_printf(lines, "\n%s\n    %s,\n}\n", (char *)g_tree_node_key(node), names);
    }
    if (lines->len && !strchr("\r\n", plan->splices->text[end - 1]))
        g_string_prepend_c(lines, '\n');
    splices_insert(plan->splices, end, lines->str);
}

bool torch_mlir_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error)
{
    g_autoptr(Sets) sets = sets_evaluate(path, splices->text, NULL, error);
    if (!sets)
        return false;
    g_autoptr(GHashTable) going = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) additions =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GTree) statements = text_tree_new((GDestroyNotify)g_ptr_array_unref);
    SetEditPlan plan = {
        .sets = sets,
        .splices = splices,
        .going = going,
        .additions = additions,
        .statements = statements,
    };
    for (guint i = 0; i < edits->len; i++)
        plan_edit(&plan, edits->pdata[i]);
    for (guint i = 0; i < sets->terms->len; i++)
        if (((SetTerm *)sets->terms->pdata[i])->kind == TERM_DISPLAY)
            write_display(&plan, ((SetTerm *)sets->terms->pdata[i])->node);
    write_statements(&plan);
    return true;
}
