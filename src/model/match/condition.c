#include "model/match/condition.h"

#include "model/match/normal_form.h"

enum { MOST_PROBES = 100000 };

typedef Truth (*LeafJudge)(const Condition *leaf, const void *data);

static Truth evaluate(const Condition *condition, LeafJudge judge, const void *data)
{
    if (condition->kind == CONDITION_OPAQUE)
        return TRUTH_UNKNOWN;
    if (!condition->operands)
        return judge(condition, data);
    Truth truth = evaluate(condition_operand(condition, 0), judge, data);
    if (condition->kind == CONDITION_NOT)
        return truth_not(truth);
    for (guint i = 1; i < condition->operands->len; i++) {
        Truth next = evaluate(condition_operand(condition, i), judge, data);
        truth = condition->kind == CONDITION_AND ? truth_and(truth, next) : truth_or(truth, next);
    }
    return truth;
}

static Truth judge_value(const Condition *leaf, const char *value)
{
    if (leaf->kind == CONDITION_SEARCH)
        return pattern_matches(leaf->regex, leaf->key, value);
    int order;
    if (version_compare(leaf->key, value, leaf->value, &order))
        return truth_of(relation_holds(leaf->relation, order));
    if (leaf->relation == RELATION_EQUAL)
        return truth_of(normal_form_is_same(leaf->key, value, leaf->value));
    return TRUTH_UNKNOWN;
}

static Truth judge_on_subject(const Condition *leaf, const void *subject)
{
    ValueCursor cursor;
    const char *value = subject_first(subject, leaf->key, &cursor);
    if (!value) {
        bool is_undefined = leaf->kind == CONDITION_DEFINED && !subject_may_have(subject, leaf->key);
        return is_undefined ? TRUTH_FALSE : TRUTH_UNKNOWN;
    }
    if (leaf->kind == CONDITION_DEFINED)
        return TRUTH_TRUE;
    Truth truth = TRUTH_FALSE;
    for (; value; value = subject_next(&cursor))
        truth = truth_or(truth, judge_value(leaf, value));
    return truth;
}

Truth condition_evaluate(const Condition *condition, const Subject *subject)
{
    return evaluate(condition, judge_on_subject, subject);
}

void condition_visit_leaves(const Condition *condition, void (*visit)(const Condition *, void *), void *data)
{
    if (!condition->operands)
        visit(condition, data);
    for (guint i = 0; condition->operands && i < condition->operands->len; i++)
        condition_visit_leaves(condition->operands->pdata[i], visit, data);
}

static void note_unknown(const Condition *leaf, void *found)
{
    if (leaf->kind == CONDITION_OPAQUE)
        *(const char **)found = leaf->value;
}

const char *condition_find_unknown(const Condition *condition)
{
    const char *found = NULL;
    condition_visit_leaves(condition, note_unknown, &found);
    return found;
}

/* A comparison changes only at its own constant. So trying each constant of the condition and of the
 * supported range, and a version just below and just above it, tries every version. */
typedef struct {
    const char *version;
    int nudge;
} VersionProbe;

typedef struct {
    const char *key;
    const GArray *range;
    GArray *probes;
    guint chosen;
} Axis;

typedef struct {
    GHashTable *supported;
    GArray *axes;
} Space;

static Truth judge_probe(const char *key, const VersionProbe *probe, Relation relation, const char *limit)
{
    int order;
    if (!version_compare(key, probe->version, limit, &order))
        return TRUTH_UNKNOWN;
    if (order == 0)
        order = probe->nudge;
    return truth_of(relation_holds(relation, order));
}

static void axis_add_probes(Axis *axis, const char *version)
{
    for (VersionProbe probe = {.version = version, .nudge = -1}; probe.nudge <= 1; probe.nudge++) {
        Truth supported = TRUTH_TRUE;
        for (guint i = 0; i < axis->range->len; i++) {
            const Bound *bound = &g_array_index(axis->range, Bound, i);
            supported = truth_and(supported, judge_probe(axis->key, &probe, bound->relation, bound->limit));
        }
        if (supported == TRUTH_TRUE)
            g_array_append_val(axis->probes, probe);
    }
}

static Axis *space_axis(const Space *space, const char *key)
{
    for (guint i = 0; i < space->axes->len; i++)
        if (g_array_index(space->axes, Axis, i).key == key)
            return &g_array_index(space->axes, Axis, i);
    return NULL;
}

static void space_add_leaf(const Condition *leaf, void *data)
{
    Space *space = data;
    if (leaf->kind != CONDITION_COMPARE)
        return;
    const GArray *range = g_hash_table_lookup(space->supported, leaf->key);
    if (!range)
        return;
    if (!space_axis(space, leaf->key)) {
        Axis axis = {
            .key = leaf->key, .range = range, .probes = g_array_new(FALSE, FALSE, sizeof(VersionProbe))};
        for (guint i = 0; i < range->len; i++)
            axis_add_probes(&axis, g_array_index(range, Bound, i).limit);
        g_array_append_val(space->axes, axis);
    }
    axis_add_probes(space_axis(space, leaf->key), leaf->value);
}

static Truth judge_in_space(const Condition *leaf, const void *space)
{
    const Axis *axis = leaf->kind == CONDITION_COMPARE ? space_axis(space, leaf->key) : NULL;
    if (!axis)
        return TRUTH_UNKNOWN;
    return judge_probe(axis->key, &g_array_index(axis->probes, VersionProbe, axis->chosen), leaf->relation,
                       leaf->value);
}

static void axis_clear(void *axis)
{
    g_array_unref(((Axis *)axis)->probes);
}

bool condition_is_ruled_out(const Condition *condition, GHashTable *supported)
{
    g_autoptr(GArray) axes = g_array_new(FALSE, FALSE, sizeof(Axis));
    g_array_set_clear_func(axes, axis_clear);
    Space space = {.supported = supported, .axes = axes};
    condition_visit_leaves(condition, space_add_leaf, &space);
    guint64 points = 1;
    for (guint i = 0; i < axes->len && points <= MOST_PROBES; i++)
        points *= g_array_index(axes, Axis, i).probes->len;
    if (!axes->len || !points || points > MOST_PROBES)
        return false;
    for (guint64 point = 0; point < points; point++) {
        guint64 rest = point;
        for (guint i = 0; i < axes->len; i++) {
            Axis *axis = &g_array_index(axes, Axis, i);
            axis->chosen = (guint)(rest % axis->probes->len);
            rest /= axis->probes->len;
        }
        if (evaluate(condition, judge_in_space, &space) != TRUTH_FALSE)
            return false;
    }
    return true;
}
