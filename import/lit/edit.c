#include "import/lit/edit.h"

#include "import/common/paragraph.h"
#include "import/lit/directives.h"

/* NULL if the item stays as it is. */
static Edit *edit_of(const LitDirective *directive, guint index, const GPtrArray *edits)
{
    Edit *edit = edits_find(edits, lit_item(directive, index)->span.start);
    return edit && !edit->refusal ? edit : NULL;
}

static guint count_edits(const LitDirective *directive, const GPtrArray *edits, EditKind kind)
{
    guint count = 0;
    for (guint i = 0; i < directive->items->len; i++)
        count += edit_of(directive, i, edits) && edit_of(directive, i, edits)->kind == kind;
    return count;
}

static void refuse_all(const LitDirective *directive, const GPtrArray *edits, const char *why)
{
    for (guint i = 0; i < directive->items->len; i++)
        if (edit_of(directive, i, edits))
            edit_refuse(edit_of(directive, i, edits), "%s", why);
}

/* Code before the comment stays. */
static void delete_line(Span keyword, Splices *splices)
{
    const char *text = splices->text;
    g_autofree char *comment_start = lit_comment_start(text, keyword);
    if (comment_start) {
        splices_delete(splices, span_whole_line(text, keyword.start));
        return;
    }
    g_autofree char *before = span_text(text, (Span){span_line(text, keyword.start).start, keyword.start});
    g_auto(GStrv) parts = g_regex_split_simple("(?:[ \t]+(?://+|#+))?[ \t]*$", before, G_REGEX_RAW, 0);
    size_t kept = parts[0] ? strlen(parts[0]) : 0;
    splices_delete(splices,
                   (Span){keyword.start - strlen(before) + kept, span_line(text, keyword.start).end});
}

/* A comment may also be about the directive on the next line. */
static void delete_remarks(const LitDirective *directive, Splices *splices)
{
    const char *text = splices->text;
    g_auto(Remarks) remarks = lit_directive_remarks(text, directive);
    Span first = remarks.above->len ? g_array_index(remarks.above, Span, 0) : lit_keyword(directive, 0);
    size_t below = span_whole_line(text, lit_keyword(directive, directive->keywords->len - 1).start).end;
    g_autofree char *next_line = span_text(text, span_line(text, below));
    g_autofree char *comment_start = lit_comment_start(text, lit_keyword(directive, 0));
    Span lines = {span_line(text, first.start).start, below};
    if (comment_start && directive->keywords->len == 1 && lines_are_paragraph(text, lines))
        splices_delete(splices, (Span){lines.start, span_whole_line(text, below).end});
    else if (!strstr(next_line, "XFAIL:") && !strstr(next_line, "UNSUPPORTED:"))
        remarks_delete_orphans(&remarks, splices);
}

static void delete_directive(const LitDirective *directive, Splices *splices)
{
    for (guint i = 0; i < directive->keywords->len; i++)
        delete_line(lit_keyword(directive, i), splices);
    delete_remarks(directive, splices);
}

/* Each goes with the separator before it, or with the one after it if no earlier item stays. */
static void delete_items(const LitDirective *directive, const GPtrArray *edits, bool keeps_demoted,
                         Splices *splices)
{
    bool has_kept = false;
    for (guint i = 0; i < directive->items->len; i++) {
        const Edit *edit = edit_of(directive, i, edits);
        Span span = lit_item(directive, i)->span;
        if (!edit || (keeps_demoted && edit->kind == EDIT_DEMOTE))
            has_kept = true;
        else if (has_kept)
            splices_delete(splices, (Span){lit_item(directive, i - 1)->span.end, span.end});
        else
            splices_delete(splices, (Span){span.start, lit_item(directive, i + 1)->span.start});
    }
}

static void add_xfail_line(const LitDirective *directive, const GPtrArray *edits, const char *comment_start,
                           Splices *splices)
{
    g_autoptr(GString) line = g_string_new(comment_start);
    const char *separator = "XFAIL: ";
    for (guint i = 0; i < directive->items->len; i++) {
        if (edit_of(directive, i, edits) && edit_of(directive, i, edits)->kind == EDIT_DEMOTE) {
            g_string_append_printf(line, "%s%s", separator, lit_item(directive, i)->text);
            separator = ", ";
        }
    }
    splices_insert_lines(splices, lit_keyword(directive, 0).start, g_string_append_c(line, '\n')->str);
}

static void demote_directive(const LitDirective *directive, Splices *splices)
{
    for (guint i = 0; i < directive->keywords->len; i++)
        splices_replace(splices, lit_keyword(directive, i), "XFAIL:");
    if (directive->items->len == 1 && g_str_equal(lit_item(directive, 0)->text, "true"))
        splices_replace(splices, lit_item(directive, 0)->span, "*");
}

static void edit_directive(const LitDirective *directive, const GPtrArray *edits, Splices *splices)
{
    guint count = directive->items->len;
    guint removed = count_edits(directive, edits, EDIT_REMOVE);
    guint demoted = count_edits(directive, edits, EDIT_DEMOTE);
    g_autofree char *comment_start = lit_comment_start(splices->text, lit_keyword(directive, 0));
    if (!removed && !demoted)
        return;
    if (removed == count) {
        delete_directive(directive, splices);
    } else if (directive->keywords->len > 1 && demoted < count) {
        refuse_all(directive, edits, "it is one of several items on lines that are joined by backslashes");
    } else if (removed + demoted == count) {
        delete_items(directive, edits, true, splices);
        demote_directive(directive, splices);
    } else if (demoted && !comment_start) {
        refuse_all(directive, edits, "it needs a line of its own, and its line is not a plain comment");
    } else {
        delete_items(directive, edits, false, splices);
        if (demoted)
            add_xfail_line(directive, edits, comment_start, splices);
    }
}

bool lit_edit(const char *path G_GNUC_UNUSED, const GPtrArray *edits, Splices *splices,
              GError **error G_GNUC_UNUSED)
{
    for (guint i = 0; i < edits->len; i++)
        if (((Edit *)edits->pdata[i])->kind == EDIT_NARROW)
            edit_refuse(edits->pdata[i], "a mark of lit cannot be narrowed");
    g_autoptr(GPtrArray) directives = lit_directives_find(splices->text);
    for (guint i = 0; i < directives->len; i++)
        edit_directive(directives->pdata[i], edits, splices);
    return true;
}
