#include "import/opinfo/test_names.h"

/* `linalg`, `masked` and the like are not here, as a function's name can end in them too. */
#define NAMESPACES "__refs|__refs_linalg|__refs_special|__conversions|__foreach|_nn_functional"
/* Parameters before the op, where their last word is unlike those of a function: `SparseCSR`, `True` or `2`.
 */
#define LEADING_PARAMETERS "((\\w+_)?([A-Z][a-z][^_]*|\\d+)_)?"

bool test_names_show_device(const char *device)
{
    static const char *const devices[] = {"cpu", "cuda", "mps", "xpu", "meta", "xla", "hpu", "lazy", NULL};
    return g_strv_contains(devices, device);
}

bool test_names_end_in_namespace(const char *words)
{
    return g_regex_match_simple("(" NAMESPACES ")$", words, G_REGEX_RAW, 0);
}

static void append_escaped(GString *regex, const char *text)
{
    g_autofree char *escaped = g_regex_escape_string(text, -1);
    g_string_append(regex, escaped);
}

/* What follows an op is a parameter, unless it makes another op or variant of the file. */
static void exclude_longer_ops(GString *regex, const OpScan *scan, const char *op)
{
    g_autofree char *start = g_strconcat(op, "_", NULL);
    g_autoptr(GString) endings = g_string_new(NULL);
    for (GTreeNode *node = g_tree_lower_bound(scan->ops, start); node; node = g_tree_node_next(node)) {
        const char *longer = g_tree_node_key(node);
        if (!g_str_has_prefix(longer, start))
            break;
        const char *ending = longer + strlen(start);
        g_autofree char *word = g_strndup(ending, strcspn(ending, "_"));
        if (test_names_show_device(word))
            continue;
        if (endings->len)
            g_string_append_c(endings, '|');
        append_escaped(endings, ending);
        g_string_append_c(endings, '_');
    }
    if (endings->len)
        g_string_append_printf(regex, "(?!%s)", endings->str);
}

char *test_names_regex(const OpScan *scan, const char *function, const char *op)
{
    GString *regex = g_string_new(NULL);
    if (function) {
        g_string_append_c(regex, '^');
        append_escaped(regex, function);
        g_string_append(regex, op ? "_" LEADING_PARAMETERS : "_");
    } else {
        g_string_append(regex, op ? "(?<!" NAMESPACES ")_" : "^test");
    }
    if (op) {
        append_escaped(regex, op);
        g_string_append_c(regex, '_');
        exclude_longer_ops(regex, scan, op);
    }
    return g_string_free(regex, FALSE);
}

char *test_names_loose_regex(const char *function, const GPtrArray *ops)
{
    GString *regex = g_string_new("^");
    append_escaped(regex, function);
    g_string_append(regex, "_(.*_)?(");
    for (guint i = 0; i < ops->len; i++) {
        if (i > 0)
            g_string_append_c(regex, '|');
        append_escaped(regex, ops->pdata[i]);
    }
    g_string_append(regex, ")_");
    return g_string_free(regex, FALSE);
}

/* Not any capitals, which would take TestSparseCSRCPU for a TestSparse. */
char *test_names_class_regex(const char *class_name)
{
    g_autofree char *escaped = g_regex_escape_string(class_name, -1);
    return g_strdup_printf("\\b%s([A-Z]{3,4}|PRIVATEUSE1)$", escaped);
}

char *test_names_class_of(const char *suite, const char *device)
{
    const char *dot = strrchr(suite, '.');
    const char *name = dot ? dot + 1 : suite;
    g_autofree char *ending = g_ascii_strup(device, -1);
    if (!g_str_has_suffix(name, ending))
        return NULL;
    return g_strndup(name, strlen(name) - strlen(ending));
}
