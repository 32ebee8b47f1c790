/* Writes rows to a table with COPY, in PostgreSQL's binary format. */
#pragma once

#include "remote/postgres/connection.h"

typedef struct BulkCopy BulkCopy;

/* Each value is a size in bytes. */
typedef enum { SQL_SMALLINT = 2, SQL_INTEGER = 4, SQL_BIGINT = 8 } SqlInteger;

/* Each row has all the table's columns, of which there are `column_count`. */
BulkCopy *bulk_copy_start(Connection *connection, const char *table, int column_count, GError **error);
/* Also frees it. */
bool bulk_copy_finish(BulkCopy *copy, GError **error);

void bulk_copy_start_row(BulkCopy *copy);
void bulk_copy_add_integer(BulkCopy *copy, SqlInteger type, guint64 number);
void bulk_copy_add_array(BulkCopy *copy, SqlInteger type, const guint64 *numbers, guint count);
/* In these three, NULL is NULL. Bytes of a text that are not UTF-8 are replaced. */
void bulk_copy_add_bytes(BulkCopy *copy, const void *bytes, size_t size);
void bulk_copy_add_text(BulkCopy *copy, const char *text);
void bulk_copy_add_jsonb(BulkCopy *copy, const char *json);

/* The start of a binary array of `count` items, each of which is then a size of four bytes and a value. */
void binary_array_start(GString *bytes, guint32 type_oid, guint count);
