#include "model/match/test_forms.h"

enum { MOST_NESTED_CLASSES = 3, MOST_PARAMETER_PARTS = 64 };

typedef struct {
    const char *id;
    const char *name;
    char **parts; /* of the suite, between its dots */
    guint part_count;
    GPtrArray *forms;
} SplitTest;

static void append_parts(GString *text, const SplitTest *test, guint from, guint end, const char *joint)
{
    for (guint i = from; i < end; i++) {
        if (i > from)
            g_string_append(text, joint);
        g_string_append(text, test->parts[i]);
    }
}

/* Whether the module may be the first `count` parts of the suite, and the rest classes. */
static bool may_be_module(const SplitTest *test, guint count)
{
    if (count == test->part_count)
        return !g_ascii_isupper(*test->parts[count - 1]) || count == 1 ||
               !strstr(test->parts[count - 2], "test");
    bool is_test_file = strstr(test->parts[count - 1], "test") && !strstr(test->parts[count], "test");
    return test->part_count - count <= MOST_NESTED_CLASSES &&
           (is_test_file || !g_ascii_islower(*test->parts[count]));
}

static void add_node_ids(const SplitTest *test)
{
    for (guint count = test->part_count; count > 0; count--) {
        if (!may_be_module(test, count))
            continue;
        GString *node_id = g_string_new(NULL);
        append_parts(node_id, test, 0, count, "/");
        g_string_append(node_id, count < test->part_count ? ".py::" : ".py");
        append_parts(node_id, test, count, test->part_count, "::");
        g_string_append(node_id, "::");
        g_string_append(node_id, test->name);
        g_ptr_array_add(test->forms, g_string_free(node_id, FALSE));
    }
}

static void add_method(const SplitTest *test)
{
    if (test->part_count)
        g_ptr_array_add(test->forms, g_strconcat(test->parts[test->part_count - 1], ".", test->name, NULL));
}

/* A module's name may start at any of the folders above it. */
static void add_modules(const SplitTest *test)
{
    for (guint count = test->part_count; count > 0; count--) {
        for (guint first = 0; first < count && may_be_module(test, count); first++) {
            GString *form = g_string_new(NULL);
            append_parts(form, test, first, count, ".");
            g_string_append_printf(form, "::%s", test->name);
            g_ptr_array_add(test->forms, g_string_free(form, FALSE));
        }
    }
}

static void add_dotted(const SplitTest *test)
{
    if (!test->part_count)
        return;
    int suite_length = (int)(test->name - test->id - strlen("::"));
    g_ptr_array_add(test->forms, g_strdup_printf("%.*s.%s", suite_length, test->id, test->name));
}

/* pytest joins parameters with dashes, and a parameter may hold some too. */
static void add_parameters(const SplitTest *test)
{
    const char *open = strchr(test->name, '[');
    const char *close = strrchr(test->name, ']');
    if (!open || !close || close < open)
        return;
    guint starts = 0;
    for (const char *start = open + 1; start <= close && starts < MOST_PARAMETER_PARTS; starts++) {
        guint ends = 0;
        for (const char *end = start; end <= close && ends < MOST_PARAMETER_PARTS; end++) {
            if (*end == '-' || end == close) {
                g_ptr_array_add(test->forms, g_strndup(start, (gsize)(end - start)));
                ends++;
            }
        }
        start += strcspn(start, "-") + 1;
    }
}

static void add_keywords(const SplitTest *test)
{
    g_ptr_array_add(test->forms, g_utf8_strdown(test->name, -1));
    for (guint i = 0; i < test->part_count; i++) {
        g_autofree char *word = g_strconcat(test->parts[i], may_be_module(test, i + 1) ? ".py" : "", NULL);
        g_ptr_array_add(test->forms, g_utf8_strdown(word, -1));
    }
}

static void add_any(const SplitTest *test)
{
    g_ptr_array_add(test->forms, g_strdup(test->name));
    if (test->part_count)
        g_ptr_array_add(test->forms, g_strdup(test->id));
    if (test->part_count > 1)
        add_method(test);
    add_dotted(test);
    add_node_ids(test);
}

static const struct {
    const char *key;
    void (*add)(const SplitTest *test);
} kinds[] = {
    {FORM_ANY, add_any},          {FORM_NODE_ID, add_node_ids}, {FORM_METHOD, add_method},
    {FORM_MODULE, add_modules},   {FORM_DOTTED, add_dotted},    {FORM_PARAMETER, add_parameters},
    {FORM_KEYWORD, add_keywords},
};

static int find_kind(const char *key)
{
    if (!g_str_has_prefix(key, "test."))
        return -1;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(kinds[i].key, key))
            return (int)i;
    return -1;
}

bool test_form_is_key(const char *key)
{
    return find_kind(key) >= 0;
}

static GPtrArray *make_forms(const char *key, const char *id)
{
    const char *separator = strstr(id, "::");
    if (separator && separator > id + strcspn(id, "["))
        separator = NULL;
    g_autofree char *suite = g_strndup(id, separator ? (gsize)(separator - id) : 0);
    g_auto(GStrv) parts = g_strsplit(suite, ".", -1);
    SplitTest test = {
        .id = id,
        .name = separator ? separator + strlen("::") : id,
        .parts = parts,
        .part_count = g_strv_length(parts),
        .forms = g_ptr_array_new_with_free_func(g_free),
    };
    int kind = find_kind(key);
    if (kind >= 0)
        kinds[kind].add(&test);
    /* A test without a suite is written as it is named. */
    if (!test.forms->len && !g_str_equal(key, FORM_PARAMETER))
        g_ptr_array_add(test.forms, g_strdup(id));
    return test.forms;
}

/* A test is looked up, and then tried on each entry that was found, so its forms are wanted many times over.
 */
GPtrArray *test_forms(const char *key, const char *id)
{
    static struct {
        char *id;
        GPtrArray *forms;
    } latest[G_N_ELEMENTS(kinds)];
    int kind = find_kind(key);
    if (kind < 0)
        return make_forms(key, id);
    if (g_strcmp0(latest[kind].id, id) != 0) {
        g_free(latest[kind].id);
        g_clear_pointer(&latest[kind].forms, g_ptr_array_unref);
        latest[kind].id = g_strdup(id);
        latest[kind].forms = make_forms(key, id);
    }
    return g_ptr_array_ref(latest[kind].forms);
}
