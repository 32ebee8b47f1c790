#include "import/described/new_strings.h"

#include "base/text.h"
#include "import/syntax/jsonc.h"

#define INDENT_STEP "    "

static bool is_empty(Span span)
{
    return span.start == span.end;
}

static bool can_take_strings(const Site *site)
{
    if (site->when || site->is_never_met || site->part->status >= STATUS_NONE)
        return false;
    if (!site->holder)
        return !is_empty(site->vacancy);
    /* It would get the reason of the strings that are there. */
    const FieldSource *reason = list_part_source(site->part, "reason");
    if (reason && !site->record_key && facets_get(site->sources, reason->source))
        return false;
    return site->holder->listing.has_commas || !is_empty(site->model.item) || site->is_whole_file;
}

GPtrArray *new_strings_find_sites(const ListScan *scan)
{
    GPtrArray *sites = g_ptr_array_new();
    g_autoptr(GHashTable) kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = scan->sites->len; i-- > 0;) {
        const Site *site = scan->sites->pdata[i];
        if (!can_take_strings(site))
            continue;
        g_autofree char *sources = facets_describe(site->sources);
        if (g_hash_table_add(kinds, g_strdup_printf("%p %s", (void *)site->part, sources)))
            g_ptr_array_add(sites, (Site *)site);
    }
    return sites;
}

StringMeaning new_string_meaning(const ListScan *scan, const Site *site, const char *text)
{
    return string_meaning_with(scan, &(ListedString){.site = site}, text);
}

char *item_with(const char *text, Span item, Span inner, const char *replacement)
{
    return g_strdup_printf("%.*s%s%.*s", (int)(inner.start - item.start), text + item.start, replacement,
                           (int)(item.end - inner.end), text + inner.end);
}

static char *quote_like(const ListScan *scan, const Site *site, Span literal, const char *value)
{
    return site->quote(scan->text, &(ListedString){.literal = literal, .holder = site->holder}, value);
}

static char *copy_model(const ListScan *scan, const Site *site, const char *text, const char *reason)
{
    const SiteModel *model = &site->model;
    g_autofree char *literal = quote_like(scan, site, model->literal, text);
    if (is_empty(model->literal))
        return g_steal_pointer(&literal);
    if (is_empty(model->value_literal))
        return item_with(scan->text, model->item, model->literal, literal);
    g_autofree char *value = quote_like(scan, site, model->value_literal, reason);
    g_autofree char *start =
        item_with(scan->text, (Span){model->item.start, model->literal.end}, model->literal, literal);
    g_autofree char *rest =
        item_with(scan->text, (Span){model->literal.end, model->item.end}, model->value_literal, value);
    return g_strconcat(start, rest, NULL);
}

/* A mapping for the texts from `first` to before `end`, as JSON, which YAML reads too. */
static char *flow_record(const Site *site, const GPtrArray *texts, guint first, guint end, const char *reason)
{
    const FieldSource *source = list_part_source(site->part, "reason");
    g_autofree char *key = jsonc_quote(site->record_key);
    GString *record = g_string_new(NULL);
    g_string_printf(record, "{%s: %s", key, site->has_list_in_record ? "[" : "");
    for (guint i = first; i < end; i++) {
        g_autofree char *literal = jsonc_quote(texts->pdata[i]);
        g_string_append_printf(record, "%s%s", i > first ? ", " : "", literal);
    }
    g_string_append(record, site->has_list_in_record ? "]" : "");
    if (source) {
        g_autofree char *reason_key = jsonc_quote(source->source);
        g_autofree char *literal = jsonc_quote(reason);
        g_string_append_printf(record, ", %s: %s", reason_key, literal);
    }
    return g_string_free(g_string_append_c(record, '}'), FALSE);
}

static char *block_record(const Site *site, const GPtrArray *texts, guint first, guint end,
                          const char *reason, const char *indent)
{
    const FieldSource *source = list_part_source(site->part, "reason");
    g_autofree char *reason_literal = jsonc_quote(reason);
    GString *record = g_string_new("- ");
    if (site->has_list_in_record)
        g_string_append_printf(record, "%s: %s\n%s  ", source->source, reason_literal, indent);
    g_string_append_printf(record, "%s:", site->record_key);
    for (guint i = first; i < end; i++) {
        g_autofree char *literal = jsonc_quote(texts->pdata[i]);
        if (site->has_list_in_record)
            g_string_append_printf(record, "\n%s  -", indent);
        g_string_append_printf(record, " %s", literal);
    }
    if (source && !site->has_list_in_record)
        g_string_append_printf(record, "\n%s  %s: %s", indent, source->source, reason_literal);
    return g_string_free(record, FALSE);
}

static void add_records(const ListScan *scan, const Site *site, const GPtrArray *texts,
                        const GPtrArray *reasons)
{
    g_autofree char *indent = span_indent(scan->text, site->model.item.start);
    guint count = site->has_list_in_record ? texts->len : 1;
    for (guint first = 0; first < texts->len; first += count) {
        const char *reason = reasons->pdata[first];
        if (site->holder->listing.has_commas)
            g_ptr_array_add(site->holder->added, flow_record(site, texts, first, first + count, reason));
        else
            g_ptr_array_add(site->holder->added,
                            block_record(site, texts, first, first + count, reason, indent));
    }
}

static void fill_vacancy(const ListScan *scan, const Site *site, const GPtrArray *texts, const char *remark,
                         Splices *splices)
{
    bool is_set = g_str_has_prefix(scan->text + site->vacancy.start, "set");
    g_autofree char *indent = span_indent(scan->text, site->vacancy.start);
    g_autoptr(GString) display = g_string_new(is_set ? "{\n" : "(\n");
    if (remark) {
        g_autofree char *words = text_on_one_line(remark);
        g_string_append_printf(display, "%s" INDENT_STEP "# %s\n", indent, words);
    }
    for (guint i = 0; i < texts->len; i++) {
        g_autofree char *literal = quote_like(scan, site, (Span){0}, texts->pdata[i]);
        g_string_append_printf(display, "%s" INDENT_STEP "%s,\n", indent, literal);
    }
    g_string_append_printf(display, "%s%c", indent, is_set ? '}' : ')');
    splices_replace(splices, site->vacancy, display->str);
}

static bool has_field_for_reason(const Site *site)
{
    if (site->record_key)
        return list_part_source(site->part, "reason");
    if (site->part->write)
        return strstr(site->part->write, "{reason}");
    return list_part_has_group(site->part, "reason") || !is_empty(site->model.value_literal);
}

void new_strings_write(const ListScan *scan, const Site *site, const GPtrArray *texts,
                       const GPtrArray *reasons, const char *remark, Splices *splices)
{
    if (!scan->takes_comments || has_field_for_reason(site))
        remark = NULL;
    /* In C++ a backslash at its end would make the next line a comment too. */
    if (remark && g_regex_match_simple("\\\\\\s*$", remark, 0, 0)) {
        g_autofree char *closed = g_strconcat(remark, ".", NULL);
        remark = g_string_chunk_insert(scan->texts, closed);
    }
    if (!site->holder) {
        fill_vacancy(scan, site, texts, remark, splices);
        return;
    }
    site->holder->remark = remark;
    site->holder->added_like = site->model.item;
    if (site->is_whole_file)
        site->holder->added_like = (Span){strlen(scan->text), strlen(scan->text)};
    if (site->record_key)
        add_records(scan, site, texts, reasons);
    for (guint i = 0; i < texts->len && !site->record_key; i++)
        g_ptr_array_add(site->holder->added, copy_model(scan, site, texts->pdata[i], reasons->pdata[i]));
}
