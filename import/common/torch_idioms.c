#include "import/common/torch_idioms.h"

#include "import/syntax/python_names.h"
#include "model/match/dtype.h"

const SystemIdiom system_idioms[] = {
    {.flag = "IS_WINDOWS", .platform = "win32", .regex = "(?i)^win", .tags = {"windows", "win32", "win"}},
    {.flag = "IS_MACOS",
     .platform = "darwin",
     .regex = "(?i)^(darwin|mac)",
     .tags = {"macos", "darwin", "mac"}},
    {.flag = "IS_LINUX", .platform = "linux", .regex = "(?i)^linux", .tags = {"linux"}},
    {.flag = NULL},
};

/* What every version of onnxscript's modules has. Any other name is written only if the file uses it. */
static const struct {
    const char *name, *module;
} lasting_names[] = {
    {.name = "onnx_older_than", .module = "version_utils"},
    {.name = "onnxruntime_older_than", .module = "version_utils"},
    {.name = "torch_older_than", .module = "version_utils"},
    {.name = "IS_WINDOWS", .module = "ops_test_common"},
};

/* A place in the file, for the names that are bound there. */
typedef struct {
    const PyTree *tree;
    size_t offset;
} NameScope;

static bool is_bound(const NameScope *scope, const char *name)
{
    return py_is_bound(scope->tree, name, scope->offset);
}

/* The file's own way to reach a function or a constant, or NULL. */
static char *find_used_name(const NameScope *scope, const char *name)
{
    if (is_bound(scope, name))
        return g_strdup(name);
    for (guint i = 0; i < scope->tree->nodes->len; i++) {
        const PyNode *node = scope->tree->nodes->pdata[i];
        if (!py_is(node, PY_ATTRIBUTE, name) || node->items->len == 0)
            continue;
        g_autofree char *dotted = py_dotted_name(node);
        if (!dotted)
            continue;
        g_autofree char *root = g_strndup(dotted, strcspn(dotted, "."));
        if (is_bound(scope, root))
            return g_steal_pointer(&dotted);
    }
    return NULL;
}

static char *find_name(const NameScope *scope, const char *name)
{
    char *used = find_used_name(scope, name);
    if (used)
        return used;
    for (size_t i = 0; i < G_N_ELEMENTS(lasting_names); i++)
        if (g_str_equal(lasting_names[i].name, name) && is_bound(scope, lasting_names[i].module))
            return g_strconcat(lasting_names[i].module, ".", name, NULL);
    return NULL;
}

/* Takes `test`, which may be NULL. */
static char *negate_unless(Truth wanted, char *test)
{
    if (!test || wanted == TRUTH_TRUE)
        return test;
    g_autofree char *positive = test;
    return g_strconcat("not ", positive, NULL);
}

static bool names_system(const Condition *leaf, const SystemIdiom *system)
{
    if (leaf->kind == CONDITION_SEARCH)
        return g_str_equal(leaf->value, system->regex);
    if (leaf->kind != CONDITION_COMPARE || leaf->relation != RELATION_EQUAL)
        return false;
    g_autofree char *lower = g_ascii_strdown(leaf->value, -1);
    return g_strv_contains(system->tags, lower);
}

static char *spell_system(const NameScope *scope, const Condition *leaf, Truth wanted)
{
    const SystemIdiom *system = system_idioms;
    while (system->flag && !names_system(leaf, system))
        system++;
    if (!system->flag)
        return NULL;
    char *flag = find_name(scope, system->flag);
    if (flag)
        return negate_unless(wanted, flag);
    if (!is_bound(scope, "sys"))
        return NULL;
    const char *sign = wanted == TRUTH_TRUE ? "==" : "!=";
    return g_strdup_printf("sys.platform %s \"%s\"", sign, system->platform);
}

