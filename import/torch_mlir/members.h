/* The value of one of torch-mlir's sets for every version of torch at once: what was written, and when it is
 * in the set. A value is a GArray of Member, in the order of their terms, and does not change once made. */
#pragma once

#include "import/torch_mlir/guard.h"

typedef enum {
    TERM_NAME,    /* a test's name in a display */
    TERM_DISPLAY, /* stands for a name that might be added to the display, to show where that would go */
    TERM_UNREAD,  /* code that was not understood, and may give any name */
} TermKind;

typedef struct {
    TermKind kind;
    guint index;
    char *text;         /* the name; for TERM_UNREAD, what was not understood */
    char *comment;      /* may be NULL */
    char *all_comments; /* that one, and those just above it */
    const char *set;    /* the variable in whose statement it is written; interned */
    const char *file;   /* interned */
    const PyNode *node, *display;
} SetTerm;

typedef struct {
    const SetTerm *term;
    bool is_subtracted; /* it took names out of the set, and is not in it */
    Guard when;         /* never, for a name that was subtracted again */
} Member;

GArray *members_new(void);
/* Terms must be added in their order. */
void members_add(GArray *members, const SetTerm *term, Guard when);
GArray *members_union(const GArray *a, const GArray *b);
GArray *members_subtract(const GArray *a, const GArray *b);
/* `a` where `condition` holds, and `b` elsewhere. */
GArray *members_choose(Guard condition, const GArray *a, const GArray *b);
/* When the set holds this name through a written term. */
Guard members_hold(const GArray *members, const char *name);
/* When the set may hold names that were not read. */
Guard members_unread(const GArray *members);

static inline const Member *member_at(const GArray *members, guint index)
{
    return &g_array_index(members, Member, index);
}

static inline bool member_is_name(const Member *member)
{
    return member->term->kind == TERM_NAME && !member->is_subtracted;
}
