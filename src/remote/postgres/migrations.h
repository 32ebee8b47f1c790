/* Makes and upgrades the schema `unskip`. schema/postgres/NNN-name.sql takes it from version NNN - 1 to NNN.
 */
#pragma once

#include "remote/postgres/connection.h"

/* 0 if the database has no such schema. */
bool migrations_read_version(Connection *connection, guint64 *version, GError **error);
/* Fails if the version is from a newer unskip. */
bool migrations_check_version(guint64 version, GError **error);
/* Begins a transaction on the newest schema, which no other unskip migrates before its end. */
bool migrations_begin_writing(Connection *connection, GError **error);
