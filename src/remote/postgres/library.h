/* libpq. It is loaded at first use, since it and its own libraries would slow the start of every command. */
#pragma once

#include "base/error.h"

#include <libpq-fe.h>

#define LIBPQ_FUNCTIONS(X)                                                                                   \
    X(PQclear)                                                                                               \
    X(PQconnectdbParams)                                                                                     \
    X(PQconninfoFree)                                                                                        \
    X(PQconninfoParse)                                                                                       \
    X(PQerrorMessage)                                                                                        \
    X(PQexec)                                                                                                \
    X(PQfinish)                                                                                              \
    X(PQgetisnull)                                                                                           \
    X(PQgetlength)                                                                                           \
    X(PQgetResult)                                                                                           \
    X(PQgetvalue)                                                                                            \
    X(PQntuples)                                                                                             \
    X(PQputCopyData)                                                                                         \
    X(PQputCopyEnd)                                                                                          \
    X(PQresultErrorField)                                                                                    \
    X(PQresultStatus)                                                                                        \
    X(PQsendQueryParams)                                                                                     \
    X(PQsetNoticeProcessor)                                                                                  \
    X(PQsetSingleRowMode)                                                                                    \
    X(PQstatus)

#define LIBPQ_MEMBER(name) __typeof__(name) *(name);

typedef struct {
    LIBPQ_FUNCTIONS(LIBPQ_MEMBER)
} Libpq;

/* Filled once libpq_load() has succeeded. */
extern Libpq libpq;

bool libpq_load(GError **error);