static char *spell_cuda(const NameScope *scope, const Condition *leaf, Truth wanted)
{
    if (leaf->kind != CONDITION_COMPARE || leaf->relation != RELATION_EQUAL || !is_bound(scope, "torch"))
        return NULL;
    if (g_ascii_strcasecmp(leaf->value, "false") == 0)
        wanted = truth_not(wanted);
    else if (g_ascii_strcasecmp(leaf->value, "true") != 0)
        return NULL;
    return negate_unless(wanted, g_strdup("torch.cuda.is_available()"));
}

/* "1.26" for 1.26.0, 1.26.dev0 or 1.26.0+cpu; NULL for a limit within a release, such as 1.26rc1. The zeros
 * go because Python holds (1, 26) to be less than (1, 26, 0). */
static char *release_of(const char *limit)
{
    g_auto(GStrv) parts = g_regex_split_simple("^(\\d+(?:\\.\\d+)*?)(?:\\.0)*(?:\\.dev0)?(?:\\+\\w+)?\\z",
                                               limit, G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 2)
        return NULL;
    if (strchr(parts[1], '.'))
        return g_strdup(parts[1]);
    return g_strconcat(parts[1], ".0", NULL);
}

static char *spell_version(const NameScope *scope, const Condition *leaf, Truth wanted)
{
    if (leaf->kind != CONDITION_COMPARE || leaf->key[strspn(leaf->key, G_CSET_a_2_z)])
        return NULL;
    if (leaf->relation == RELATION_AT_LEAST)
        wanted = truth_not(wanted);
    else if (leaf->relation != RELATION_LESS)
        return NULL;
    g_autofree char *release = release_of(leaf->value);
    g_autofree char *name = g_strconcat(leaf->key, "_older_than", NULL);
    g_autofree char *function = find_name(scope, name);
    if (!release || !function)
        return NULL;
    return negate_unless(wanted, g_strdup_printf("%s(\"%s\")", function, release));
}

static char *spell_leaf(const NameScope *scope, const Condition *leaf, Truth wanted)
{
    if (!leaf->key)
        return NULL;
    if (g_str_equal(leaf->key, "os"))
        return spell_system(scope, leaf, wanted);
    if (g_str_equal(leaf->key, "cuda_available"))
        return spell_cuda(scope, leaf, wanted);
    return spell_version(scope, leaf, wanted);
}

/* A test for `condition` having the `wanted` truth, as an operand of the operator `within`. Negations are
 * pushed down to the leaves. */
static char *spell(const NameScope *scope, const Condition *condition, Truth wanted, ConditionKind within)
{
    if (!condition->operands)
        return spell_leaf(scope, condition, wanted);
    if (condition->kind == CONDITION_NOT)
        return spell(scope, condition_operand(condition, 0), truth_not(wanted), within);
    if (condition->operands->len == 1)
        return spell(scope, condition_operand(condition, 0), wanted, within);

    bool needs_all = (condition->kind == CONDITION_AND) == (wanted == TRUTH_TRUE);
    ConditionKind joiner = needs_all ? CONDITION_AND : CONDITION_OR;
    g_autoptr(GPtrArray) parts = g_ptr_array_new_null_terminated(condition->operands->len, g_free, TRUE);
    for (guint i = 0; i < condition->operands->len; i++) {
        char *part = spell(scope, condition_operand(condition, i), wanted, joiner);
        if (!part)
            return NULL;
        g_ptr_array_add(parts, part);
    }
    if (needs_all)
        return g_strjoinv(" and ", (char **)parts->pdata);
    g_autofree char *any = g_strjoinv(" or ", (char **)parts->pdata);
    if (within == CONDITION_AND)
        return g_strdup_printf("(%s)", any);
    return g_steal_pointer(&any);
}

char *idioms_spell(const PyTree *tree, size_t offset, const Condition *when, ConditionKind within)
{
    NameScope scope = {.tree = tree, .offset = offset};
    return spell(&scope, when, TRUTH_TRUE, within);
}

const char *torch_dtype_of(const PyNode *node)
{
    if (node->kind != PY_ATTRIBUTE || !py_is(py_item(node, 0), PY_NAME, "torch"))
        return NULL;
    const char *unified = dtype_unify(node->text);
    return unified == node->text ? NULL : unified;
}
