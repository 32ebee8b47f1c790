#include "import/described/python_holders.h"

#include "import/syntax/python_strings.h"

/* Writes the holder's `emptied` in place of its brackets. Comments that stay get parentheses around them. */
static void cut_or_replace(const Holder *holder, Splices *splices)
{
    if (holder_count_staying(holder)) {
        listing_edit(&holder->listing, NULL, splices);
        return;
    }
    Span whole = holder->emptied_span;
    g_auto(Splices) trial = splices_new(splices->text);
    listing_edit(&holder->listing, NULL, &trial);
    g_autofree char *after = splices_apply(&trial);
    size_t length_left = whole.end - whole.start - (strlen(splices->text) - strlen(after));
    if (!memchr(after + whole.start, '#', length_left)) {
        splices_replace(splices, whole, holder->emptied);
        return;
    }
    g_autofree char *end = g_strconcat(holder->emptied, ")", NULL);
    splices_replace(splices, (Span){whole.start, whole.start + 1}, "(");
    listing_edit(&holder->listing, NULL, splices);
    splices_replace(splices, (Span){whole.end - 1, whole.end}, end);
}

static bool has_own_brackets(const PyHolders *holders, const PyNode *display)
{
    if (display->kind != PY_TUPLE)
        return true;
    bool starts_before_items = !display->items->len || display->span.start < py_item(display, 0)->span.start;
    return starts_before_items && holders->scan->text[display->span.start] == '(';
}

Holder *python_holder_of_display(const PyHolders *holders, const PyNode *display)
{
    Holder *holder = g_hash_table_lookup(holders->by_node, display);
    if (holder || !has_own_brackets(holders, display))
        return holder;
    holder = list_scan_add_holder(holders->scan, py_listing(display));
    holder->is_tuple = display->kind == PY_TUPLE;
    /* Empty braces are a dict. */
    const char *emptied = display->kind == PY_SET ? "set()" : NULL;
    if (holders->scan->description->emptied && display->kind != PY_DICT)
        emptied = holders->scan->description->emptied;
    if (emptied) {
        holder->emptied = g_strdup(emptied);
        holder->emptied_span = display->span;
        holder->cut = cut_or_replace;
    }
    g_hash_table_insert(holders->by_node, (PyNode *)display, holder);
    return holder;
}

static Holder *holder_of_lines(const PyHolders *holders, PyHome home)
{
    const PyNode *container = home.container;
    Holder *holder = g_hash_table_lookup(holders->by_node, container);
    if (holder)
        return holder;
    const char *text = holders->scan->text;
    holder = list_scan_add_holder(holders->scan, listing_of_lines("#"));
    for (guint i = 0; i < container->items->len; i++) {
        Span span = py_item(container, i)->span;
        while (home.is_decorator && text[span.start] != '@')
            span.start--;
        listing_add(&holder->listing, span, false);
    }
    if (!home.is_decorator && container != holders->tree->root) {
        size_t first = holder_item(holder, 0)->span.start;
        g_autofree char *indent = span_indent(text, first);
        holder->emptied = g_strconcat(indent, "pass\n", NULL);
        holder->emptied_span = (Span){span_line(text, first).start, span_line(text, first).start};
    }
    g_hash_table_insert(holders->by_node, (PyNode *)container, holder);
    return holder;
}

/* A statement that shares its line becomes `pass`. */
static HeldItem item_in_shared_line(const PyHolders *holders, const PyNode *statement)
{
    Holder *holder = list_scan_add_holder(holders->scan, listing_of_lines("#"));
    listing_add(&holder->listing, statement->span, false);
    holder->emptied = g_strdup("pass");
    holder->emptied_span = statement->span;
    holder->joint = "; ";
    return (HeldItem){.holder = holder};
}

