#include "import/torch_mlir/set_plan.h"

#include "base/text.h"
#include "import/syntax/python_strings.h"

SetEditPlan set_plan_new(const Sets *sets, Splices *splices)
{
    SetEditPlan plan = {
        .sets = sets,
        .splices = splices,
        .going = g_hash_table_new(NULL, NULL),
        .additions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .statements = text_tree_new((GDestroyNotify)g_ptr_array_unref),
        .quote = '"',
    };
    for (guint i = 0; i < sets->terms->len; i++) {
        const SetTerm *term = sets->terms->pdata[i];
        if (term->kind == TERM_NAME)
            plan.quote = python_quote_of(splices->text + term->node->span.start);
    }
    return plan;
}

void set_plan_clear(SetEditPlan *plan)
{
    g_hash_table_unref(plan->going);
    g_hash_table_unref(plan->additions);
    g_tree_unref(plan->statements);
}

const Member *set_find_member(const Variable *set, const SetTerm *term)
{
    for (guint i = 0; i < set->members->len; i++)
        if (member_at(set->members, i)->term == term)
            return member_at(set->members, i);
    return NULL;
}

const Variable *sets_sole_user(const Sets *sets, const SetTerm *term)
{
    const Variable *user = NULL;
    for (guint i = 0; i < sets->config_sets->len; i++) {
        if (!set_find_member(sets->config_sets->pdata[i], term))
            continue;
        if (user)
            return NULL;
        user = sets->config_sets->pdata[i];
    }
    return user;
}

const Variable *sets_find(const Sets *sets, const char *config, Role role)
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
            term->set == set->name && sets_sole_user(sets, term))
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
        if (term->kind == TERM_DISPLAY && term->node == py_item(last, 1) && sets_sole_user(sets, term))
            return term->node;
    }
    return NULL;
}

/* Without a display, a statement at the end does it: no other set can inherit from that. */
void set_plan_name(SetEditPlan *plan, const Variable *set, char sign, const char *name)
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
    g_ptr_array_add(strings, python_quote(name, plan->quote));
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
    GPtrArray *added = g_hash_table_lookup(plan->additions, display);
    if (added)
        texts_drop_repeats(added);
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
    if (added && plan->remark) {
        listing.keeps_last_comma = true;
        listing_append_group(&listing, plan->remark, (const char *const *)added->pdata, plan->splices);
    } else {
        listing_edit(&listing, added ? (const char *const *)added->pdata : NULL, plan->splices);
    }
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
        GPtrArray *strings = g_tree_node_value(node);
        texts_drop_repeats(strings);
        g_autofree char *names = g_strjoinv(",\n    ", (char **)strings->pdata);
        g_string_append_printf(lines, "\n%s\n", (char *)g_tree_node_key(node));
        if (plan->remark)
            g_string_append_printf(lines, "    # %s\n", plan->remark);
        g_string_append_printf(lines, "    %s,\n}\n", names);
    }
    if (lines->len)
        splices_insert_lines(plan->splices, end, lines->str);
}

void set_plan_write(const SetEditPlan *plan)
{
    for (guint i = 0; i < plan->sets->terms->len; i++) {
        const SetTerm *term = plan->sets->terms->pdata[i];
        if (term->kind == TERM_DISPLAY)
            write_display(plan, term->node);
    }
    write_statements(plan);
}
