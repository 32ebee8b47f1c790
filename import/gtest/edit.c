#include "import/gtest/edit.h"

#include "import/common/paragraph.h"
#include "import/gtest/comments.h"
#include "model/match/disabled_name.h"

static const char *plain_text(const GtestMark *mark)
{
    return mark->token->text + strlen(DISABLED_PREFIX);
}

/* Gives the tokens with this text, in directives too. */
static GPtrArray *find_uses(const CppSource *source, const char *text)
{
    GPtrArray *uses = g_ptr_array_new();
    for (guint part = 0; part <= source->directives->len; part++) {
        const GArray *tokens = source->tokens;
        if (part < source->directives->len)
            tokens = ((CppDirective *)source->directives->pdata[part])->tokens;
        for (guint i = 0; i < tokens->len; i++)
            if (cpp_is(tokens, i, text))
                g_ptr_array_add(uses, (CppToken *)cpp_token(tokens, i));
    }
    return uses;
}

static guint count_uses(const CppSource *source, const char *text)
{
    g_autoptr(GPtrArray) uses = find_uses(source, text);
    return uses->len;
}

static bool is_spelt(const CppSource *source, const CppToken *name, const char *text)
{
    g_autoptr(GPtrArray) spellings = gtest_spellings(source, name);
    return g_ptr_array_find_with_equal_func(spellings, text, g_str_equal, NULL);
}

static bool is_name_taken(const GtestFile *file, const GtestDefinition *own, const char *name)
{
    for (guint i = 0; i < file->definitions->len; i++) {
        const GtestDefinition *other = gtest_definition_at(file->definitions, i);
        if (other != own && other->is_instantiation == own->is_instantiation &&
            g_str_equal(other->suite->text, own->suite->text) && is_spelt(file->source, other->name, name))
            return true;
    }
    return false;
}

/* As in REGISTER_TYPED_TEST_SUITE_P(Suite, Name, ...) and FRIEND_TEST(Suite, Name). */
static void rename_mentions(const CppSource *source, const GtestMark *mark, Splices *splices)
{
    const GArray *tokens = source->tokens;
    const char *suite = gtest_mark_definition(mark, 0)->suite->text;
    for (guint i = 0; i < tokens->len; i++) {
        const char *macro = cpp_token(tokens, i)->text;
        bool mentions =
            g_str_has_prefix(macro, "REGISTER_TYPED_TEST_") || g_str_has_prefix(macro, "FRIEND_TEST");
        if (!mentions || !cpp_is(tokens, i + 1, "(") || !cpp_is(tokens, i + 2, suite))
            continue;
        for (guint end = cpp_find_closing(tokens, i + 1), at = i + 3; at < end; at++)
            if (cpp_is(tokens, at, mark->token->text))
                splices_replace(splices, cpp_token(tokens, at)->span, plain_text(mark));
    }
}

static void enable_name(const GtestFile *file, const GtestMark *mark, Edit *edit, Splices *splices)
{
    const GtestDefinition *definition = gtest_mark_definition(mark, 0);
    if (is_name_taken(file, definition, plain_text(mark))) {
        edit_refuse(edit, "%s already has a %s", definition->suite->text, plain_text(mark));
        return;
    }
    splices_replace(splices, mark->token->span, plain_text(mark));
    if (!definition->is_instantiation)
        rename_mentions(file->source, mark, splices);
}

static bool defines_type(const GArray *tokens, const char *name)
{
    for (guint i = 1; i < tokens->len; i++) {
        if (!cpp_is(tokens, i, name))
            continue;
        bool is_class = cpp_is(tokens, i - 1, "class") || cpp_is(tokens, i - 1, "struct");
        if (is_class && !cpp_is(tokens, i + 1, ";"))
            return true;
        if (cpp_is(tokens, i - 1, "using") && cpp_is(tokens, i + 1, "="))
            return true;
        guint start = i;
        while (start > 0 && !strchr(";{}", *cpp_token(tokens, start - 1)->text))
            start--;
        if (cpp_is(tokens, start, "typedef") && cpp_is(tokens, i + 1, ";"))
            return true;
    }
    return false;
}

