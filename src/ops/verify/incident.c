#include "ops/verify/incident.h"

#include "base/text.h"
#include "rerun/runner.h"

Incident *incident_new(IncidentKind kind, const GPtrArray *suspects, const char *end)
{
    Incident *incident = g_new0(Incident, 1);
    incident->kind = kind;
    incident->suspects = g_ptr_array_new();
    g_ptr_array_extend(incident->suspects, (GPtrArray *)suspects, NULL, NULL);
    incident->end = g_strdup(end);
    return incident;
}

void incident_free(Incident *incident)
{
    g_ptr_array_unref(incident->suspects);
    g_free(incident->end);
    g_free(incident);
}

static void doubt_passes(const Project *project, Run *run, const GPtrArray *suspects)
{
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < suspects->len; i++) {
        const Target *target = suspects->pdata[i];
        g_hash_table_add(tests, GUINT_TO_POINTER(history_find_test(project->history, target->test.id)));
    }
    for (guint i = 0; i < run->rows->len; i++) {
        Row *row = &g_array_index(run->rows, Row, i);
        if (outcome_is_passing(row->outcome) && g_hash_table_contains(tests, GUINT_TO_POINTER(row->test)))
            row->marks |= MARK_DOUBTFUL;
    }
}

static void doubt_after_crash(Project *project, const Incident *incident)
{
    for (guint i = 0; i < incident->suspects->len; i++) {
        Target *target = incident->suspects->pdata[i];
        target->alone = true;
        target->was_doubted = true;
    }
    project_note(
        project,
        "the runner %s on a batch, and on no smaller one; the passes of its %u %s do not count in that "
        "round, and each runs alone after it",
        incident->end, incident->suspects->len, text_plural(incident->suspects->len, "test", "tests"));
}

/* They get one more round, and together: alone they would hide a fault that takes two of them. */
static void doubt_after_bad_exit(Project *project, const Incident *incident)
{
    bool is_repeat = false;
    for (guint i = 0; i < incident->suspects->len; i++) {
        Target *target = incident->suspects->pdata[i];
        is_repeat |= target->was_in_bad_exit;
        target->was_doubted = !target->was_in_bad_exit;
        target->was_in_bad_exit = true;
    }
    project_note(
        project,
        "the runner %s on a batch without a failure, and on no smaller one; the passes of its %u tests, "
        "such as %s, do not count%s",
        incident->end, incident->suspects->len, ((Target *)incident->suspects->pdata[0])->test.id,
        is_repeat ? ", as this came again; `unskip verify ID` runs fewer at once" : " in that round");
}

void incident_doubt_suspects(const Incident *incident, Project *project, Run *run)
{
    doubt_passes(project, run, incident->suspects);
    if (incident->kind == INCIDENT_BAD_EXIT)
        doubt_after_bad_exit(project, incident);
    else
        doubt_after_crash(project, incident);
}
