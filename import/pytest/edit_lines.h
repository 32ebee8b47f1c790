/* Takes code out with the commas, comments and blank lines that belong to it, and moves code about. */
#pragma once

#include "import/pytest/edit_text.h"

/* What becomes of the comment just above some code. */
typedef enum {
    ABOVE_STAYS,
    ABOVE_GOES,
    ABOVE_GOES_IF_ABOUT_MARK, /* for a place where it may as well be about the test */
    ABOVE_GOES_IF_RELATED,    /* for one where it may be about the code that follows */
} CommentAbove;

/* The whole lines of the comment above `code` that go with it. If none do, it is empty, at the start of the
 * code's line. */
Span lines_comment_above(const ParsedFile *file, Span code, CommentAbove rule);
/* The comment after an item that has its lines to itself, if that is about a mark; else an empty span. */
Span lines_remark_beside(const ParsedFile *file, Span item);
/* Deletes the lines that hold `code`, and leaves as many blank lines as its neighbours need. */
void lines_delete(MarkEditor *editor, Span code, CommentAbove rule);
/* The same for a decorator, where blank lines stay as they are. */
void lines_delete_decorator(MarkEditor *editor, const PyNode *decorator);
/* Deletes a decorator that is written anew elsewhere, so its comments stay. */
void lines_take_decorator(MarkEditor *editor, const PyNode *decorator);
/* Deletes one of several things with commas between them. */
void lines_delete_item(MarkEditor *editor, Span item, CommentAbove rule);
/* Puts `with` in place of a statement and its comments. */
void lines_replace_statement(MarkEditor *editor, const PyNode *statement, const char *with);

/* Gives the lines of a block the indent `indent`, in place. Strings keep their text. */
void lines_outdent(MarkEditor *editor, Span block, const char *indent);
/* The source of `code`, for a line that is indented by `indent`. */
char *lines_moved_source(const ParsedFile *file, Span code, const char *indent);
/* The indent of the line at `at`, and one step more. */
char *lines_deeper_indent(const ParsedFile *file, size_t at);
/* Whether `with` is one line, and not too wide in place of `span`. */
bool lines_have_room(const ParsedFile *file, Span span, const char *with);
