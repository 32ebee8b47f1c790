#include "import/described/holder.h"

#include "base/comment_text.h"
#include "base/text.h"

Holder *holder_new(Listing listing)
{
    Holder *holder = g_new0(Holder, 1);
    holder->listing = listing;
    holder->added = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    return holder;
}

void holder_free(Holder *holder)
{
    listing_clear(&holder->listing);
    g_clear_pointer(&holder->reasons, g_ptr_array_unref);
    g_ptr_array_unref(holder->added);
    g_free(holder->emptied);
    g_free(holder);
}

guint holder_count_staying(const Holder *holder)
{
    guint count = 0;
    for (guint i = 0; i < holder->listing.items->len; i++)
        count += !holder_item(holder, i)->goes;
    return count;
}

void holder_cut_items(const Holder *holder, Splices *splices)
{
    if (holder->emptied && !holder_count_staying(holder)) {
        splices_replace(splices, holder->emptied_span, holder->emptied);
        /* A replacement that takes in the items leaves nothing to delete. */
        if (holder->emptied_span.end >= holder_item(holder, holder->listing.items->len - 1)->span.end)
            return;
    }
    listing_edit(&holder->listing, NULL, splices);
}

static void insert_lines(const Holder *holder, Splices *splices)
{
    g_autofree char *indent = span_indent(splices->text, holder->added_like.start);
    g_autoptr(GString) lines = g_string_new(NULL);
    if (holder->remark) {
        g_autofree char *words = text_on_one_line(holder->remark);
        g_string_append_printf(lines, "%s%s %s\n", indent, holder->listing.comment, words);
    }
    for (guint i = 0; i < holder->added->len; i++)
        g_string_append_printf(lines, "%s%s\n", indent, (char *)holder->added->pdata[i]);
    splices_insert_lines(splices, holder->added_like.end, lines->str);
}

static void add_items(const Holder *holder, bool loses_items, Splices *splices)
{
    const char *const *added = (const char *const *)holder->added->pdata;
    if (!holder->listing.has_commas) {
        listing_edit(&holder->listing, NULL, splices);
        insert_lines(holder, splices);
    } else if (holder->remark && !loses_items) {
        listing_append_group(&holder->listing, holder->remark, added, splices);
    } else {
        listing_edit(&holder->listing, added, splices);
    }
}

void holders_edit(const GPtrArray *holders, Splices *splices)
{
    for (guint i = holders->len; i-- > 0;) {
        Holder *holder = holders->pdata[i];
        guint staying = holder_count_staying(holder);
        bool loses_items = staying < holder->listing.items->len;
        holder->listing.keeps_last_comma = holder->is_tuple && staying + holder->added->len == 1;
        if (holder->added->len)
            add_items(holder, loses_items, splices);
        else if (loses_items && !staying && holder->parent)
            holder_item(holder->parent, holder->index_in_parent)->goes = true;
        else if (loses_items && holder->cut)
            holder->cut(holder, splices);
        else if (loses_items)
            holder_cut_items(holder, splices);
    }
}

static const char *own_reason(Holder *holder, guint index, const char *text)
{
    if (!holder->reasons)
        holder->reasons = listing_reasons(&holder->listing, text);
    return holder->reasons->pdata[index];
}

const char *holder_reason(Holder *holder, guint index, const char *text)
{
    const char *reason = own_reason(holder, index, text);
    if (reason || !holder->parent)
        return reason;
    return holder_reason(holder->parent, holder->index_in_parent, text);
}

void holder_add_comments(Holder *holder, guint index, const char *text, char **comments)
{
    const char *reason = own_reason(holder, index, text);
    comment_text_add(comments, reason);
    if (reason) {
        /* A comment beside the item is its reason, and hides the one above. */
        g_autofree char *above = listing_comment_above(&holder->listing, text, index);
        if (g_strcmp0(above, reason) != 0)
            comment_text_add(comments, above);
    }
    if (holder->parent)
        holder_add_comments(holder->parent, holder->index_in_parent, text, comments);
}

char *holder_joint(const Holder *holder, guint index, const char *text)
{
    if (holder->joint)
        return g_strdup(holder->joint);
    size_t start = holder_item(holder, index)->span.start;
    if (holder->listing.has_commas && !span_starts_line(text, start))
        return g_strdup(", ");
    g_autofree char *indent = span_indent(text, start);
    return g_strconcat(holder->listing.has_commas ? ",\n" : "\n", indent, NULL);
}