/* Tests without a fixture can join an enabled suite of that kind, if their names are new to it. */
static bool can_join_suite(const GtestFile *file, const GtestMark *mark)
{
    for (guint i = 0; i < file->definitions->len; i++) {
        const GtestDefinition *other = gtest_definition_at(file->definitions, i);
        if (!is_spelt(file->source, other->suite, plain_text(mark)))
            continue;
        for (guint j = 0; j < mark->definitions->len; j++)
            if (other->has_fixture ||
                is_spelt(file->source, other->name, gtest_mark_definition(mark, j)->name->text))
                return false;
    }
    return true;
}

static void enable_suite(const GtestFile *file, const GtestMark *mark, Edit *edit, Splices *splices)
{
    const CppSource *source = file->source;
    bool has_fixture = gtest_mark_definition(mark, 0)->has_fixture;
    if (has_fixture && !defines_type(source->tokens, mark->token->text)) {
        edit_refuse(edit, "its fixture %s is defined in another file", mark->token->text);
    } else if (has_fixture ? count_uses(source, plain_text(mark)) : !can_join_suite(file, mark)) {
        edit_refuse(edit, "the name %s is already in use", plain_text(mark));
    } else {
        g_autoptr(GPtrArray) uses = find_uses(source, mark->token->text);
        for (guint i = 0; i < uses->len; i++)
            splices_replace(splices, ((CppToken *)uses->pdata[i])->span, plain_text(mark));
    }
}

static Span whole_lines(const char *text, Span span)
{
    return (Span){span_line(text, span.start).start, span_whole_line(text, span.end).end};
}

static guint count_tokens_in(const CppSource *source, Span span)
{
    guint count = 0;
    for (guint i = 0; i < source->tokens->len; i++) {
        size_t start = cpp_token(source->tokens, i)->span.start;
        count += start >= span.start && start < span.end;
    }
    return count;
}

/* Takes out the lines from one directive to another, with the comments that start on them. */
static void delete_block(const CppSource *source, Span directives, Splices *splices)
{
    Span lines = whole_lines(source->text, directives);
    for (guint i = 0; i < source->comments->len; i++) {
        Span comment = g_array_index(source->comments, Span, i);
        if (comment.start < lines.end && comment.end > lines.start) {
            lines.start = MIN(lines.start, comment.start);
            lines.end = MAX(lines.end, comment.end);
        }
    }
    if (lines_are_paragraph(source->text, lines))
        lines.end = span_whole_line(source->text, lines.end).end;
    splices_delete(splices, lines);
}

/* Whether the alias is defined by `#if`, `#define`, `#else`, `#define` and `#endif` alone, and is the plain
 * name on the other side. */
static bool find_plain_block(const CppSource *source, const GtestMark *mark, Span *block)
{
    enum { IF, FIRST_DEFINE, ELSE, SECOND_DEFINE, ENDIF };
    const CppBranch *branch = mark->define->branch;
    if (branch && branch->previous)
        branch = branch->previous;
    if (!branch || branch->previous || branch->start->index + ENDIF >= source->directives->len)
        return false;
    CppDirective *const *lines = (CppDirective **)source->directives->pdata + branch->start->index;
    const CppDirective *other = lines[lines[FIRST_DEFINE] == mark->define ? SECOND_DEFINE : FIRST_DEFINE];
    const CppToken *value = gtest_alias_value(other, cpp_token(mark->define->tokens, 0)->text);
    *block = (Span){lines[IF]->span.start, lines[ENDIF]->span.end};
    return value && g_str_equal(value->text, plain_text(mark)) && g_str_equal(lines[ELSE]->name, "else") &&
           g_str_equal(lines[ENDIF]->name, "endif") && !count_tokens_in(source, *block);
}

