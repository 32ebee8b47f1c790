/* Statements on a PostgreSQL server. Results come in its binary format. After an error in a transaction,
 * close the connection: that rolls it back. */
#pragma once

#include "base/error.h"

typedef struct pg_conn Connection;
typedef struct pg_result Answer;

/* libpq must be loaded. */
Connection *connection_open(const char *url, GError **error);
void connection_close(Connection *connection);

typedef struct {
    const char *value;
    size_t size;
    bool is_binary;
} Parameter;

Parameter parameter_text(const char *text);
Parameter parameter_bytes(const void *bytes, size_t size);

typedef struct {
    const char *sql;
    Parameter parameters[8]; /* up to the first without a value */
} Statement;

/* Several statements, without parameters. */
bool connection_run(Connection *connection, const char *script, GError **error);
Answer *connection_ask(Connection *connection, const Statement *statement, GError **error);
/* For a statement whose answer does not matter. */
bool connection_tell(Connection *connection, const Statement *statement, GError **error);

/* Gets the rows one at a time, each as row 0 of an answer. */
typedef bool RowVisitor(void *data, const Answer *row, GError **error);
bool connection_stream(Connection *connection, const Statement *statement, RowVisitor *visit, void *data,
                       GError **error);

/* After connection_run() of a COPY FROM STDIN. A fault in sending shows at the end. */
void connection_send_copy(Connection *connection, const GString *bytes);
bool connection_end_copy(Connection *connection, GError **error);

void answer_free(Answer *answer);
int answer_row_count(const Answer *answer);
bool answer_is_null(const Answer *answer, int row, int column);
/* These two are empty for NULL, and last only as long as the answer. */
const char *answer_text(const Answer *answer, int row, int column);
GBytes *answer_bytes(const Answer *answer, int row, int column);
/* Of a boolean or any integer that is not negative; 0 for NULL. */
guint64 answer_number(const Answer *answer, int row, int column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answer, answer_free)
