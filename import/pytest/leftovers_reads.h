/* Where a file reads its names. What may be a read counts as one, so that nothing in use is deleted. */
#pragma once

#include "import/pytest/edit_file.h"

typedef struct NameReads NameReads;

NameReads *name_reads_new(const ParsedFile *file);
void name_reads_free(NameReads *reads);

/* In whatever scope. */
guint name_reads_count(const NameReads *reads, const char *name);
/* Whether the variable of this function, or of the module for NULL, is read anywhere. */
bool name_is_read(const NameReads *reads, const char *name, const PyNode *function);
/* Whether what a statement of a function gives to a variable may be read. */
bool name_is_read_after(const NameReads *reads, const char *name, const PyNode *statement);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(NameReads, name_reads_free)
