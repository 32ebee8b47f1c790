#include "import/pytest/machine_condition.h"

#include "import/common/formula.h"

enum { MOST_CONSTANTS_FOLLOWED = 8, MOST_VERSION_PARTS = 3 };

#define WINDOWS "(?i)^win"
#define MACOS "(?i)^(darwin|mac|osx)"
#define LINUX "(?i)^(linux|ubuntu|debian|fedora|centos|rhel|alpine|manylinux)"
#define ARM64 "(?i)^(aarch64|arm64)$"
#define X86_64 "(?i)^(x86[-_]64|amd64|x64)$"

/* `subject == value` holds where the tag fits the regex. A subject without a value is a flag. */
static const struct {
    const char *subject, *value, *tag, *regex;
} idioms[] = {
    {"sys.platform", "win32", "os", WINDOWS},
    {"sys.platform", "darwin", "os", MACOS},
    {"sys.platform", "linux", "os", LINUX},
    {"sys.platform.startswith", "win", "os", WINDOWS},
    {"sys.platform.startswith", "win32", "os", WINDOWS},
    {"sys.platform.startswith", "darwin", "os", MACOS},
    {"sys.platform.startswith", "linux", "os", LINUX},
    {"os.name", "nt", "os", WINDOWS},
    {"platform.system", "Windows", "os", WINDOWS},
    {"platform.system", "Darwin", "os", MACOS},
    {"platform.system", "Linux", "os", LINUX},
    {"platform.machine", "aarch64", "arch", ARM64},
    {"platform.machine", "arm64", "arch", ARM64},
    {"platform.machine", "x86_64", "arch", X86_64},
    {"IS_WINDOWS", NULL, "os", WINDOWS},
    {"IS_MACOS", NULL, "os", MACOS},
    {"IS_LINUX", NULL, "os", LINUX},
    {"is_platform_windows", NULL, "os", WINDOWS},
    {"is_platform_mac", NULL, "os", MACOS},
    {"is_platform_linux", NULL, "os", LINUX},
};

typedef struct {
    const Names *names;
    unsigned depth;
} Translation;

static Condition *translate(PyTree *tree, const PyNode *node, const void *data);

static Condition *find_idiom(const char *subject, const char *value)
{
    for (size_t i = 0; subject && i < G_N_ELEMENTS(idioms); i++)
        if (g_str_equal(idioms[i].subject, subject) && g_strcmp0(idioms[i].value, value) == 0)
            return condition_with_quotes(condition_search(idioms[i].tag, idioms[i].regex, NULL),
                                         QUOTES_SINGLE);
    return NULL;
}

/* `values` is a string, or a display of them. NULL unless each is known. */
static Condition *any_idiom(const char *subject, const PyNode *values)
{
    if (!py_is_display(values))
        return values->kind == PY_STRING ? find_idiom(subject, values->text) : NULL;
    g_autoptr(Condition) any = formula_false();
    for (guint i = 0; i < values->items->len; i++) {
        Condition *one = any_idiom(subject, py_item(values, i));
        if (!one)
            return NULL;
        any = formula_or(g_steal_pointer(&any), one);
    }
    return g_steal_pointer(&any);
}

static Condition *compare_system(const Names *names, const PyNode *comparison)
{
    const PyNode *left = py_item(comparison, 0);
    const PyNode *right = py_item(comparison, 1);
    bool is_membership = g_str_equal(comparison->text, "in") || g_str_equal(comparison->text, "not in");
    bool is_equality = g_str_equal(comparison->text, "==") || g_str_equal(comparison->text, "!=");
    if (py_is_display(right) ? !is_membership : !is_equality)
        return NULL;
    g_autofree char *subject = names_resolve(names, left->kind == PY_CALL ? py_item(left, 0) : left);
    Condition *holds = any_idiom(subject, right);
    bool is_negated = g_str_equal(comparison->text, "!=") || g_str_equal(comparison->text, "not in");
    return holds && is_negated ? formula_not(holds) : holds;
}

/* How many parts of sys.version_info the node takes: 0 if it is something else, and G_MAXUINT for all. */
static guint count_version_parts(const Names *names, const PyTree *tree, const PyNode *node)
{
    static const struct {
        const char *ending;
        guint count;
    } endings[] = {{"[0]", 1}, {".major", 1}, {"[:2]", 2}, {"[0:2]", 2}, {"[:3]", 3}};
    bool is_part = node->kind == PY_SUBSCRIPT || py_is(node, PY_ATTRIBUTE, "major");
    g_autofree char *name = names_resolve(names, is_part ? py_item(node, 0) : node);
    if (g_strcmp0(name, "sys.version_info") != 0)
        return 0;
    g_autofree char *source = py_source(tree, node);
    for (size_t i = 0; is_part && i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(source, endings[i].ending))
            return endings[i].count;
    return is_part ? 0 : G_MAXUINT;
}

/* "3.9" for (3, 9), or with a `step` of 1, "3.10". NULL unless all are whole numbers. */
static char *version_of_tuple(const PyNode *node, guint step, guint *count)
{
    *count = node->kind == PY_TUPLE ? node->items->len : 1;
    g_autoptr(GString) version = g_string_new(NULL);
    for (guint i = 0; i < *count; i++) {
        const PyNode *part = node->kind == PY_TUPLE ? py_item(node, i) : node;
        guint64 number;
        if (part->kind != PY_NUMBER ||
            !g_ascii_string_to_unsigned(part->text, 10, 0, G_MAXUINT16, &number, NULL))
            return NULL;
        g_string_append_printf(version, "%s%u", i > 0 ? "." : "",
                               (guint)number + (i + 1 == *count ? step : 0));
    }
    return *count && *count <= MOST_VERSION_PARTS ? g_strdup(version->str) : NULL;
}

