#include "remote/postgres/connection.h"

#include "base/byte_cursor.h"
#include "base/text.h"
#include "remote/postgres/library.h"

enum { BINARY_FORMAT = 1, MOST_PARAMETERS = G_N_ELEMENTS(((Statement *)NULL)->parameters) };

/* `answer` may be NULL. */
static bool fail_with_cause(const Connection *connection, const Answer *answer, GError **error)
{
    const char *from_server = libpq.PQresultErrorField(answer, PG_DIAG_MESSAGE_PRIMARY);
    g_autofree char *cause = text_on_one_line(text_or(from_server, libpq.PQerrorMessage(connection)));
    return fail(error, "%s", g_strstrip(cause));
}

static void ignore_notice(void *data G_GNUC_UNUSED, const char *message G_GNUC_UNUSED)
{
}

Connection *connection_open(const char *url, GError **error)
{
    const char *timeout = text_or(g_getenv("PGCONNECT_TIMEOUT"), "10");
    /* The URL overrides what comes before it. */
    const char *const keys[] = {"connect_timeout", "keepalives_idle", "fallback_application_name",
                                "dbname",          "client_encoding", NULL};
    const char *const values[] = {timeout, "60", "unskip", url, "UTF8", NULL};
    const int expands_dbname = 1;
    Connection *connection = libpq.PQconnectdbParams(keys, values, expands_dbname);
    if (libpq.PQstatus(connection) != CONNECTION_OK) {
        fail_with_cause(connection, NULL, error);
        connection_close(connection);
        return NULL;
    }
    libpq.PQsetNoticeProcessor(connection, ignore_notice, NULL);
    return connection;
}

void connection_close(Connection *connection)
{
    libpq.PQfinish(connection);
}

Parameter parameter_text(const char *text)
{
    return (Parameter){.value = text};
}

Parameter parameter_bytes(const void *bytes, size_t size)
{
    return (Parameter){.value = size ? bytes : "", .size = size, .is_binary = true};
}

static bool check_answer(const Connection *connection, const Answer *answer, GError **error)
{
    switch (libpq.PQresultStatus(answer)) {
    case PGRES_COMMAND_OK:
    case PGRES_TUPLES_OK:
    case PGRES_SINGLE_TUPLE:
    case PGRES_COPY_IN: return true;
    default: return fail_with_cause(connection, answer, error);
    }
}

bool connection_run(Connection *connection, const char *script, GError **error)
{
    g_autoptr(Answer) answer = libpq.PQexec(connection, script);
    return check_answer(connection, answer, error);
}

static bool send_statement(Connection *connection, const Statement *statement, GError **error)
{
    const char *values[MOST_PARAMETERS];
    int sizes[MOST_PARAMETERS];
    int formats[MOST_PARAMETERS];
    int count = 0;
    for (; count < MOST_PARAMETERS && statement->parameters[count].value; count++) {
        values[count] = statement->parameters[count].value;
        sizes[count] = (int)statement->parameters[count].size;
        formats[count] = statement->parameters[count].is_binary;
    }
    if (libpq.PQsendQueryParams(connection, statement->sql, count, NULL, values, sizes, formats,
                                BINARY_FORMAT))
        return true;
    return fail_with_cause(connection, NULL, error);
}

/* Reads on until the server is ready for another statement. */
static Answer *receive_answer(Connection *connection, GError **error)
{
    g_autoptr(Answer) answer = libpq.PQgetResult(connection);
    bool is_good = check_answer(connection, answer, error);
    while (libpq.PQstatus(connection) == CONNECTION_OK) {
        g_autoptr(Answer) further = libpq.PQgetResult(connection);
        if (!further)
            break;
        is_good = is_good && check_answer(connection, further, error);
    }
    return is_good ? g_steal_pointer(&answer) : NULL;
}

Answer *connection_ask(Connection *connection, const Statement *statement, GError **error)
{
    return send_statement(connection, statement, error) ? receive_answer(connection, error) : NULL;
}

bool connection_tell(Connection *connection, const Statement *statement, GError **error)
{
    g_autoptr(Answer) answer = connection_ask(connection, statement, error);
    return answer != NULL;
}

bool connection_stream(Connection *connection, const Statement *statement, RowVisitor *visit, void *data,
                       GError **error)
{
    if (!send_statement(connection, statement, error))
        return false;
    libpq.PQsetSingleRowMode(connection);
    while (true) {
        g_autoptr(Answer) row = libpq.PQgetResult(connection);
        if (!row)
            return true;
        if (!check_answer(connection, row, error) || (answer_row_count(row) && !visit(data, row, error)))
            return false;
    }
}

void connection_send_copy(Connection *connection, const GString *bytes)
{
    libpq.PQputCopyData(connection, bytes->str, (int)bytes->len);
}

bool connection_end_copy(Connection *connection, GError **error)
{
    if (libpq.PQputCopyEnd(connection, NULL) != 1)
        return fail_with_cause(connection, NULL, error);
    g_autoptr(Answer) answer = receive_answer(connection, error);
    return answer != NULL;
}

void answer_free(Answer *answer)
{
    libpq.PQclear(answer);
}

int answer_row_count(const Answer *answer)
{
    return libpq.PQntuples(answer);
}

bool answer_is_null(const Answer *answer, int row, int column)
{
    return libpq.PQgetisnull(answer, row, column);
}

const char *answer_text(const Answer *answer, int row, int column)
{
    return libpq.PQgetvalue(answer, row, column);
}

GBytes *answer_bytes(const Answer *answer, int row, int column)
{
    return g_bytes_new_static(answer_text(answer, row, column),
                              (gsize)libpq.PQgetlength(answer, row, column));
}

guint64 answer_number(const Answer *answer, int row, int column)
{
    g_autoptr(GBytes) bytes = answer_bytes(answer, row, column);
    ByteCursor cursor = byte_cursor_open(bytes);
    return byte_cursor_big_endian(&cursor, g_bytes_get_size(bytes));
}
