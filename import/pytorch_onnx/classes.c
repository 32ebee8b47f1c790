#include "import/pytorch_onnx/classes.h"

const char *const pytorch_test_generators[] = {"parametrize", "expand", "dtypes", "ops", NULL};
static const char *const class_generators[] = {"parameterized_class", NULL};

/* The names are lent from the tree. */
typedef struct {
    const PyTree *tree;
    const char *method;
    GPtrArray *members;   /* classes that have the method, and functions that make such classes */
    GPtrArray *stems;     /* what the names of generated members start with */
    GPtrArray *outsiders; /* the file's other classes, and copies */
} Family;

static void add_statements(GPtrArray *statements, const PyNode *parent)
{
    for (guint i = 0; i < parent->items->len; i++) {
        PyNode *node = py_item(parent, i);
        if (node->kind == PY_BLOCK || node->kind == PY_IF || node->kind == PY_COMPOUND)
            add_statements(statements, node);
        else
            g_ptr_array_add(statements, node);
    }
}

GPtrArray *pytorch_statements(const PyNode *block)
{
    GPtrArray *statements = g_ptr_array_new();
    add_statements(statements, block);
    return statements;
}

bool pytorch_is_decorated(const PyNode *definition, const char *const *names)
{
    const PyNode *decorators = py_item(definition, 0);
    for (guint i = 0; i < decorators->items->len; i++)
        if (g_strv_contains(names, py_callee(py_item(decorators, i))))
            return true;
    return false;
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

/* By its text, as the tree leaves out what comprehensions and f-strings hold. */
static bool mentions(const PyTree *tree, const PyNode *node, const char *word)
{
    const char *start = tree->source + node->span.start, *end = tree->source + node->span.end;
    size_t length = strlen(word);
    for (const char *at = start; length && (at = g_strstr_len(at, end - at, word)); at += length)
        if ((at == start || !is_word_byte(at[-1])) &&
            !(is_word_byte(at[length - 1]) && is_word_byte(at[length])))
            return true;
    return false;
}

static const char *mentioned_member(const Family *family, const PyNode *node)
{
    for (guint i = 0; i < family->members->len; i++)
        if (mentions(family->tree, node, family->members->pdata[i]))
            return family->members->pdata[i];
    return NULL;
}

static bool defines(const PyNode *class, const char *method)
{
    g_autoptr(GPtrArray) statements = pytorch_statements(py_item(class, 2));
    for (guint i = 0; method && i < statements->len; i++) {
        const PyNode *node = statements->pdata[i];
        if (py_is(node, PY_FUNCTION, method) ||
            (node->kind == PY_ASSIGN && py_is(py_item(node, 0), PY_NAME, method)))
            return true;
    }
    return false;
}

static void add_name(GPtrArray *names, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, (char *)name);
}

/* A class that is only there to be copied is hidden from the runner by a leading underscore. */
static const char *stem_of(const char *name)
{
    return name + strspn(name, "_");
}

static bool extends(const char *name, const char *stem)
{
    return !*stem || (g_str_has_prefix(name, stem) && (name[strlen(stem)] == '_' || !name[strlen(stem)]));
}

static void note_class(Family *family, const PyNode *class, bool is_member)
{
    add_name(is_member ? family->members : family->outsiders, class->text);
    if (is_member && pytorch_is_decorated(class, class_generators))
        add_name(family->stems, class->text);
}

/* NAME = type(...), or NAME = make_class(...). */
static void note_copy(Family *family, const char *name, const PyNode *value)
{
    const char *origin = mentioned_member(family, value);
    bool is_member = origin && !(family->method && mentions(family->tree, value, family->method));
    add_name(is_member ? family->members : family->outsiders, name);
    if (is_member && extends(name, stem_of(origin)))
        add_name(family->stems, stem_of(origin));
}

