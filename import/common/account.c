#include "import/common/account.h"

#include "base/ascii.h"
#include "base/text.h"

Account *import_open_account(const Registry *registry)
{
    return &g_array_index(registry->accounts, Account, registry->accounts->len - 1);
}

/* The text is parsed again, so that whatever `import` prints is sure to load. */
bool import_set_when(Entry *entry, Condition *when, GError **error)
{
    if (!when)
        return true;
    g_autofree char *text = condition_print(when);
    condition_free(when);
    return entry_set_when(entry, text, error);
}

/* Source may be in any encoding. */
static void make_valid(char **text)
{
    if (!*text || ascii_is_all(*text) || g_utf8_validate(*text, -1, NULL))
        return;
    g_autofree char *bytes = *text;
    *text = g_utf8_make_valid(bytes, -1);
}

static void adopt(const Include *include, Entry *entry)
{
    entry->source.format = include->format;
    make_valid(&entry->notes.reason);
    make_valid(&entry->notes.comments);
    if (include->config && !selector_clause(entry->match, "config"))
        selector_add(entry->match, "config", PATTERN_EXACT, include->config, NULL);
}

bool import_add_entry(const Include *include, Registry *registry, Entry *entry, GError **error)
{
    const size_t most_quoted = 100;
    adopt(include, entry);
    if (include->expect >= 0 && entry->expect != EXPECT_RELAX)
        entry->expect = (Expect)include->expect;
    const char *opaque = entry->when ? condition_find_unknown(entry->when) : NULL;
    if (opaque) {
        g_autofree char *quoted = text_summary(opaque, most_quoted);
        registry_add_warning(registry, WARNING_UNKNOWN_CONDITION, entry->source.file, entry->source.line,
                             g_strconcat("kept with an unknown condition: ", quoted, NULL));
        import_open_account(registry)->unknown++;
    } else {
        import_open_account(registry)->exact++;
    }
    return registry_add(registry, entry, error);
}

void import_add_exemption(const Include *include, Registry *registry, Entry *exemption)
{
    adopt(include, exemption);
    import_open_account(registry)->exemptions++;
    registry_add_exemption(registry, exemption);
}

static void count_not_understood(Registry *registry, Account *account, const char *file, unsigned line,
                                 const char *what)
{
    account->not_understood++;
    registry_add_warning(registry, WARNING_NOT_UNDERSTOOD, file, line,
                         g_strconcat("not understood: ", what, NULL));
}

void import_pass_over(Registry *registry, const char *file, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    make_valid(&what);
    count_not_understood(registry, import_open_account(registry), file, line, what);
}

void import_pass_over_in(Registry *registry, Account *account, unsigned line, const char *what)
{
    g_autofree char *valid = g_utf8_make_valid(what, -1);
    count_not_understood(registry, account, account->file, line, valid);
}

void import_pass_over_file(Registry *registry, const char *file, const GError *fault)
{
    const char *rest = fault->message;
    if (g_str_has_prefix(rest, file))
        rest += strlen(file);
    char *cause;
    guint line = (guint)g_ascii_strtoull(rest + (*rest == ':'), &cause, 10);
    import_pass_over(registry, file, MAX(line, 1), "the file's marks cannot be read: %s",
                     cause + strspn(cause, ": "));
}
