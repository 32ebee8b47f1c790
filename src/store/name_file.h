/* A list of tests in a temporary file, which is written and then read in order. */
#pragma once

#include "base/error.h"
#include "model/match/test.h"

typedef struct NameFile NameFile;

NameFile *name_file_new(void);
void name_file_free(NameFile *names);

bool name_file_append(NameFile *names, const Test *test, GError **error);
bool name_file_rewind(NameFile *names, GError **error);
/* Lends the next test's strings until the next call. */
bool name_file_read(NameFile *names, Test *test, GError **error);
