#include "remote/postgres/migrations.h"

#include "base/embedded.h"

/* "unsk", and the first of its locks. */
#define MIGRATION_LOCK "1970172779, 1"

/* Writers wait for each other's locks, so each statement must see what was committed before it, and a client
 * that hangs must not hold its locks for ever. */
#define BEGIN_WRITING                                                                                        \
    "BEGIN ISOLATION LEVEL READ COMMITTED;"                                                                  \
    "SET LOCAL lock_timeout = '10min';"                                                                      \
    "SET LOCAL idle_in_transaction_session_timeout = '5min';"                                                \
    "SET LOCAL jit = off;"

static const char *migration_to(guint64 version)
{
    g_autofree char *prefix = g_strdup_printf("schema/postgres/%03" G_GUINT64_FORMAT "-", version);
    return embedded_text_by_prefix(prefix);
}

bool migrations_read_version(Connection *connection, guint64 *version, GError **error)
{
    const Statement find_table = {
        .sql = "SELECT 1 FROM pg_catalog.pg_tables WHERE schemaname = 'unskip' AND tablename = 'migration'"};
    *version = 0;
    g_autoptr(Answer) table = connection_ask(connection, &find_table, error);
    if (!table || !answer_row_count(table))
        return table != NULL;
    const Statement find_newest = {.sql = "SELECT max(version) FROM unskip.migration"};
    g_autoptr(Answer) newest = connection_ask(connection, &find_newest, error);
    if (newest)
        *version = answer_number(newest, 0, 0);
    return newest != NULL;
}

bool migrations_check_version(guint64 version, GError **error)
{
    if (!version || migration_to(version))
        return true;
    return fail(error, "its tables have version %" G_GUINT64_FORMAT ", from a newer unskip; upgrade unskip",
                version);
}

static bool begin(Connection *connection, const char *script, guint64 *version, GError **error)
{
    return connection_run(connection, script, error) && migrations_read_version(connection, version, error) &&
           migrations_check_version(*version, error);
}

static bool migrate(Connection *connection, GError **error)
{
    guint64 version;
    if (!begin(connection, BEGIN_WRITING "SELECT pg_advisory_xact_lock(" MIGRATION_LOCK ")", &version, error))
        return false;
    for (version++; migration_to(version); version++) {
        g_autofree char *stamp =
            g_strdup_printf("INSERT INTO unskip.migration VALUES (%" G_GUINT64_FORMAT ")", version);
        if (!connection_run(connection, migration_to(version), error) ||
            !connection_run(connection, stamp, error))
            return false;
    }
    return connection_run(connection, "COMMIT", error);
}

bool migrations_begin_writing(Connection *connection, GError **error)
{
    const char *script = BEGIN_WRITING "SELECT pg_advisory_xact_lock_shared(" MIGRATION_LOCK ")";
    guint64 version;
    if (!begin(connection, script, &version, error))
        return false;
    if (!migration_to(version + 1))
        return true;
    return connection_run(connection, "ROLLBACK", error) && migrate(connection, error) &&
           begin(connection, script, &version, error);
}
