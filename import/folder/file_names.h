/* What the name of a file in a folder of tests means, and the name that a test gets there. */
#pragma once

#include "model/edit/list_addition.h"
#include "model/match/include.h"

/* Makes the entry match the tests that the name stands for. False if it is not the name of a test. */
bool file_name_read(const Include *include, const char *name, Entry *entry);
/* The test as the folder's other `names` would have it, or NULL. It need not be a possible file name. */
char *file_name_spell(const Test *test, const GPtrArray *names, const ListAddition *addition);
