#include "registry/catalog.h"

#include "base/text.h"

#define SPLIT_NUMBER "is read as several values; write one number as 1200.5, or a list as '1, 2'"

typedef struct {
    const char *path;
    const char *at;
    unsigned line, next_line;
    char separator;
} Table;

static bool is_line_end(char c)
{
    return !c || c == '\r' || c == '\n';
}

static bool take(Table *table, char symbol)
{
    if (*table->at != symbol)
        return false;
    table->at++;
    return true;
}

/* Starts after the opening quote. A quote inside is written twice. */
static bool read_quoted(Table *table, GString *cell, GError **error)
{
    for (;;) {
        if (take(table, '"') && *table->at != '"')
            return true;
        if (!*table->at)
            return fail_at(error, table->path, table->line, "a quote is never closed");
        if (text_is_line_end(table->at))
            table->next_line++;
        g_string_append_c(cell, *table->at);
        table->at++;
    }
}

static bool read_cell(Table *table, GString *cell, GError **error)
{
    table->at += strspn(table->at, " ");
    if (take(table, '"') && !read_quoted(table, cell, error))
        return false;
    for (; !is_line_end(*table->at) && *table->at != table->separator; table->at++)
        g_string_append_c(cell, *table->at);
    return true;
}

static char *strip(const char *text)
{
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "\u00a0", " ", 0);
    return g_strdup(g_strstrip(plain->str));
}

/* Leaves out the empty cells at the end, so a blank row has none. */
static bool read_row(Table *table, GPtrArray *cells, GError **error)
{
    g_ptr_array_set_size(cells, 0);
    table->line = table->next_line++;
    if (*table->at == '#')
        table->at += strcspn(table->at, "\r\n");
    do {
        g_autoptr(GString) cell = g_string_new(NULL);
        if (!read_cell(table, cell, error))
            return false;
        g_ptr_array_add(cells, strip(cell->str));
    } while (take(table, table->separator));
    take(table, '\r');
    take(table, '\n');
    while (cells->len && !*(char *)cells->pdata[cells->len - 1])
        g_ptr_array_set_size(cells, (gint)cells->len - 1);
    return true;
}

static char separator_of(const char *text)
{
    text += strspn(text, " \r\n");
    while (*text == '#') {
        text += strcspn(text, "\r\n");
        text += strspn(text, " \r\n");
    }
    size_t header = strcspn(text, "\r\n");
    if (memchr(text, '\t', header))
        return '\t';
    return memchr(text, ';', header) ? ';' : ',';
}

static bool read_header(Table *table, GPtrArray *header, GError **error)
{
    while (!header->len && *table->at)
        if (!read_row(table, header, error))
            return false;
    if (header->len < 2)
        return fail_at(
            error, table->path, table->line,
            "the first row must be a header with two or more columns, such as 'name', 'op' and 'dtype'");
    for (guint i = 0; i < header->len; i++) {
        char *name = header->pdata[i];
        for (char *c = name; *c; c++)
            *c = *c == ' ' ? '_' : g_ascii_tolower(*c);
        guint first;
        g_ptr_array_find_with_equal_func(header, name, g_str_equal, &first);
        if (!facet_key_is_valid(name))
            return fail_at(error, table->path, table->line,
                           "column %u of the header, '%s', is not a facet's name", i + 1, name);
        if (first < i)
            return fail_at(error, table->path, table->line, "the header has '%s' twice", name);
        if (i && facet_key_is_built_in(name))
            return fail_at(error, table->path, table->line,
                           "'%s' is a built-in facet, so it can only be the first column", name);
        if (i && g_str_equal(name, "case") && !facet_key_is_built_in(header->pdata[0]))
            return fail_at(error, table->path, table->line,
                           "rows are joined on the first column, so put 'case' first");
    }
    return true;
}

static void add_row(FacetRules *rules, const GPtrArray *header, const GPtrArray *cells)
{
    for (guint i = 1; i < cells->len; i++) {
        g_auto(GStrv) values = g_strsplit(cells->pdata[i], ",", -1);
        for (char **value = values; *value; value++)
            if (*g_strstrip(*value))
                facet_rules_add_catalog_cell(rules, header->pdata[0], cells->pdata[0], header->pdata[i],
                                             *value);
    }
}

/* What a spreadsheet may have made of a value, so that no entry matches it any more. */
static const char *find_damage(const char *cell, char separator)
{
    static const struct {
        const char *regex, *damage;
        char separator; /* of the only tables in which this is suspect, or 0 */
    } damages[] = {
        {"^-?(?:0,\\d+|[\\d.,]+,0\\d*)$", SPLIT_NUMBER, 0},
        {"^-?[\\d.]+,\\d+$", SPLIT_NUMBER, ';'},
        {"^-?\\d{1,3}(?:[\\s\\x{202F}']\\d{3})+(?:[.,]\\d+)?$",
         "is read as text; write a number without blanks", 0},
        {"[\\x{FF10}-\\x{FF19}]", "is read as text; write a number in ASCII digits", 0},
        {"^#(?:N/A|[A-Z/0]+[!?])$", "is a spreadsheet's error, and is read as text", 0},
    };
    static GRegex *compiled[G_N_ELEMENTS(damages)];
    if (g_ascii_isalpha(*cell) || !cell[strspn(cell, G_CSET_DIGITS)])
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(damages); i++) {
        if (!compiled[i])
            compiled[i] = g_regex_new(damages[i].regex, 0, 0, NULL);
        bool applies = !damages[i].separator || damages[i].separator == separator;
        if (applies && g_regex_match(compiled[i], cell, 0, NULL))
            return damages[i].damage;
    }
    return NULL;
}

static void warn_of_damage(Registry *registry, const Table *table, const GPtrArray *cells)
{
    for (guint i = 1; i < cells->len; i++) {
        const char *cell = cells->pdata[i];
        const char *damage = find_damage(cell, table->separator);
        if (damage)
            registry_warn(registry, table->path, table->line, "'%s' %s", cell, damage);
    }
}

bool catalog_load(Registry *registry, const char *path, const char *text, GError **error)
{
    text = text_skip_bom(text);
    Table table = {.path = path, .at = text, .line = 1, .next_line = 1, .separator = separator_of(text)};
    g_autoptr(GPtrArray) header = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    if (!read_header(&table, header, error))
        return false;
    while (*table.at) {
        if (!read_row(&table, cells, error))
            return false;
        if (cells->len > header->len)
            return fail_at(error, path, table.line, "the row has %u columns, but the header has %u",
                           cells->len, header->len);
        if (cells->len && !*(char *)cells->pdata[0])
            return fail_at(error, path, table.line, "the row has no '%s' in its first column",
                           (char *)header->pdata[0]);
        if (cells->len == 1 && strpbrk(cells->pdata[0], "\t,;") && !strchr(cells->pdata[0], '['))
            return fail_at(error, path, table.line,
                           "the row does not separate its columns as the header does");
        warn_of_damage(registry, &table, cells);
        add_row(registry->rules, header, cells);
    }
    return true;
}