static bool is_only_in_definitions(const CppSource *source, const char *alias)
{
    const guint defines_of_block = 2;
    guint in_code = 0;
    for (guint i = 0; i < source->tokens->len; i++)
        in_code += cpp_is(source->tokens, i, alias);
    return count_uses(source, alias) == in_code + defines_of_block;
}

static void enable_alias(const GtestFile *file, const GtestMark *mark, Edit *edit, Splices *splices)
{
    const CppSource *source = file->source;
    const char *alias = cpp_token(mark->define->tokens, 0)->text;
    if (defines_type(source->tokens, mark->token->text)) {
        edit_refuse(edit, "%s is also the name of a fixture", mark->token->text);
        return;
    }
    Span block;
    if (!find_plain_block(source, mark, &block) || !is_only_in_definitions(source, alias)) {
        splices_replace(splices, mark->token->span, plain_text(mark));
        return;
    }
    delete_block(source, block, splices);
    for (guint i = 0; i < source->tokens->len; i++)
        if (cpp_is(source->tokens, i, alias))
            splices_replace(splices, cpp_token(source->tokens, i)->span, plain_text(mark));
}

/* An `#if` that would be left empty goes too. */
static bool delete_guard(const CppSource *source, const GtestMark *mark, Splices *splices)
{
    const CppBranch *branch = mark->token->branch;
    if (!branch || branch->previous || branch->end->index != branch->start->index + 1 ||
        !g_str_equal(branch->end->name, "endif"))
        return false;
    Span block = {branch->start->span.start, branch->end->span.end};
    if (count_tokens_in(source, block) != count_tokens_in(source, mark->span))
        return false;
    delete_block(source, block, splices);
    return true;
}

static void delete_skip(const CppSource *source, const GtestMark *mark, Span beside, Splices *splices)
{
    const char *text = source->text;
    if (delete_guard(source, mark, splices))
        return;
    Span span = mark->span;
    span.end += strspn(text + span.end, " \t");
    if (beside.start == span.end)
        span.end = beside.end + strspn(text + beside.end, " \t");
    if (span.end < span_line(text, span.end).end) {
        splices_delete(splices, span);
    } else if (span_starts_line(text, span.start)) {
        splices_delete(splices, whole_lines(text, span));
    } else {
        while (strchr(" \t", text[span.start - 1]))
            span.start--;
        splices_delete(splices, span);
    }
}

static void remove_mark(const GtestFile *file, const GtestMark *mark, Edit *edit, Splices *splices)
{
    g_auto(Remarks) remarks = gtest_remarks_of(file->source, mark);
    if (mark->kind == GTEST_MARK_SKIP)
        delete_skip(file->source, mark, remarks.beside, splices);
    else if (!g_ascii_isalpha(*plain_text(mark)) && *plain_text(mark) != '_' &&
             mark->kind == GTEST_MARK_SUITE)
        edit_refuse(edit, "%s cannot be the name of a suite", plain_text(mark));
    else if (mark->kind == GTEST_MARK_SUITE)
        enable_suite(file, mark, edit, splices);
    else if (mark->kind == GTEST_MARK_ALIAS)
        enable_alias(file, mark, edit, splices);
    else
        enable_name(file, mark, edit, splices);
    if (!edit->refusal)
        remarks_delete_orphans(&remarks, splices);
}

bool gtest_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error)
{
    g_autoptr(GtestFile) file = gtest_file_read(path, splices->text, error);
    if (!file)
        return false;
    for (guint i = 0; i < file->marks->len; i++) {
        const GtestMark *mark = file->marks->pdata[i];
        Edit *edit = edits_find(edits, mark->token->span.start);
        if (edit && edit->kind == EDIT_REMOVE)
            remove_mark(file, mark, edit, splices);
    }
    for (guint i = 0; i < edits->len; i++) {
        Edit *edit = edits->pdata[i];
        if (edit->kind == EDIT_DEMOTE)
            edit_refuse(edit, "googletest has no expected failures");
        else if (edit->kind != EDIT_REMOVE)
            edit_refuse(edit, "a googletest mark cannot be narrowed");
    }
    return true;
}
