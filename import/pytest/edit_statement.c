#include "import/pytest/edit_statement.h"

#include "import/pytest/edit_bindings.h"
#include "import/pytest/edit_condition.h"
#include "import/pytest/edit_lines.h"

enum { IF_CONDITION, IF_THEN, IF_ELSE };

static bool is_elif(const ParsedFile *file, const PyNode *statement)
{
    return file_token_is(file, file_token_from(file, statement->span.start), "elif");
}

static const PyNode *elif_of(const ParsedFile *file, const PyNode *branch)
{
    if (branch->items->len <= IF_ELSE || !is_elif(file, py_item(branch, IF_ELSE)))
        return NULL;
    return py_item(py_item(branch, IF_ELSE), 0);
}

static const Token *colon_before(const ParsedFile *file, const PyNode *block)
{
    const Token *token = file_token_before(file, block->span.start);
    return token->kind == TOKEN_NEWLINE ? token - 1 : token;
}

static bool is_only_pass(const ParsedFile *file, const PyNode *block)
{
    return block->items->len == 1 && file_is_word(file, py_item(block, 0), "pass");
}

/* Whether the comment above a method is also about those after it. */
static bool heads_group(const ParsedFile *file, const PyNode *method)
{
    g_autofree char *comment = span_text(file->text, lines_comment_above(file, method->span, ABOVE_GOES));
    return file_sibling(file, method, 1) && g_regex_match_simple("\\b(these|following|below|tests)\\b",
                                                                 comment, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* What opens a function or a file is often about all of it. */
static CommentAbove comment_rule(const ParsedFile *file, const PyNode *statement)
{
    if (statement_is_import(file, statement))
        return ABOVE_STAYS;
    if (node_is_definition(statement))
        return heads_group(file, statement) ? ABOVE_STAYS : ABOVE_GOES;
    const PyNode *owner = file_parent(file, file_parent(file, statement));
    const PyNode *previous = file_sibling(file, statement, -1);
    bool is_first = !previous || previous->kind == PY_STRING;
    if (is_first && (!owner || node_is_definition(owner)))
        return ABOVE_GOES_IF_ABOUT_MARK;
    const PyNode *next = file_sibling(file, statement, 1);
    size_t line_end = span_whole_line(file->text, statement->span.end).end;
    bool heads_paragraph = next && span_line(file->text, next->span.start).start == line_end;
    bool is_alias = !owner && statement->kind == PY_ASSIGN;
    return heads_paragraph && !is_alias ? ABOVE_GOES_IF_RELATED : ABOVE_GOES;
}

static void delete_among_others(MarkEditor *editor, const PyNode *statement)
{
    const ParsedFile *file = editor->file;
    const Token *before = file_token_before(file, statement->span.start);
    const Token *after = file_token_from(file, statement->span.end);
    if (file_token_is(file, after, ";") && after[1].kind < TOKEN_NEWLINE)
        editor_delete(editor, (Span){statement->span.start, after[1].span.start});
    else if (file_token_is(file, before, ";"))
        editor_delete(editor, (Span){before[-1].span.end, statement->span.end});
    else
        lines_delete(editor, statement->span, comment_rule(file, statement));
}

static void write_pass(MarkEditor *editor, const PyNode *block)
{
    lines_replace_statement(editor, block, "pass");
}

/* Whether a case that the branch takes would take none of the later ones. */
static bool excludes_later_branches(const ParsedFile *file, const PyNode *branch)
{
    const PyNode *last = branch;
    for (const PyNode *later = elif_of(file, branch); later; later = elif_of(file, later)) {
        if (!branches_exclude(file, py_item(branch, IF_CONDITION), py_item(later, IF_CONDITION)))
            return false;
        last = later;
    }
    return last->items->len <= IF_ELSE;
}

/* False if there is no plain way to keep the branch's cases out of the later ones. */
static bool merge_into_next_branch(MarkEditor *editor, const PyNode *branch)
{
    const ParsedFile *file = editor->file;
    const PyNode *condition = py_item(branch, IF_CONDITION);
    const PyNode *next = elif_of(file, branch);
    if (next && excludes_later_branches(file, branch)) {
        size_t keyword_end = file_token_from(file, branch->span.start)->span.end;
        editor_delete(editor, (Span){keyword_end, file_token_from(file, next->span.start)->span.end});
        return true;
    }
    if (next && next->items->len > IF_ELSE)
        return false;
    const PyNode *body = next ? py_item(next, IF_THEN) : py_item(branch, IF_ELSE);
    Span heading = {condition->span.start, colon_before(file, body)->span.start};
    g_autofree char *merged =
        next ? branch_unless(file, condition, py_item(next, IF_CONDITION)) : branch_negated(file, condition);
    if (!merged)
        return false;
    if (!g_ascii_isspace(file->text[heading.start - 1]))
        editor_insert(editor, heading.start, " ");
    editor_replace(editor, heading, merged);
    return true;
}

/* Deletes an `if` or an `elif`, with all the branches after it. */
static void delete_branches_from(MarkEditor *editor, const PyNode *branch)
{
    const ParsedFile *file = editor->file;
    if (file_has_token(file, py_item(branch, IF_CONDITION)->span, ":=")) {
        write_pass(editor, py_item(branch, IF_THEN));
        return;
    }
    statement_delete(editor, branch);
}

static void empty_then(MarkEditor *editor, const PyNode *branch)
{
    if (branch->items->len <= IF_ELSE || is_only_pass(editor->file, py_item(branch, IF_ELSE)))
        delete_branches_from(editor, branch);
    else if (!merge_into_next_branch(editor, branch))
        write_pass(editor, py_item(branch, IF_THEN));
}

static void empty_else(MarkEditor *editor, const PyNode *branch)
{
    const ParsedFile *file = editor->file;
    const PyNode *block = py_item(branch, IF_ELSE);
    bool binds_name = file_has_token(file, py_item(branch, IF_CONDITION)->span, ":=");
    if (is_only_pass(file, py_item(branch, IF_THEN)) && !binds_name) {
        statement_delete(editor, branch);
        return;
    }
    Span span = block->span;
    if (!elif_of(file, branch))
        span.start = colon_before(file, block)[-1].span.start;
    lines_delete(editor, span, ABOVE_GOES);
}

/* Whether code outside a `for` may read the variables that it leaves behind. */
static bool may_outlive_loop(const ParsedFile *file, const PyNode *loop)
{
    const PyNode *scope = file_scope_at(file, loop->span.start);
    Span rest = {loop->span.end, (scope ? scope : file->tree->root)->span.end};
    const Token *token = file_token_from(file, loop->span.start) + 1;
    for (; token->kind < TOKEN_NEWLINE && !file_token_is(file, token, "in"); token++) {
        g_autofree char *name = span_text(file->text, token->span);
        if (token->kind == TOKEN_NAME && file_has_token(file, rest, name))
            return true;
    }
    return false;
}

static void empty_compound(MarkEditor *editor, const PyNode *compound)
{
    const ParsedFile *file = editor->file;
    bool has_else = py_is(file_sibling(file, compound, 1), PY_COMPOUND, "else");
    bool is_idle_loop = g_str_equal(compound->text, "for") && !has_else && !may_outlive_loop(file, compound);
    if (is_idle_loop || g_str_equal(compound->text, "else"))
        statement_delete(editor, compound);
    else
        write_pass(editor, node_last_item(compound));
}

static void empty_block(MarkEditor *editor, const PyNode *block)
{
    const PyNode *owner = file_parent(editor->file, block);
    if (owner->kind == PY_COMPOUND)
        empty_compound(editor, owner);
    else if (owner->kind != PY_IF)
        write_pass(editor, block);
    else if (block == py_item(owner, IF_THEN))
        empty_then(editor, owner);
    else
        empty_else(editor, owner);
}

void statement_delete(MarkEditor *editor, const PyNode *statement)
{
    const PyNode *block = file_parent(editor->file, statement);
    if (block->items->len > 1 || block == editor->file->tree->root)
        delete_among_others(editor, statement);
    else
        empty_block(editor, block);
}
