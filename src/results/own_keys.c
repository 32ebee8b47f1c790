#include "results/own_keys.h"

#include "model/history/outcome.h"

/* A key without a type may have any. */
static const FlatKey keys[OWN_KEY_COUNT] = {
    [OWN_TEST] = {FLAT_NAME("test"), json_type_string},
    [OWN_OUTCOME] = {FLAT_NAME("outcome"), json_type_string},
    [OWN_DURATION] = {FLAT_NAME("duration")},
    [OWN_MESSAGE] = {FLAT_NAME("message"), json_type_string},
    [OWN_TEXT] = {FLAT_NAME("text"), json_type_string},
    [OWN_FACETS] = {FLAT_NAME("facets"), json_type_object},
    [OWN_SUITE] = {FLAT_NAME("suite"), json_type_string},
    [OWN_ADDRESS] = {FLAT_NAME("address"), json_type_string},
    [OWN_SAMPLE] = {FLAT_NAME("sample")},
    [OWN_PARAMETERS] = {FLAT_NAME("parameters"), json_type_object},
    [OWN_START] = {FLAT_NAME("start"), json_type_string},
    [OWN_UNSKIP] = {FLAT_NAME("unskip")},
    [OWN_END] = {FLAT_NAME("end"), json_type_boolean},
    [OWN_BROKEN] = {FLAT_NAME("broken"), json_type_string},
    [OWN_PARTIAL] = {FLAT_NAME("partial"), json_type_string},
    [OWN_TAGS] = {FLAT_NAME("tags"), json_type_object},
    [OWN_TIMESTAMP] = {FLAT_NAME("timestamp"), json_type_string},
    [OWN_PACKAGES] = {FLAT_NAME("packages")},
    [OWN_MAY_HAVE_STOPPED_EARLY] = {FLAT_NAME("may_have_stopped_early")},
    [OWN_DOUBTS_PASSES] = {FLAT_NAME("doubts_passes")},
    [OWN_HIDES_RETRIES] = {FLAT_NAME("hides_retries")},
    [OWN_LIFTED] = {FLAT_NAME("lifted"), json_type_boolean},
    [OWN_RETRIED] = {FLAT_NAME("retried"), json_type_boolean},
    [OWN_DOUBTFUL] = {FLAT_NAME("doubtful"), json_type_boolean},
    [OWN_CRASHED] = {FLAT_NAME("crashed"), json_type_boolean},
    [OWN_AMBIGUOUS] = {FLAT_NAME("ambiguous"), json_type_boolean},
    [OWN_CACHED] = {FLAT_NAME("cached"), json_type_boolean},
    [OWN_INAPPLICABLE] = {FLAT_NAME("inapplicable"), json_type_boolean},
};

void own_line_fill(OwnLine *line, const FlatValue *object)
{
    line->object = object;
    line->end = (OwnKey)flat_pick(object, keys, OWN_KEY_COUNT, line->values);
}

bool own_line_check_types(const OwnLine *line, GError **error)
{
    for (OwnKey key = 0; key < line->end; key++) {
        const FlatValue *value = line->values[key];
        json_type wanted = keys[key].type;
        if (value && value->type != wanted && value->type != json_type_null && wanted != json_type_null)
            return fail(error, "'%s' must be a JSON %s", keys[key].name, json_type_to_name(wanted));
    }
    return true;
}

static bool holds_true(const FlatValue *object)
{
    for (guint32 i = 1; i < object->size; i++)
        if (flat_is_true(&object[i]))
            return true;
    return false;
}

unsigned own_line_marks(const OwnLine *line)
{
    /* Most lines have none. */
    if (!holds_true(line->object))
        return 0;
    unsigned marks = 0;
    for (const MarkName *mark = mark_names; mark->name; mark++)
        if (flat_is_true(flat_member(line->object, mark->name)))
            marks |= mark->mark;
    return marks;
}
