#include "import/torch_mlir/members.h"

GArray *members_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Member));
}

void members_add(GArray *members, const SetTerm *term, Guard when)
{
    g_array_append_vals(members, &(Member){.term = term, .when = when}, 1);
}

/* Members are in the order of their terms, and a term's subtraction comes after its addition. */
static guint rank_at(const GArray *members, guint index)
{
    if (index == members->len)
        return G_MAXUINT;
    const Member *member = member_at(members, index);
    return 2 * member->term->index + (member->is_subtracted ? 1 : 0);
}

/* Steps over the member at `index` if it has this rank, and gives its guard. */
static Guard take_if_ranked(const GArray *members, guint *index, guint rank)
{
    if (rank_at(members, *index) != rank)
        return guard_never();
    Guard when = member_at(members, *index)->when;
    (*index)++;
    return when;
}

/* Without a condition, the union. */
static GArray *merge(const Guard *condition, const GArray *a, const GArray *b)
{
    GArray *merged = members_new();
    for (guint i = 0, j = 0; i < a->len || j < b->len;) {
        guint rank = MIN(rank_at(a, i), rank_at(b, j));
        Member member = rank_at(a, i) == rank ? *member_at(a, i) : *member_at(b, j);
        Guard in_a = take_if_ranked(a, &i, rank);
        Guard in_b = take_if_ranked(b, &j, rank);
        member.when = condition ? guard_choose(*condition, in_a, in_b) : guard_or(in_a, in_b);
        g_array_append_val(merged, member);
    }
    return merged;
}

GArray *members_union(const GArray *a, const GArray *b)
{
    return merge(NULL, a, b);
}

GArray *members_choose(Guard condition, const GArray *a, const GArray *b)
{
    return guard_is_always(condition) ? g_array_copy((GArray *)a) : merge(&condition, a, b);
}

Guard members_hold(const GArray *members, const char *name)
{
    Guard when = guard_never();
    for (guint i = 0; i < members->len; i++)
        if (member_is_name(member_at(members, i)) && g_str_equal(member_at(members, i)->term->text, name))
            when = guard_or(when, member_at(members, i)->when);
    return when;
}

Guard members_unread(const GArray *members)
{
    Guard when = guard_never();
    for (guint i = 0; i < members->len; i++)
        if (member_at(members, i)->term->kind == TERM_UNREAD && !member_at(members, i)->is_subtracted)
            when = guard_or(when, member_at(members, i)->when);
    return when;
}

GArray *members_subtract(const GArray *a, const GArray *b)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GArray) subtracted = members_new();
    for (guint i = 0; i < b->len; i++) {
        const Member *member = member_at(b, i);
        if (!i || member_at(b, i - 1)->term != member->term)
            g_array_append_vals(
                subtracted, &(Member){.term = member->term, .is_subtracted = true, .when = guard_always()},
                1);
        if (!member_is_name(member))
            continue;
        const Guard *before = g_hash_table_lookup(taken, member->term->text);
        Guard when = before ? guard_or(*before, member->when) : member->when;
        g_hash_table_insert(taken, member->term->text, g_memdup2(&when, sizeof when));
    }
    g_autoptr(GArray) left = g_array_copy((GArray *)a);
    Guard unread = members_unread(b);
    for (guint i = 0; i < left->len; i++) {
        Member *member = &g_array_index(left, Member, i);
        const Guard *named = member_is_name(member) ? g_hash_table_lookup(taken, member->term->text) : NULL;
        if (!member->is_subtracted)
            member->when = guard_and(member->when, guard_not(named ? guard_or(*named, unread) : unread));
    }
    return members_union(left, subtracted);
}
