#include "import/described/list_scan.h"

enum { TEXT_CHUNK_BYTES = 16 * 1024 };

static void site_free(void *data)
{
    Site *site = data;
    facets_free(site->sources);
    condition_free(site->when);
    g_free(site->comments);
    g_free(site);
}

static void unread_clear(void *unread)
{
    g_free(((Unread *)unread)->message);
}

ListScan *list_scan_new(const char *path, const char *text, const Description *description)
{
    ListScan *scan = g_new(ListScan, 1);
    *scan = (ListScan){
        .path = path,
        .text = text,
        .description = description,
        .parts = g_ptr_array_new(),
        .strings = g_array_new(FALSE, FALSE, sizeof(ListedString)),
        .sites = g_ptr_array_new_with_free_func(site_free),
        .holders = g_ptr_array_new_with_free_func((GDestroyNotify)holder_free),
        .unread = g_array_new(FALSE, FALSE, sizeof(Unread)),
        .claimed = g_array_new(FALSE, FALSE, sizeof(size_t)),
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .texts = g_string_chunk_new(TEXT_CHUNK_BYTES),
        .takes_comments = true,
    };
    g_array_set_clear_func(scan->unread, unread_clear);
    g_ptr_array_extend(scan->parts, description->parts, NULL, NULL);
    return scan;
}

void list_scan_free(ListScan *scan)
{
    g_ptr_array_unref(scan->parts);
    g_array_unref(scan->strings);
    g_ptr_array_unref(scan->sites);
    g_ptr_array_unref(scan->holders);
    g_array_unref(scan->unread);
    g_array_unref(scan->claimed);
    g_ptr_array_unref(scan->warnings);
    g_string_chunk_free(scan->texts);
    if (scan->tree)
        scan->free_tree(scan->tree);
    g_free(scan);
}

Site *list_scan_add_site(ListScan *scan, const ListPart *part)
{
    Site *site = g_new0(Site, 1);
    site->part = part;
    site->sources = facets_new();
    g_ptr_array_add(scan->sites, site);
    return site;
}

Site *list_scan_copy_site(ListScan *scan, const Site *site)
{
    Site *copy = list_scan_add_site(scan, site->part);
    facets_fill(copy->sources, site->sources);
    copy->when = condition_copy(site->when);
    copy->comments = g_strdup(site->comments);
    copy->is_never_met = site->is_never_met;
    copy->is_partly_read = site->is_partly_read;
    return copy;
}

Holder *list_scan_add_holder(ListScan *scan, Listing listing)
{
    Holder *holder = holder_new(listing);
    g_ptr_array_add(scan->holders, holder);
    return holder;
}

void site_take_model(Site *site, const ListedString *string)
{
    if (!string->holder || string->holder != site->holder || site->record_key)
        return;
    site->model = (SiteModel){
        .item = holder_item(string->holder, string->index)->span,
        .literal = string->literal,
        .value_literal = string->value_literal,
    };
}

void list_scan_add_string(ListScan *scan, Site *site, ListedString string)
{
    string.site = site;
    g_array_append_val(scan->strings, string);
    site_take_model(site, &string);
}

Unread *list_scan_pass_over(ListScan *scan, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Unread unread = {.line = line, .message = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(scan->unread, unread);
    return &g_array_index(scan->unread, Unread, scan->unread->len - 1);
}

bool list_scan_fail(const ListScan *scan, const ListPart *part, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const Description *description = scan->description;
    unsigned line = description->preset ? description->line : part->line;
    return fail_at(error, description->file, line, "%s", cause);
}

void site_doubt(Site *site, const char *what)
{
    site->when = condition_and(site->when, condition_unknown(what));
    site->is_partly_read = true;
}

void list_scan_doubt_strings(ListScan *scan, StringRange strings, const char *what)
{
    const Site *last = NULL;
    Site *doubted = NULL;
    for (guint i = strings.first; i < strings.end; i++) {
        ListedString *string = list_scan_string(scan, i);
        if (string->site->is_partly_read)
            continue;
        if (string->site != last) {
            last = string->site;
            doubted = list_scan_copy_site(scan, last);
            site_doubt(doubted, what);
        }
        string->site = doubted;
    }
}

void list_scan_doubt_span(ListScan *scan, Span span, const char *what)
{
    for (guint i = 0; i < scan->strings->len; i++) {
        Span literal = list_scan_string(scan, i)->literal;
        if (literal.start >= span.start && literal.end <= span.end)
            list_scan_doubt_strings(scan, (StringRange){i, i + 1}, what);
    }
}
