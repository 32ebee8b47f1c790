/* A folder of small files, written as one text with a line for each name in it. A list that is a folder is
 * loaded, edited and checked in this form, like any other list. Only what touches the disk or git turns two
 * such texts back into files to create and delete. */
#pragma once

#include "base/replace.h"
#include "base/splice.h"

typedef enum {
    MEMBER_FILE = 'f',
    MEMBER_FOLDER = 'd',
    MEMBER_LINK = 'l',
    MEMBER_UNREADABLE = 'u', /* no regular file, or no text */
} MemberKind;

typedef struct {
    MemberKind kind;
    char *name;
    char *text; /* empty unless it is a file */
    Span line;  /* in the text that it was parsed from, with the line end */
} FolderMember;

/* An array of FolderMember. */
GArray *folder_members_new(void);
void folder_members_add(GArray *members, MemberKind kind, const char *name, const char *text);
/* As the disk has them. */
GArray *folder_members_read(const char *folder, GError **error);
GArray *folder_members_parse(const char *folder_text);
/* Maps each name to its member, and lends both. */
GHashTable *folder_members_index(const GArray *members);

static inline FolderMember *folder_member_at(const GArray *members, guint index)
{
    return &g_array_index(members, FolderMember, index);
}

/* Sorts the members by name. */
char *folder_text_of(GArray *members);
/* The line for one more file, which may be put after any other. */
char *folder_text_line(const char *name, const char *text);
/* Adds the Replacements that turn one state of the folder into another to an array of replacements_new(). */
void folder_text_add_changes(const char *folder, const char *before, const char *after, GArray *changes);
