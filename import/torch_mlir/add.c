#include "import/torch_mlir/add.h"

#include "base/text.h"
#include "import/torch_mlir/set_plan.h"

/* The name is deleted where it is written, unless it is imported or another config has it from there. */
static void take_from_pass_set(SetEditPlan *plan, const Variable *set, const char *name)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    bool is_shared = !guard_is_never(members_unread(set->members));
    for (guint i = 0; i < set->members->len; i++) {
        const Member *member = member_at(set->members, i);
        if (!member_is_name(member) || !g_str_equal(member->term->text, name))
            continue;
        is_shared |= !sets_sole_user(plan->sets, member->term);
        g_ptr_array_add(nodes, (PyNode *)member->term->node);
    }
    if (is_shared) {
        set_plan_name(plan, set, '-', name);
        return;
    }
    for (guint i = 0; i < nodes->len; i++)
        g_hash_table_add(plan->going, nodes->pdata[i]);
}

static void plan_test(SetEditPlan *plan, ListAddition *addition, FailedTest *test)
{
    const char *name = test->point->test->name;
    const Variable *set = sets_find(plan->sets, addition->config, test->crashes ? ROLE_CRASHING : ROLE_XFAIL);
    const Variable *passing = sets_find(plan->sets, addition->config, ROLE_PASS);
    if (set) {
        set_plan_name(plan, set, '|', name);
    } else if (passing && !test->crashes) {
        take_from_pass_set(plan, passing, name);
        addition->widened_group = passing->name;
    } else {
        failed_test_refuse(test, "config %s has no %s set; write an empty one, and have the harness read it",
                           addition->config, test->crashes ? "crashing" : "xfail");
    }
}

static bool has_config(const Sets *sets, const char *config)
{
    for (Role role = 0; role < ROLE_NONE; role++)
        if (sets_find(sets, config, role))
            return true;
    return false;
}

bool torch_mlir_add(ListAddition *addition, Splices *splices, GError **error)
{
    g_autoptr(Sets) sets = sets_evaluate(addition->path, splices->text, NULL, error);
    if (!sets)
        return false;
    if (!has_config(sets, addition->config))
        return fail_at(error, addition->path, 0,
                       "it has no set for config %s; say which config ran with --tag config=NAME",
                       addition->config);
    g_autofree char *remark = text_on_one_line(addition->reason);
    g_auto(SetEditPlan) plan = set_plan_new(sets, splices);
    plan.remark = remark;
    for (guint i = 0; i < addition->tests->len; i++)
        plan_test(&plan, addition, addition->tests->pdata[i]);
    if (g_hash_table_size(plan.going) > 0)
        g_ptr_array_add(addition->notes, g_strdup_printf("the tests leave %s, so the reason is not kept",
                                                         addition->widened_group));
    set_plan_write(&plan);
    return true;
}