static HeldItem item_at_home(const PyHolders *holders, PyHome home)
{
    if (!home.container)
        return (HeldItem){0};
    if (home.container->kind != PY_BLOCK && !home.is_decorator)
        return (HeldItem){.holder = python_holder_of_display(holders, home.container), .index = home.index};
    const char *text = holders->scan->text;
    const PyNode *node = py_item(home.container, home.index);
    bool is_followed = text[node->span.end + strspn(text + node->span.end, " \t")] == ';';
    if (!home.is_decorator && (is_followed || !span_starts_line(text, node->span.start)))
        return item_in_shared_line(holders, node);
    return (HeldItem){.holder = holder_of_lines(holders, home), .index = home.index};
}

static bool has_lines_to_itself(const char *text, Span span)
{
    char next = text[span.end + strspn(text + span.end, " \t")];
    return span_starts_line(text, span.start) && strchr("#\r\n", next);
}

static void cut_links(const Holder *holder, Splices *splices)
{
    g_auto(Listing) lines = listing_of_lines("#");
    for (guint i = 0; i < holder->listing.items->len; i++) {
        const ListingItem *link = holder_item(holder, i);
        bool has_own_lines = has_lines_to_itself(splices->text, link->span);
        listing_add(&lines, link->span, link->goes && has_own_lines);
        if (link->goes && !has_own_lines)
            splices_delete(splices, link->span);
    }
    listing_edit(&lines, NULL, splices);
}

/* Comments before a link's dot are not part of it, but a backslash that joins the lines is. */
static size_t find_start_of_link(const char *text, size_t end_of_object)
{
    size_t at = end_of_object + strspn(text + end_of_object, " \t\r\n");
    while (text[at] == '#') {
        at = span_line(text, at).end;
        at += strspn(text + at, " \t\r\n");
    }
    return text[at] == '.' ? at : end_of_object;
}

static void add_links(Holder *holder, const PyNode *call, const char *text)
{
    const PyNode *earlier = py_chained_call(call);
    if (earlier)
        add_links(holder, earlier, text);
    const PyNode *callee = py_item(call, 0);
    size_t start = callee->span.start;
    if (callee->kind == PY_ATTRIBUTE)
        start = find_start_of_link(text, py_item(callee, 0)->span.end);
    listing_add(&holder->listing, (Span){start, call->mark + 1}, false);
}

/* Each link of a.exclude(x).exclude(y) hands its object on, so it can go alone. */
static HeldItem item_in_chain(const PyHolders *holders, const PyUse *call)
{
    Holder *holder = g_hash_table_lookup(holders->by_node, call->chain);
    if (!holder) {
        bool is_statement = call->home.container && call->home.container->kind == PY_BLOCK;
        HeldItem whole = is_statement ? item_at_home(holders, call->home) : (HeldItem){0};
        holder = list_scan_add_holder(holders->scan, listing_of_lines("#"));
        holder->cut = cut_links;
        holder->joint = "";
        holder->parent = whole.holder;
        holder->index_in_parent = whole.index;
        add_links(holder, call->chain, holders->scan->text);
        g_hash_table_insert(holders->by_node, (PyNode *)call->chain, holder);
    }
    guint index = 0;
    for (const PyNode *link = py_chained_call(call->node); link; link = py_chained_call(link))
        index++;
    return (HeldItem){.holder = holder, .index = index};
}

HeldItem python_item_of_call(const PyHolders *holders, const PyUse *call)
{
    if (!py_chained_call(call->chain))
        return item_at_home(holders, call->home);
    return py_item(call->node, 0)->kind == PY_ATTRIBUTE ? item_in_chain(holders, call) : (HeldItem){0};
}

char *python_quote_like(const char *text, const ListedString *like, const char *value)
{
    const char *start = text + like->literal.start;
    bool has_model = like->literal.end > like->literal.start;
    char quote = has_model ? python_quote_of(start) : '"';
    bool wants_raw =
        strchr(value, '\\') || (has_model && g_ascii_tolower(start[strspn(start, "( \t\r\n")]) == 'r');
    bool can_be_raw = !strchr(value, quote) && !g_regex_match_simple("\\p{C}|\\\\\\z", value, 0, 0);
    if (wants_raw && can_be_raw)
        return g_strdup_printf("r%c%s%c", quote, value, quote);
    return python_quote(value, quote);
}
