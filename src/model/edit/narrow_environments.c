#include "model/edit/narrow_environments.h"

#include "model/edit/except_cells.h"
#include "model/edit/tag_bounds.h"

typedef struct {
    const Environments *environments;
    const NarrowRules *rules;
    Edit *edit;
    GPtrArray *to_free; /* the cells that are still to be freed */
    GPtrArray *staying; /* the cells that stay covered */
} EnvironmentCut;

static const Selector *current_match(const Edit *edit)
{
    return edit->narrowing.match ? edit->narrowing.match : edit->entry->match;
}

static bool is_value_of(const Pattern *pattern, const char *key, const GPtrArray *environments)
{
    for (guint i = 0; pattern->kind == PATTERN_EXACT && i < environments->len; i++)
        if (facets_have(((Environment *)environments->pdata[i])->tags, key, pattern->text))
            return true;
    return false;
}

/* A list of values that is there already loses only the freed ones: it may name some that no run has had. */
static void restrict_match(Edit *edit, const TagBound *bound, const GPtrArray *inside, const GPtrArray *freed)
{
    const Selector *old = current_match(edit);
    Selector *match = selector_new();
    for (guint i = 0; i < old->clauses->len; i++) {
        const Clause *clause = selector_at(old, i);
        for (guint j = 0; j < clause->patterns->len; j++) {
            const Pattern *pattern = clause->patterns->pdata[j];
            bool goes = g_str_equal(clause->key, bound->key) && is_value_of(pattern, bound->key, freed) &&
                        !is_value_of(pattern, bound->key, inside);
            if (!goes)
                selector_add_pattern(match, clause->key, pattern);
        }
    }
    for (guint i = 0; !selector_clause(old, bound->key) && i < bound->values->len; i++)
        selector_add(match, bound->key, PATTERN_EXACT, bound->values->pdata[i], NULL);
    g_clear_pointer(&edit->narrowing.match, selector_free);
    edit->narrowing.match = match;
}

static bool fits_in_match(const Edit *edit, const TagBound *bound)
{
    const Clause *clause = selector_clause(current_match(edit), bound->key);
    for (guint i = 0; clause && i < clause->patterns->len; i++)
        if (((Pattern *)clause->patterns->pdata[i])->kind != PATTERN_EXACT)
            return false;
    return !edit->entry->source.format && bound->relation == RELATION_EQUAL;
}

static void move_freed_cells(EnvironmentCut *cut, const GPtrArray *environments)
{
    g_autoptr(GPtrArray) cells = cut->to_free;
    cut->to_free = g_ptr_array_new();
    for (guint i = 0; i < cells->len; i++) {
        Cell *cell = cells->pdata[i];
        bool is_freed = g_ptr_array_find((GPtrArray *)environments, cell->environment, NULL);
        g_ptr_array_add(is_freed ? cut->edit->narrowing.freed_cells : cut->to_free, cell);
    }
}

static void remove_all(GPtrArray *environments, const GPtrArray *others)
{
    for (guint i = 0; i < others->len; i++)
        g_ptr_array_remove(environments, others->pdata[i]);
}

/* A test that last failed in a run without some tag must stay covered without that tag. */
static void add_undertagged(const EnvironmentCut *cut, GPtrArray *inside)
{
    for (guint i = 0; i < cut->staying->len; i++) {
        const Run *failure = ((Cell *)cut->staying->pdata[i])->failure.run;
        const Environment *own = failure ? environments_membership(cut->environments, failure)->own : NULL;
        if (own && own->state == ENVIRONMENT_UNDERTAGGED && !g_ptr_array_find(inside, own, NULL))
            g_ptr_array_add(inside, (Environment *)own);
    }
}

/* Takes the environments in which no test needs the entry out of it: `os: windows`, `when: torch < 2.4`. */
static void leave_out_environments(EnvironmentCut *cut)
{
    Edit *edit = cut->edit;
    g_autoptr(GPtrArray) inside = cells_environments(cut->staying);
    add_undertagged(cut, inside);
    g_autoptr(GPtrArray) freed = cells_environments(cut->to_free);
    remove_all(freed, inside);
    g_autoptr(GPtrArray) still_held = g_ptr_array_copy(freed, NULL, NULL);
    g_autoptr(GArray) bounds = tag_bounds_around(inside, still_held);
    remove_all(freed, still_held);
    g_autoptr(Condition) when = NULL;
    for (guint i = 0; i < bounds->len; i++) {
        const TagBound *bound = &g_array_index(bounds, TagBound, i);
        if (fits_in_match(edit, bound))
            restrict_match(edit, bound, inside, freed);
        else
            when = condition_and(when, tag_bound_condition(bound));
    }
    if (when && !cut->rules->can_say(edit->entry, when, cut->rules->project))
        return;
    edit->narrowing.when = g_steal_pointer(&when);
    move_freed_cells(cut, freed);
}

static bool may_leave_out_environments(const NarrowRules *rules, const Entry *entry)
{
    if (rules->by_name && !selector_names_tests(entry->match))
        return false;
    /* An exception frees no environment but the known one, and only YAML can say it. */
    return !rules->keeps_configs || entry->source.format;
}

void narrow_environments(const HistoryIndex *index, const GPtrArray *cells, const NarrowRules *rules,
                         Edit *edit)
{
    g_autoptr(GPtrArray) staying = g_ptr_array_new();
    EnvironmentCut cut = {.environments = index->environments,
                          .rules = rules,
                          .edit = edit,
                          .to_free = g_ptr_array_new(),
                          .staying = staying};
    for (guint i = 0; i < cells->len; i++)
        g_ptr_array_add(rules->is_freed(cells->pdata[i], rules->data) ? cut.to_free : staying,
                        cells->pdata[i]);
    const char *throwaway = environments_unrepeated_tag(index->environments);
    if (throwaway && cut.to_free->len) {
        if (!edit->narrowing.freed->len)
            edit_refuse(edit, "the tag '%s' never repeats, so it cannot tell where the entry is needed",
                        throwaway);
        g_ptr_array_set_size(cut.to_free, 0);
    }
    if (cut.to_free->len && may_leave_out_environments(rules, edit->entry))
        leave_out_environments(&cut);
    if (!edit->entry->source.format)
        except_cells(index, cut.to_free, staying, rules, edit);
    if (cut.to_free->len && !edit->narrowing.freed->len && !edit->narrowing.freed_cells->len) {
        const Cell *cell = cut.to_free->pdata[0];
        edit_refuse(edit, "%s can be freed only in %s, which this list cannot say",
                    history_test(index->history, cell->test)->name, cell->environment->name);
    }
    g_ptr_array_unref(cut.to_free);
}
