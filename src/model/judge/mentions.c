#include "model/judge/mentions.h"

#include "base/text.h"

/* An entry over more ops than this is about something else, such as an opset. */
enum { MOST_OPS_OF_ENTRY = 4, MOST_WORDS = 6, SHORTEST_RARE_WORD = 4, MOST_LINE_BYTES = 1000 };

/* Ops that are also everyday words in code. */
static const char *const common_words[] = {
    "attention", "cast",     "ceil",     "chunk",  "clip",   "clone",   "compress", "concat",   "constant",
    "copy",      "cross",    "diff",     "double", "empty",  "equal",   "expand",   "fill",     "flatten",
    "flip",      "float",    "floor",    "full",   "gather", "greater", "half",     "identity", "index",
    "item",      "less",     "linear",   "long",   "loop",   "mean",    "mode",     "narrow",   "native",
    "normal",    "ones",     "optional", "range",  "repeat", "resize",  "roll",     "round",    "scan",
    "select",    "sequence", "shape",    "short",  "shrink", "sign",    "size",     "slice",    "sort",
    "split",     "sqrt",     "stack",    "take",   "tile",   "trace",   "unique",   "view",     "where",
    "zeros",     NULL};
/* Beside one of these, such a word is an op after all. */
static const char *const markers[] = {"aten", "prim",   "prims",   "onnx", "op",
                                      "ops",  "kernel", "kernels", "impl", NULL};

/* Code that has these says nothing of which op it is about. */
static const char *const namespaces[] = {"nn",    "functional", "ops",    "aten",
                                         "prims", "special",    "linalg", NULL};

struct Mentions {
    GTree *ops; /* by their words, joined */
};

/* In lower case: "ScatterND_op" gives scatter, nd, op. A place where identifiers part gives an empty word. */
static GPtrArray *split_words(const char *text, size_t length)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (size_t start = 0, end; start < length; start = MAX(end, start + 1)) {
        for (end = start; end < length && g_ascii_isalnum(text[end]); end++) {
            bool next_is_lower = end + 1 < length && g_ascii_islower(text[end + 1]);
            if (end > start && g_ascii_isupper(text[end]) &&
                (!g_ascii_isupper(text[end - 1]) || next_is_lower))
                break;
        }
        if (end > start || !strchr("_.:", text[start]))
            g_ptr_array_add(words, g_ascii_strdown(text + start, (gssize)(end - start)));
    }
    return words;
}

static void masked_op_free(void *data)
{
    MaskedOp *op = data;
    g_free(op->op);
    g_ptr_array_unref(op->entries);
    g_free(op);
}

/* A name may run on into a variant, so its first two or more words stand for it too. `entry` may be NULL. */
static void add_op(Mentions *mentions, const char *name, const Entry *entry, bool may_run_on)
{
    g_autoptr(GPtrArray) words = split_words(name, strlen(name));
    g_autoptr(GString) key = g_string_new(NULL), shown = g_string_new(NULL);
    while (words->len > 1 && g_strv_contains(namespaces, words->pdata[0]))
        g_ptr_array_remove_index(words, 0);
    for (guint i = 0; i < MIN(words->len, MOST_WORDS) && *(char *)words->pdata[i]; i++) {
        g_string_append(key, words->pdata[i]);
        g_string_append_printf(shown, "%s%s", i ? "_" : "", (char *)words->pdata[i]);
        if (i + 1 < words->len && !(i && may_run_on))
            continue;
        MaskedOp *op = g_tree_lookup(mentions->ops, key->str);
        if (!op)
            g_tree_insert(mentions->ops, g_strdup(key->str),
                          op = g_memdup2(&(MaskedOp){g_strdup(i + 1 < words->len ? shown->str : name),
                                                     g_ptr_array_new()},
                                         sizeof *op));
        if (entry && !g_ptr_array_find(op->entries, entry, NULL))
            g_ptr_array_add(op->entries, (Entry *)entry);
    }
}

static void add_once(GPtrArray *names, const char *name)
{
    if (*name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name));
}

static void add_written(GPtrArray *names, const Clause *clause, const char *dropped)
{
    for (guint i = 0; clause && i < clause->patterns->len; i++) {
        g_autofree char *prefix = pattern_prefix(clause->patterns->pdata[i], clause->key);
        add_once(names, prefix + strlen(dropped) * g_str_has_prefix(prefix, dropped));
    }
}

