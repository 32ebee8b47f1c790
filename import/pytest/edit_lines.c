#include "import/pytest/edit_lines.h"

#include "base/text.h"

#define BLANKS " \t\f"

/* These are for tools, or about the whole file. */
#define NOT_A_REMARK                                                                                         \
    "^\\s*#(!|.*coding[:=]|\\s*(fmt|ruff|isort|flake8|mypy|pylint|pyright|type|yapf):|.*(copyright|spdx-|"   \
    "licen[sc]e)|\\s*[-=#*]{4})"
#define ABOUT_A_MARK                                                                                         \
    "skip|xfail|\\bfail|flak[ey]|broken|crash|segfault|\\bhangs?\\b|fixme|todo|disabled?\\b|unsupported|"    \
    "not (yet )?(supported|implemented|work)|n't (work|support)"
#define ISSUE_NUMBER "\\d{3,}"
#define TELLING_WORD "\\b(?!(test|this|that|with|does|when|from|have|only)s?\\b)[a-z]\\w{3,}"

static bool matches(const char *regex, const char *text, Span span)
{
    g_autofree char *part = span_text(text, span);
    return g_regex_match_simple(regex, part, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static size_t text_start(const char *text)
{
    return (size_t)(text_skip_bom(text) - text);
}

/* `start` is the start of any line but the first. */
static Span line_before(const char *text, size_t start)
{
    size_t line_end = start - 1;
    if (start > 1 && text[start - 2] == '\r' && text[start - 1] == '\n')
        line_end--;
    return span_line(text, line_end);
}

static size_t skip_blanks(const char *text, size_t at)
{
    return at + strspn(text + at, BLANKS);
}

static bool is_blank(const char *text, Span line)
{
    return skip_blanks(text, line.start) >= line.end;
}

/* Whether only a comment may follow on this line. */
static bool ends_line(const char *text, size_t at)
{
    return strchr("#\r\n", text[skip_blanks(text, at)]) != NULL;
}

/* Whether the code has something that the regex finds in the comment. */
static bool have_in_common(const char *regex, const char *text, Span comment, Span code)
{
    g_autofree char *remark = g_ascii_strdown(text + comment.start, (gssize)(comment.end - comment.start));
    g_autofree char *source = g_ascii_strdown(text + code.start, (gssize)(code.end - code.start));
    g_autoptr(GRegex) compiled = g_regex_new(regex, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(compiled, remark, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 0);
        if (strstr(source, word))
            return true;
    }
    return false;
}

static bool is_about(const char *text, Span comment, Span code, CommentAbove rule)
{
    if (rule == ABOVE_GOES || matches(ABOUT_A_MARK, text, comment))
        return true;
    return have_in_common(ISSUE_NUMBER, text, comment, code) ||
           (rule == ABOVE_GOES_IF_RELATED && have_in_common(TELLING_WORD, text, comment, code));
}

Span lines_comment_above(const ParsedFile *file, Span code, CommentAbove rule)
{
    const char *text = file->text;
    size_t start = span_line(text, code.start).start;
    Span comment = {start, start};
    if (rule == ABOVE_STAYS || !span_starts_line(text, code.start))
        return comment;
    const Token *previous = file_token_before(file, code.start);
    size_t floor = previous->kind == TOKEN_END ? text_start(text) : previous->span.end;
    while (comment.start > floor) {
        Span line = line_before(text, comment.start);
        if (line.start < floor || text[skip_blanks(text, line.start)] != '#')
            break;
        /* One that is indented further belongs to the block above. */
        if (skip_blanks(text, line.start) - line.start > code.start - start)
            break;
        if (matches(NOT_A_REMARK, text, line))
            return (Span){start, start};
        comment.start = line.start;
    }
    if (comment.start < start && is_about(text, comment, code, rule))
        return comment;
    return (Span){start, start};
}

Span lines_remark_beside(const ParsedFile *file, Span item)
{
    const char *text = file->text;
    size_t start = item.end + (text[item.end] == ',');
    Span remark = {start, span_line(text, start).end};
    if (span_starts_line(text, item.start) && ends_line(text, start) && matches(ABOUT_A_MARK, text, remark))
        return remark;
    return (Span){start, start};
}

static Span whole_lines(const ParsedFile *file, Span code, CommentAbove rule)
{
    return (Span){lines_comment_above(file, code, rule).start, span_whole_line(file->text, code.end).end};
}

static size_t column_of(const char *text, size_t at)
{
    size_t start = span_line(text, at).start;
    return skip_blanks(text, start) - start;
}

/* Comments under a compound statement's last line are still in its body. */
static size_t skip_inner_comments(const char *text, size_t at, size_t column)
{
    while (text[skip_blanks(text, at)] == '#' && column_of(text, at) > column)
        at = span_whole_line(text, at).end;
    return at;
}

void lines_delete(MarkEditor *editor, Span code, CommentAbove rule)
{
    const ParsedFile *file = editor->file;
    const char *text = file->text;
    size_t column = column_of(text, code.start);
    Span cut = whole_lines(file, code, rule);
    cut.end = skip_inner_comments(text, cut.end, column);
    Span wide = cut;
    guint blanks_before = 0;
    guint blanks_after = 0;
    for (; wide.start > text_start(text) && is_blank(text, line_before(text, wide.start)); blanks_before++)
        wide.start = line_before(text, wide.start).start;
    for (; text[wide.end] && is_blank(text, span_line(text, wide.end)); blanks_after++)
        wide.end = span_whole_line(text, wide.end).end;
    bool starts_file = wide.start == text_start(text);
    bool starts_block = starts_file || column_of(text, line_before(text, wide.start).start) < column;
    bool ends_block = !text[wide.end] || column_of(text, wide.end) < column;
    if (ends_block || (!starts_block && blanks_before < blanks_after))
        cut.start = wide.start;
    else
        cut.end = wide.end;
    /* A file without a last line end stays so. */
    if (!starts_file && !text[cut.end] && !text_is_line_end(text + cut.end - 1))
        cut.start = line_before(text, cut.start).end;
    editor_delete(editor, cut);
}

void lines_delete_decorator(MarkEditor *editor, const PyNode *decorator)
{
    const ParsedFile *file = editor->file;
    Span code = {file_token_before(file, decorator->span.start)->span.start, decorator->span.end};
    bool is_first = py_item(file_parent(file, decorator), 0) == decorator;
    Span cut = whole_lines(file, code, is_first ? ABOVE_GOES_IF_ABOUT_MARK : ABOVE_GOES);
    editor_delete(editor, cut);
}

void lines_take_decorator(MarkEditor *editor, const PyNode *decorator)
{
    const ParsedFile *file = editor->file;
    Span code = {file_token_before(file, decorator->span.start)->span.start, decorator->span.end};
    size_t after = skip_blanks(file->text, code.end);
    if (file->text[after] == '#')
        editor_delete(editor, (Span){code.start, after});
    else
        editor_delete(editor, whole_lines(file, code, ABOVE_STAYS));
}

/* The item is the last on its line, or of all. */
static void delete_item_after_comma(MarkEditor *editor, Span item, const Token *comma_before, size_t end)
{
    const ParsedFile *file = editor->file;
    if (file_has_comment(file, (Span){comma_before->span.end, item.start}))
        editor_delete(editor, (Span){item.start, end});
    else
        editor_delete(editor, (Span){comma_before->span.start, item.end});
}

void lines_delete_item(MarkEditor *editor, Span item, CommentAbove rule)
{
    const ParsedFile *file = editor->file;
    const char *text = file->text;
    const Token *before = file_token_before(file, item.start);
    const Token *after = file_token_from(file, item.end);
    bool has_comma = file_token_is(file, after, ",");
    bool follows_comma = file_token_is(file, before, ",");
    size_t end = has_comma ? after->span.end : item.end;
    bool has_next = has_comma && after[1].kind < TOKEN_NEWLINE && !strchr(")]}", text[after[1].span.start]);
    bool is_in_brackets = has_comma || after->kind < TOKEN_NEWLINE;
    if (span_starts_line(text, item.start) && ends_line(text, end) && is_in_brackets) {
        editor_delete(editor, whole_lines(file, (Span){item.start, end}, rule));
        if (follows_comma && !has_comma)
            editor_delete(editor, before->span);
    } else if (has_next && (!ends_line(text, end) || !follows_comma)) {
        editor_delete(editor, (Span){item.start, after[1].span.start});
    } else if (follows_comma) {
        delete_item_after_comma(editor, item, before, end);
    } else {
        editor_delete(editor, (Span){item.start, end});
    }
}

void lines_replace_statement(MarkEditor *editor, const PyNode *statement, const char *with)
{
    const ParsedFile *file = editor->file;
    Span span = statement->span;
    editor_delete(editor, lines_comment_above(file, span, ABOVE_GOES));
    if (ends_line(file->text, span.end))
        span.end = span_line(file->text, span.end).end;
    editor_replace(editor, span, with);
}

/* Of Span: the indent of each later line of `code`, as far as it is the same as that of its first. */
static GArray *find_indents(const ParsedFile *file, Span code)
{
    GArray *indents = g_array_new(FALSE, FALSE, sizeof(Span));
    g_autofree char *indent = span_indent(file->text, code.start);
    size_t at = span_whole_line(file->text, code.start).end;
    for (; at < code.end; at = span_whole_line(file->text, at).end) {
        bool is_in_string = file_token_before(file, at)->span.end > at;
        if (is_in_string || is_blank(file->text, span_line(file->text, at)))
            continue;
        if (strncmp(file->text + at, indent, strlen(indent)) == 0)
            g_array_append_vals(indents, &(Span){at, at + strlen(indent)}, 1);
    }
    return indents;
}

void lines_outdent(MarkEditor *editor, Span block, const char *indent)
{
    const char *text = editor->file->text;
    g_autoptr(GArray) indents = find_indents(editor->file, block);
    editor_replace(editor, (Span){span_line(text, block.start).start, block.start}, indent);
    for (guint i = 0; i < indents->len; i++)
        editor_replace(editor, g_array_index(indents, Span, i), indent);
}

char *lines_moved_source(const ParsedFile *file, Span code, const char *indent)
{
    g_autoptr(GArray) indents = find_indents(file, code);
    GString *source = g_string_new(NULL);
    size_t done = code.start;
    for (guint i = 0; i < indents->len; i++) {
        Span old = g_array_index(indents, Span, i);
        g_string_append_len(source, file->text + done, (gssize)(old.start - done));
        g_string_append(source, indent);
        done = old.end;
    }
    g_string_append_len(source, file->text + done, (gssize)(code.end - done));
    return g_string_free(source, FALSE);
}

char *lines_deeper_indent(const ParsedFile *file, size_t at)
{
    g_autofree char *indent = span_indent(file->text, at);
    return g_strconcat(indent, *indent == '\t' ? "\t" : "    ", NULL);
}

bool lines_have_room(const ParsedFile *file, Span span, const char *with)
{
    size_t before = span.start - span_line(file->text, span.start).start;
    size_t after = span_line(file->text, span.end).end - span.end;
    return !strpbrk(with, "\r\n") && before + strlen(with) + after <= EDITOR_LINE_WIDTH;
}