static Condition *compare_python(guint taken, Relation relation, const PyNode *limit)
{
    guint count;
    g_autofree char *first = version_of_tuple(limit, 0, &count);
    g_autofree char *next = version_of_tuple(limit, 1, &count);
    if (!first || taken < count)
        return NULL;
    /* A longer tuple is never equal: (3, 9, 0) is already greater than (3, 9). */
    const char *above = taken > count ? first : next;
    switch (relation) {
    case RELATION_LESS: return condition_compare("python", RELATION_LESS, first);
    case RELATION_AT_LEAST: return condition_compare("python", RELATION_AT_LEAST, first);
    case RELATION_AT_MOST: return condition_compare("python", RELATION_LESS, above);
    case RELATION_GREATER: return condition_compare("python", RELATION_AT_LEAST, above);
    default: break;
    }
    if (taken > count)
        return NULL;
    Condition *equal = condition_and(condition_compare("python", RELATION_AT_LEAST, first),
                                     condition_compare("python", RELATION_LESS, next));
    return relation == RELATION_EQUAL ? equal : formula_not(equal);
}

/* The argument of Version(...) and the like; else NULL. Plain strings do not order as versions do. */
static const PyNode *unwrap_version(const PyNode *node)
{
    static const char *const parsers[] = {"Version",      "parse",        "parse_version",
                                          "LooseVersion", "NumpyVersion", NULL};
    if (node->kind != PY_CALL || node->items->len != 2 || !g_strv_contains(parsers, py_callee(node)))
        return NULL;
    return py_item(node, 1);
}

static Condition *compare_package(const Names *names, Relation relation, const PyNode *left,
                                  const PyNode *right)
{
    const PyNode *version = unwrap_version(left);
    const PyNode *limit = right->kind == PY_STRING ? right : unwrap_version(right);
    if (!version || !py_is(version, PY_ATTRIBUTE, "__version__") || !limit || limit->kind != PY_STRING)
        return NULL;
    const PyNode *module = py_item(version, 0);
    const char *package = module->kind == PY_NAME ? g_hash_table_lookup(names->imports, module->text) : NULL;
    if (!package || strchr(package, '.') || facet_key_is_built_in(package) || !relation_is_order(relation))
        return NULL;
    return condition_compare(package, relation, limit->text);
}

static Condition *compare_versions(const Names *names, const PyTree *tree, const PyNode *comparison)
{
    const char *symbol = comparison->text;
    Relation relation;
    if (!relation_parse(&symbol, &relation) || *symbol)
        return NULL;
    guint taken = count_version_parts(names, tree, py_item(comparison, 0));
    if (taken)
        return compare_python(taken, relation, py_item(comparison, 1));
    return compare_package(names, relation, py_item(comparison, 0), py_item(comparison, 1));
}

static Condition *translate_binary(const Names *names, const PyTree *tree, const PyNode *node)
{
    Condition *system = compare_system(names, node);
    return system ? system : compare_versions(names, tree, node);
}

static Condition *translate_call(const Names *names, const PyNode *call)
{
    if (call->items->len == 1)
        return find_idiom(py_callee(call), NULL);
    g_autofree char *subject = names_resolve(names, py_item(call, 0));
    if (call->items->len != 2 || g_strcmp0(subject, "sys.platform.startswith") != 0)
        return NULL;
    return any_idiom(subject, py_item(call, 1));
}

static Condition *translate_name(const Translation *translation, const PyNode *node)
{
    const Names *names = translation->names;
    const PyNode *value = names_value_of(names, node);
    bool is_local = node->kind == PY_NAME && g_hash_table_contains(names->locals, node->text);
    /* `HAS_X = True` may be changed from elsewhere, or be the first of two. */
    if (!value || is_local || value->kind == PY_NAME || translation->depth >= MOST_CONSTANTS_FOLLOWED)
        return g_str_has_prefix(node->text, "IS_") ? find_idiom(node->text, NULL) : NULL;
    Translation deeper = {.names = names, .depth = translation->depth + 1};
    g_autoptr(Condition) condition = formula_from_python(names->tree, value, translate, &deeper);
    return condition_find_unknown(condition) ? NULL : g_steal_pointer(&condition);
}

/* pytest evaluates a string as Python. */
static Condition *translate_string(const Translation *translation, const PyNode *node)
{
    g_autoptr(PyTree) tree = python_parse("", node->text, NULL);
    if (!tree || tree->root->items->len != 1 || translation->depth > 0)
        return NULL;
    Translation deeper = {.names = translation->names, .depth = 1};
    return formula_from_python(tree, py_item(tree->root, 0), translate, &deeper);
}

static Condition *translate(PyTree *tree, const PyNode *node, const void *data)
{
    const Translation *translation = data;
    Condition *condition = NULL;
    if (node->kind == PY_BINARY)
        condition = translate_binary(translation->names, tree, node);
    else if (node->kind == PY_CALL)
        condition = translate_call(translation->names, node);
    else if (node->kind == PY_NAME || node->kind == PY_ATTRIBUTE)
        condition = translate_name(translation, node);
    else if (node->kind == PY_STRING)
        condition = translate_string(translation, node);
    return condition ? condition : formula_unknown(tree, node);
}

Condition *machine_condition_of(const Names *names, const PyNode *node)
{
    return formula_from_python(names->tree, node, translate, &(Translation){.names = names});
}