static void add_entry(Mentions *mentions, const Assessment *assessment, const History *history,
                      Deriver *deriver)
{
    const Selector *match = assessment->entry->match;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    add_written(names, selector_clause(match, "op"), "");
    bool names_ops = names->len;
    for (guint i = 0; !names_ops && i < assessment->cells->len && names->len <= MOST_OPS_OF_ENTRY; i++) {
        Subject subject = {history_test(history, assessment_cell(assessment, i)->test)};
        deriver_fill(deriver, &subject);
        add_once(names, text_or(subject_get(&subject, "op"), ""));
    }
    if (!names->len)
        add_written(names, selector_clause(match, "name"), "test_");
    for (guint i = 0; i < names->len && (names_ops || names->len <= MOST_OPS_OF_ENTRY); i++)
        add_op(mentions, names->pdata[i], assessment->entry, !names_ops);
}

Mentions *mentions_new(const Registry *registry, const History *history, const GPtrArray *assessments)
{
    Mentions *mentions = g_memdup2(&(Mentions){text_tree_new(masked_op_free)}, sizeof *mentions);
    g_autoptr(Deriver) deriver = deriver_new(registry->rules);
    for (guint i = 0; i < assessments->len; i++)
        add_entry(mentions, assessments->pdata[i], history, deriver);
    return mentions;
}

static gboolean forget(void *key G_GNUC_UNUSED, void *op, void *data G_GNUC_UNUSED)
{
    ((MaskedOp *)op)->is_named = false;
    return FALSE;
}

void mentions_learn_other_ops(Mentions *mentions, const Registry *registry, const History *history)
{
    g_autoptr(Deriver) deriver = deriver_new(registry->rules);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          wanted = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(wanted, "op");
    deriver_focus(deriver, wanted, NULL);
    for (guint32 test = 1; test < history_test_end(history); test++) {
        Subject subject = {history_test(history, test)};
        if (!subject.test->id)
            continue;
        deriver_fill(deriver, &subject);
        const char *op = subject_get(&subject, "op");
        if (op && g_hash_table_add(seen, g_strdup(op)))
            add_op(mentions, op, NULL, false);
    }
    g_tree_foreach(mentions->ops, forget, NULL);
}

void mentions_free(Mentions *mentions)
{
    g_tree_unref(mentions->ops);
    g_free(mentions);
}

static bool is_marker(const GPtrArray *words, guint index)
{
    return index < words->len && g_strv_contains(markers, words->pdata[index]);
}

/* The op that the most words from `first` on spell; `end` is set past them. */
static MaskedOp *find_longest(const Mentions *mentions, const GPtrArray *words, guint first, guint *end)
{
    g_autoptr(GString) key = g_string_new(NULL);
    MaskedOp *found = NULL;
    *end = first + 1;
    for (guint i = first; i < MIN(words->len, first + MOST_WORDS) && *(char *)words->pdata[i]; i++) {
        MaskedOp *op = g_tree_lookup(mentions->ops, g_string_append(key, words->pdata[i])->str);
        found = op ? op : found;
        *end = op ? i + 1 : *end;
    }
    return found;
}

static void scan(Mentions *mentions, const char *text, size_t length, bool is_file_name)
{
    g_autoptr(GPtrArray) words = split_words(text, MIN(length, MOST_LINE_BYTES));
    for (guint first = 0, end; first < words->len; first = end) {
        MaskedOp *op = find_longest(mentions, words, first, &end);
        const char *word = words->pdata[first];
        bool is_common =
            end == first + 1 && (strlen(word) < SHORTEST_RARE_WORD || g_strv_contains(common_words, word));
        bool opens = !first || !*(char *)words->pdata[first - 1],
             closes = end == words->len || !*(char *)words->pdata[end];
        bool is_marked = (is_marker(words, first - 1) && closes) ||
                         (is_marker(words, end) && (opens || is_marker(words, first - 1))) ||
                         (is_file_name && opens && closes);
        if (op && op->entries->len && (!is_common || is_marked))
            op->is_named = true;
    }
}

void mentions_scan_path(Mentions *mentions, const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    scan(mentions, path, (size_t)(name - path), false);
    scan(mentions, name, strcspn(name, "."), true);
}

void mentions_scan_line(Mentions *mentions, const char *text, size_t length)
{
    scan(mentions, text, length, false);
}

GPtrArray *mentions_found(const Mentions *mentions)
{
    GPtrArray *found = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(mentions->ops); node; node = g_tree_node_next(node))
        if (((MaskedOp *)g_tree_node_value(node))->is_named)
            g_ptr_array_add(found, g_tree_node_value(node));
    return found;
}
