#include "import/pytest/names.h"

#include "base/text.h"

void names_init(Names *names, PyTree *tree, MarkScan *scan)
{
    *names = (Names){
        .tree = tree,
        .scan = scan,
        .imports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .constants = g_hash_table_new(g_str_hash, g_str_equal),
        .fragments = g_ptr_array_new_with_free_func((GDestroyNotify)python_free),
        .locals = g_hash_table_new(g_str_hash, g_str_equal),
        .parameters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .flag_fixtures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
}

void names_clear(Names *names)
{
    g_hash_table_unref(names->imports);
    g_hash_table_unref(names->constants);
    g_hash_table_unref(names->locals);
    g_hash_table_unref(names->parameters);
    g_hash_table_unref(names->flag_fixtures);
    g_ptr_array_unref(names->fragments);
}

bool node_starts_with_word(const PyTree *tree, const PyNode *node, const char *word)
{
    const char *start = tree->source + node->span.start;
    size_t length = strlen(word);
    return strncmp(start, word, length) == 0 && !g_ascii_isalnum(start[length]) && start[length] != '_';
}

static void note_parts(const Names *names, const char *dotted)
{
    g_auto(GStrv) parts = g_strsplit(dotted, ".", -1);
    for (char **part = parts; *part; part++)
        if (**part &&
            !g_ptr_array_find_with_equal_func(names->scan->imported_names, *part, g_str_equal, NULL))
            g_ptr_array_add(names->scan->imported_names, g_strdup(*part));
}

static void bind(const Names *names, const char *local, const char *dotted)
{
    g_hash_table_insert(names->imports, g_strdup(local), g_strdup(dotted));
    MaskMeaning meaning = {.expect = MEANS_NO_MASK, .reference = g_strdup(dotted)};
    if (g_hash_table_contains(names->scan->definitions, local))
        mask_meaning_clear(&meaning);
    else
        g_hash_table_insert(names->scan->definitions, g_strdup(local), g_memdup2(&meaning, sizeof meaning));
}

static void note_from_import(const Names *names, const PyNode *statement)
{
    const char *module = statement->text;
    note_parts(names, module);
    for (guint i = 0; i < statement->items->len; i++) {
        const PyNode *local = py_item(statement, i);
        const char *name = py_item(local, 0)->text;
        if (g_str_equal(name, "*")) {
            g_ptr_array_add(names->scan->star_imports, g_strdup(module));
            continue;
        }
        g_autofree char *dotted = g_strconcat(module, g_str_has_suffix(module, ".") ? "" : ".", name, NULL);
        note_parts(names, name);
        bind(names, local->text, dotted);
    }
}

/* The tree has no nodes for "import a.b as c, d". */
static void note_plain_import(const Names *names, const PyNode *statement)
{
    g_autofree char *source = py_source(names->tree, statement);
    g_auto(GStrv) clauses = g_strsplit(source + strlen("import"), ",", -1);
    for (char **clause = clauses; *clause; clause++) {
        g_auto(GStrv) sides = g_strsplit(g_strstrip(g_strdelimit(*clause, "\\", ' ')), " as ", 2);
        if (!sides[0])
            continue;
        g_autofree char *top = g_strndup(sides[0], strcspn(sides[0], "."));
        note_parts(names, g_strstrip(sides[0]));
        if (sides[1])
            bind(names, g_strstrip(sides[1]), sides[0]);
        else
            bind(names, top, top);
    }
}

bool names_note_import(Names *names, const PyNode *statement)
{
    if (statement->kind == PY_IMPORT)
        note_from_import(names, statement);
    else if (statement->kind == PY_OTHER && node_starts_with_word(names->tree, statement, "import"))
        note_plain_import(names, statement);
    else
        return false;
    return true;
}

const PyNode *names_value_of(const Names *names, const PyNode *node)
{
    if (node->kind != PY_NAME)
        return NULL;
    if (g_hash_table_contains(names->locals, node->text))
        return g_hash_table_lookup(names->locals, node->text);
    if (g_hash_table_contains(names->parameters, node->text))
        return NULL;
    return g_hash_table_lookup(names->constants, node->text);
}

char *names_resolve(const Names *names, const PyNode *node)
{
    if (node->kind == PY_NAME) {
        const char *imported = g_hash_table_lookup(names->imports, node->text);
        return g_strdup(imported ? imported : node->text);
    }
    g_autofree char *object = node->kind == PY_ATTRIBUTE ? names_resolve(names, py_item(node, 0)) : NULL;
    return object ? g_strconcat(object, ".", node->text, NULL) : NULL;
}

const PyNode *names_parse_part(Names *names, const PyNode *whole, Span part)
{
    const char *source = names->tree->source;
    /* A node's span has the parentheses around it, but its line is that of what is in them. */
    bool is_enclosed = source[whole->span.start] == '(';
    unsigned first_line = is_enclosed ? text_line_at(source, whole->span.start) : whole->line;
    unsigned lines_before = text_line_at(source + whole->span.start, part.start - whole->span.start) - 1;
    PyTree *fragment = python_parse_part(names->tree, part, first_line + lines_before);
    if (!fragment)
        return NULL;
    g_ptr_array_add(names->fragments, fragment);
    return fragment->root->items->len == 1 ? py_item(fragment->root, 0) : NULL;
}

const PyNode *names_parse_after(Names *names, const PyNode *statement, const char *keyword)
{
    if (statement->kind != PY_OTHER || !node_starts_with_word(names->tree, statement, keyword))
        return NULL;
    size_t start = statement->span.start + strlen(keyword);
    start += strspn(names->tree->source + start, " \t");
    if (start >= statement->span.end)
        return NULL;
    return names_parse_part(names, statement, (Span){start, statement->span.end});
}
