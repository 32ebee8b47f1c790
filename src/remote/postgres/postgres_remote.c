#include "remote/postgres/postgres_remote.h"

#include "base/text.h"
#include "remote/postgres/download.h"
#include "remote/postgres/library.h"
#include "remote/postgres/migrations.h"
#include "remote/postgres/upload.h"
#include "remote/postgres/url.h"

typedef struct {
    Remote remote;
    const Registry *registry;
    char *scope;
    ScopedConnection server; /* its connection is NULL until it is needed */
} PostgresRemote;

static const ScopedConnection *reach(Remote *remote, GError **error)
{
    ScopedConnection *server = &((PostgresRemote *)remote)->server;
    if (server->connection)
        return server;
    if (!libpq_load(error))
        return NULL;
    if (!url_is_well_formed(remote->address)) {
        g_free(remote->label);
        remote->label = g_strdup("in PostgreSQL");
        error_set(error,
                  "its URL is malformed; write postgresql://USER@HOST:PORT/DATABASE?KEY=VALUE with libpq's "
                  "keys, percent-encode any other @ / ? & or %%, and put a password in PGPASSWORD");
        return NULL;
    }
    server->connection = connection_open(remote->address, error);
    return server->connection ? server : NULL;
}

static void hang_up(Remote *remote)
{
    g_clear_pointer(&((PostgresRemote *)remote)->server.connection, connection_close);
}

/* A connection that failed is in no known state. Returns `ok`. */
static bool hang_up_unless(Remote *remote, bool ok)
{
    if (!ok)
        hang_up(remote);
    return ok;
}

/* One statement, so that a pull with nothing new is one round trip. */
static Answer *ask_for_parcels(const ScopedConnection *server, GError **error)
{
    Statement statement = {
        .sql =
            "SELECT version, was_trimmed, parcel.name"
            " FROM (SELECT max(version) AS version FROM unskip.migration) AS newest"
            " LEFT JOIN unskip.scope ON scope.name = $1 LEFT JOIN unskip.parcel ON parcel.scope = scope.name",
        .parameters = {parameter_text(server->scope)},
    };
    return connection_ask(server->connection, &statement, error);
}

static bool read_holdings(const Answer *answer, Holdings *holdings, GError **error)
{
    enum { VERSION, WAS_TRIMMED, NAME };
    holdings->was_trimmed = answer_number(answer, 0, WAS_TRIMMED);
    for (int row = 0; row < answer_row_count(answer); row++)
        if (!answer_is_null(answer, row, NAME))
            g_ptr_array_add(holdings->names, g_strdup(answer_text(answer, row, NAME)));
    return migrations_check_version(answer_number(answer, 0, VERSION), error);
}

static bool list_parcels(const ScopedConnection *server, Holdings *holdings, GError **error)
{
    g_autoptr(GError) fault = NULL;
    g_autoptr(Answer) answer = ask_for_parcels(server, &fault);
    if (answer)
        return read_holdings(answer, holdings, error);
    /* The tables may be missing, or newer, or another push may have made them only now. */
    guint64 version;
    if (!migrations_read_version(server->connection, &version, NULL))
        return fail(error, "%s", fault->message);
    if (!version)
        return true;
    answer = migrations_check_version(version, error) ? ask_for_parcels(server, error) : NULL;
    return answer && read_holdings(answer, holdings, error);
}

static bool list(Remote *remote, Holdings *holdings, GError **error)
{
    const ScopedConnection *server = reach(remote, error);
    return hang_up_unless(remote, server && list_parcels(server, holdings, error));
}

static bool send_parcels(Remote *remote, const GPtrArray *parcels, GError **error)
{
    const Registry *registry = ((PostgresRemote *)remote)->registry;
    const ScopedConnection *server = reach(remote, error);
    return hang_up_unless(remote, server && upload_parcels(server, parcels, registry, error));
}

static bool fetch(Remote *remote, const GPtrArray *names, const Receiver *receiver, GError **error)
{
    const ScopedConnection *server = reach(remote, error);
    return hang_up_unless(remote, server && download_parcels(server, names, receiver, error));
}

static bool delete_parcels(const ScopedConnection *server, const GPtrArray *names, GError **error)
{
    g_autoptr(Json) array = json_object_new_array();
    for (guint i = 0; i < names->len; i++)
        json_object_array_add(array, json_from_text(names->pdata[i]));
    Statement statement = {
        .sql =
            "WITH marked AS (UPDATE unskip.scope SET was_trimmed = true WHERE name = $1)"
            " DELETE FROM unskip.parcel WHERE scope = $1 AND name IN (SELECT jsonb_array_elements_text($2))",
        .parameters = {parameter_text(server->scope), parameter_text(json_line(array))},
    };
    return upload_begin(server, error) && connection_tell(server->connection, &statement, error) &&
           connection_run(server->connection, "COMMIT", error);
}

static bool drop(Remote *remote, const GPtrArray *names, GError **error)
{
    const ScopedConnection *server = reach(remote, error);
    return hang_up_unless(remote, server && delete_parcels(server, names, error));
}

static char *advise_removal(const Remote *remote, const char *name)
{
    g_autoptr(GString) literal = g_string_new(name);
    g_string_replace(literal, "'", "''", 0);
    g_autofree char *sql = g_strdup_printf("DELETE FROM unskip.parcel WHERE scope = '%s' AND name = '%s'",
                                           ((const PostgresRemote *)remote)->scope, literal->str);
    GString *command = g_string_new("psql");
    text_append_argument(command, NULL, remote->label);
    text_append_argument(command, "-c", sql);
    return g_string_free(command, FALSE);
}

static void free_remote(Remote *remote)
{
    hang_up(remote);
    g_free(((PostgresRemote *)remote)->scope);
    g_free(remote);
}

Remote *postgres_remote_open(const char *url, const char *scope, const Registry *registry)
{
    static const RemoteOperations operations = {
        .can_select = true,
        .list = list,
        .send = send_parcels,
        .fetch = fetch,
        .drop = drop,
        .advise_removal = advise_removal,
        .free = free_remote,
    };
    PostgresRemote *postgres = g_new0(PostgresRemote, 1);
    postgres->remote.operations = &operations;
    postgres->registry = registry;
    postgres->scope = g_strdup(scope);
    postgres->server.scope = postgres->scope;
    remote_set_address(&postgres->remote, url, url, scope);
    return &postgres->remote;
}
