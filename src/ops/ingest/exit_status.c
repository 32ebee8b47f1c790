#include "ops/ingest/exit_status.h"

/* From timeout(1) up to a shell's code for the last signal. */
enum { FIRST_KILLED = 124, LAST_KILLED = 128 + 64, HIGHEST_POSIX = 255 };

GArray *exit_statuses_parse(const char *text, guint path_count, GError **error)
{
    g_auto(GStrv) words = g_strsplit(text ? text : "0", ",", -1);
    g_autoptr(GArray) statuses = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (char **word = words; *word; word++) {
        gint64 status;
        if (!g_ascii_string_to_signed(g_strstrip(*word), 10, G_MININT32, G_MAXUINT32, &status, NULL))
            break;
        g_array_append_val(statuses, status);
    }
    if (!statuses->len || statuses->len < g_strv_length(words)) {
        error_set(error, "bad --exit-status '%s': give the runner's exit status as a number, such as \"$?\"",
                  text);
        return NULL;
    }
    if (statuses->len != 1 && statuses->len != path_count) {
        error_set(error, "bad --exit-status '%s': give one status, or one for each of the %u files", text,
                  path_count);
        return NULL;
    }
    return g_steal_pointer(&statuses);
}

/* An expected failure leaves a runner's status at 0. */
static guint count_failures(const Run *file)
{
    guint outcomes[OUTCOME_COUNT];
    run_count(file, outcomes);
    guint failures = outcomes[OUTCOME_FAIL] + outcomes[OUTCOME_ERROR] + outcomes[OUTCOME_XPASS];
    if (failures)
        return failures;
    /* A test is an xfail if one of its samples is, even though another passed unexpectedly. */
    for (guint i = 0; i < file->rows->len; i++)
        if (run_row(file, i)->outcome == OUTCOME_XPASS)
            failures++;
    return failures;
}

/* Mocha exits with the number of its failures. */
static bool tells_of_a_crash(gint64 status, guint failures)
{
    if (status < 0 || status > HIGHEST_POSIX)
        return true;
    return status >= FIRST_KILLED && status <= LAST_KILLED && status != failures;
}

void exit_status_apply(gint64 status, Run *const *files, guint count)
{
    if (status == 0)
        return;
    guint failures = 0;
    for (guint i = 0; i < count; i++)
        failures += count_failures(files[i]);
    if (failures && !tells_of_a_crash(status, failures))
        return;
    for (guint i = 0; i < count; i++) {
        Run *file = files[i];
        rows_doubt_passes(file->rows);
        file->extent.exited_badly = true;
        if (!file->extent.broken)
            file->extent.broken = g_strdup_printf("the runner exited with status %" G_GINT64_FORMAT
                                                  ", which no failure in its report explains",
                                                  status);
    }
}