/* A function or a loop that calls type(), with names that are known only when it runs. */
static void note_generator(Family *family, const PyNode *node)
{
    const char *origin = mentions(family->tree, node, "type(") ? mentioned_member(family, node) : NULL;
    if (!origin)
        return;
    g_autofree char *prefix = g_strconcat(stem_of(origin), "_", NULL);
    g_autofree char *source = span_text(family->tree->source, node->span);
    add_name(family->stems, strstr(source, prefix) || strstr(source, "__name__") ? stem_of(origin) : "");
    if (node->kind == PY_FUNCTION)
        add_name(family->members, node->text);
}

static void find_family(Family *family, const PyNode *class)
{
    g_autoptr(GPtrArray) statements = pytorch_statements(family->tree->root);
    add_name(family->members, class->text);
    for (guint i = 0; i < statements->len; i++) {
        const PyNode *node = statements->pdata[i];
        if (node->kind == PY_CLASS)
            note_class(family, node,
                       g_str_equal(node->text, class->text) ||
                           (mentioned_member(family, py_item(node, 1)) && !defines(node, family->method)));
        else if (node->kind == PY_ASSIGN && py_item(node, 0)->kind == PY_NAME &&
                 g_str_has_prefix(py_item(node, 0)->text, "Test"))
            note_copy(family, py_item(node, 0)->text, py_item(node, 1));
        else
            note_generator(family, node);
    }
}

static void append_name(GString *regex, const char *before, const char *name, const char *after)
{
    g_autofree char *literal = g_regex_escape_string(name, -1);
    g_string_append_printf(regex, "%s%s%s", before, literal, after);
}

/* Whether a stem's alternative matches the member. */
static bool is_generated(const Family *family, const char *member)
{
    bool generated = false;
    for (guint i = 0; i < family->stems->len; i++)
        generated |= extends(member, family->stems->pdata[i]);
    for (guint i = 0; i < family->outsiders->len; i++)
        generated &= !extends(member, family->outsiders->pdata[i]);
    return generated;
}

static void append_classes(GString *regex, const Family *family)
{
    for (guint i = 0; i < family->stems->len; i++) {
        const char *stem = family->stems->pdata[i];
        for (guint j = 0; j < family->outsiders->len; j++) {
            const char *outsider = family->outsiders->pdata[j];
            if (extends(outsider, stem))
                append_name(regex, "(?!", outsider, g_str_equal(outsider, stem) ? "$)" : "(_|$))");
        }
        append_name(regex, "", stem, *stem ? "(_\\w+)?|" : "\\w+|");
    }
    for (guint i = 0; i < family->members->len; i++)
        if (!is_generated(family, family->members->pdata[i]))
            append_name(regex, "", family->members->pdata[i], "|");
    g_string_truncate(regex, regex->len - 1);
}

static bool may_look_like_module(const GPtrArray *names)
{
    for (guint i = 0; i < names->len; i++)
        if (g_str_has_prefix(names->pdata[i], "test") || g_str_has_prefix("test", names->pdata[i]))
            return true;
    return false;
}

char *pytorch_suite_regex(const PyTree *tree, const PyNode *class, const char *method, EntrySource *source)
{
    g_autofree char *module = g_path_get_basename(source->file);
    module[strcspn(module, ".")] = '\0';
    GString *regex = g_string_new(NULL);
    if (!class) {
        source->module = g_intern_string(module);
        append_name(regex, "^$|(^|\\.)", module, "$");
        return g_string_free(regex, FALSE);
    }
    g_autoptr(GPtrArray) members = g_ptr_array_new(), stems = g_ptr_array_new(),
                         outsiders = g_ptr_array_new();
    Family family = {
        .tree = tree,
        .method = method,
        .members = members,
        .stems = stems,
        .outsiders = outsiders,
    };
    find_family(&family, class);
    /* Runners give the module as a path, as __main__ or not at all. Only another test file is ruled out. */
    if (g_str_has_prefix(module, "test_"))
        append_name(regex, "^((.*\\.)?(", module, "|(?!test_)\\w+)\\.)?(");
    else
        g_string_append(regex, "(^|\\.)(");
    if (g_str_has_prefix(module, "test_") && !may_look_like_module(members) && !may_look_like_module(stems))
        source->module = g_intern_string(module);
    append_classes(regex, &family);
    return g_string_free(g_string_append(regex, ")$"), FALSE);
}
