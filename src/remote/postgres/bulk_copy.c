#include "remote/postgres/bulk_copy.h"

#include "base/byte_cursor.h"

enum { BUFFER_BYTES = 256 * 1024 };
enum { BIGINT_OID = 20, SMALLINT_OID = 21, INTEGER_OID = 23 };

#define NULL_SIZE G_MAXUINT32
#define END_OF_ROWS G_MAXUINT16
#define JSONB_VERSION "\1"

struct BulkCopy {
    Connection *connection;
    int column_count;
    GString *buffer;
    GString *scratch;
};

BulkCopy *bulk_copy_start(Connection *connection, const char *table, int column_count, GError **error)
{
    /* A signature, no flags, and no extension. */
    static const char head[] = "PGCOPY\n\377\r\n\0"
                               "\0\0\0\0"
                               "\0\0\0\0";
    g_autofree char *sql = g_strdup_printf("COPY %s FROM STDIN (FORMAT binary)", table);
    if (!connection_run(connection, sql, error))
        return NULL;
    BulkCopy *copy = g_new(BulkCopy, 1);
    *copy = (BulkCopy){
        .connection = connection,
        .column_count = column_count,
        .buffer = g_string_new_len(head, sizeof head - 1),
        .scratch = g_string_new(NULL),
    };
    return copy;
}

bool bulk_copy_finish(BulkCopy *copy, GError **error)
{
    bytes_append_big_endian(copy->buffer, END_OF_ROWS, SQL_SMALLINT);
    connection_send_copy(copy->connection, copy->buffer);
    bool ok = connection_end_copy(copy->connection, error);
    g_string_free(copy->buffer, TRUE);
    g_string_free(copy->scratch, TRUE);
    g_free(copy);
    return ok;
}

void bulk_copy_start_row(BulkCopy *copy)
{
    if (copy->buffer->len >= BUFFER_BYTES) {
        connection_send_copy(copy->connection, copy->buffer);
        g_string_truncate(copy->buffer, 0);
    }
    bytes_append_big_endian(copy->buffer, (guint64)copy->column_count, SQL_SMALLINT);
}

static void append_integer(GString *bytes, SqlInteger type, guint64 number)
{
    bytes_append_big_endian(bytes, type, SQL_INTEGER);
    bytes_append_big_endian(bytes, number, type);
}

void bulk_copy_add_integer(BulkCopy *copy, SqlInteger type, guint64 number)
{
    append_integer(copy->buffer, type, number);
}

void binary_array_start(GString *bytes, guint32 type_oid, guint count)
{
    const guint32 dimensions = 1;
    const guint32 has_nulls = 0;
    const guint32 first_index = 1;
    const guint32 head[] = {dimensions, has_nulls, type_oid, count, first_index};
    for (size_t i = 0; i < G_N_ELEMENTS(head); i++)
        bytes_append_big_endian(bytes, head[i], SQL_INTEGER);
}

void bulk_copy_add_array(BulkCopy *copy, SqlInteger type, const guint64 *numbers, guint count)
{
    static const guint32 oids[] = {
        [SQL_SMALLINT] = SMALLINT_OID, [SQL_INTEGER] = INTEGER_OID, [SQL_BIGINT] = BIGINT_OID};
    GString *array = g_string_truncate(copy->scratch, 0);
    binary_array_start(array, oids[type], count);
    for (guint i = 0; i < count; i++)
        append_integer(array, type, numbers[i]);
    bulk_copy_add_bytes(copy, array->str, array->len);
}

void bulk_copy_add_bytes(BulkCopy *copy, const void *bytes, size_t size)
{
    bytes_append_big_endian(copy->buffer, bytes ? size : NULL_SIZE, SQL_INTEGER);
    if (bytes)
        g_string_append_len(copy->buffer, bytes, (gssize)size);
}

void bulk_copy_add_text(BulkCopy *copy, const char *text)
{
    g_autofree char *mended = NULL;
    if (text && !g_str_is_ascii(text))
        text = mended = g_utf8_make_valid(text, -1);
    bulk_copy_add_bytes(copy, text, text ? strlen(text) : 0);
}

void bulk_copy_add_jsonb(BulkCopy *copy, const char *json)
{
    g_autofree char *versioned = json ? g_strconcat(JSONB_VERSION, json, NULL) : NULL;
    bulk_copy_add_text(copy, versioned);
}
