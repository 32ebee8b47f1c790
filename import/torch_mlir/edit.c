#include "import/torch_mlir/edit.h"

#include "base/text.h"
#include "import/torch_mlir/set_plan.h"

/* The values of `key` that the edit frees; NULL, with a refusal, if a point that stays has one of them. */
static GPtrArray *wholly_freed(Edit *edit, const char *key)
{
    g_autoptr(GPtrArray) freed = points_values(edit->narrowing.freed, key);
    g_autoptr(GPtrArray) kept = points_values(edit->narrowing.kept, key);
    for (guint i = 0; i < freed->len; i++) {
        if (texts_sorted_have(kept, freed->pdata[i])) {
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
        set_plan_name(plan, set, '|', names->pdata[i]);
}

static void plan_narrowing(SetEditPlan *plan, Edit *edit, const SetTerm *term)
{
    Role role = edit->entry->expect == EXPECT_SKIP ? ROLE_CRASHING : ROLE_XFAIL;
    g_autoptr(GPtrArray) configs = wholly_freed(edit, "config");
    for (guint i = 0; configs && i < configs->len; i++) {
        const Variable *set = sets_find(plan->sets, configs->pdata[i], role);
        if (!set || !set_find_member(set, term)) {
            edit_refuse(edit, "this file has no set of config %s to subtract it from",
                        (char *)configs->pdata[i]);
            return;
        }
    }
    for (guint i = 0; configs && i < configs->len; i++)
        set_plan_name(plan, sets_find(plan->sets, configs->pdata[i], role), '-', term->text);
}

static void plan_demotion(SetEditPlan *plan, Edit *edit, const SetTerm *term)
{
    const Variable *crashing = sets_sole_user(plan->sets, term);
    if (!crashing || crashing->role != ROLE_CRASHING || edit->entry->when) {
        edit_refuse(edit,
                    "only a name that is in one config's crashing set, for every version, can be moved");
        return;
    }
    const Variable *failing = sets_find(plan->sets, crashing->config, ROLE_XFAIL);
    const Variable *passing = sets_find(plan->sets, crashing->config, ROLE_PASS);
    bool is_expected = (failing && guard_is_always(members_hold(failing->members, term->text))) ||
                       (passing && guard_is_never(members_hold(passing->members, term->text)) &&
                        guard_is_never(members_unread(passing->members)));
    if (!is_expected && !failing) {
        edit_refuse(edit, "config %s has no xfail set to move it to", crashing->config);
        return;
    }
    if (!is_expected)
        set_plan_name(plan, failing, '|', term->text);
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

bool torch_mlir_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error)
{
    g_autoptr(Sets) sets = sets_evaluate(path, splices->text, NULL, error);
    if (!sets)
        return false;
    g_auto(SetEditPlan) plan = set_plan_new(sets, splices);
    for (guint i = 0; i < edits->len; i++)
        plan_edit(&plan, edits->pdata[i]);
    set_plan_write(&plan);
    return true;
}
