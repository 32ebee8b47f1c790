#include "import/pytest/leftovers_reads.h"

#include "import/pytest/edit_bindings.h"
#include "import/syntax/python_strings.h"

typedef struct {
    size_t offset;
    bool is_deferred; /* it may happen long after its statement has run */
} NameRead;

struct NameReads {
    const ParsedFile *file;
    GHashTable *places; /* a name -> a GArray of NameRead */
};

/* What is known of the statement that a token is in. */
typedef struct {
    bool is_import, is_export, is_deferred;
} ReadingState;

static void add_read(NameReads *reads, Span word, bool is_deferred)
{
    g_autofree char *name = span_text(reads->file->text, word);
    GArray *places = g_hash_table_lookup(reads->places, name);
    if (!places) {
        places = g_array_new(FALSE, FALSE, sizeof(NameRead));
        g_hash_table_insert(reads->places, g_steal_pointer(&name), places);
    }
    g_array_append_vals(places, &(NameRead){.offset = word.start, .is_deferred = is_deferred}, 1);
}

static bool is_any(const ParsedFile *file, const Token *token, const char *const *words)
{
    for (; *words; words++)
        if (file_token_is(file, token, *words))
            return true;
    return false;
}

static const Token *step_back(const ParsedFile *file, const Token *token)
{
    const Token *tokens = (const Token *)file->tokens->data;
    return token > tokens ? token - 1 : &tokens[file->tokens->len - 1];
}

static bool is_read(const ParsedFile *file, const Token *name)
{
    static const char *const definers[] = {".", "def", "class", "as", NULL};
    static const char *const annotators[] = {":", "|", NULL};
    const Token *before = step_back(file, name);
    if (is_any(file, before, definers))
        return false;
    return !file_token_is(file, name + 1, "=") || is_any(file, before, annotators);
}

/* A condition of a mark, an annotation, a doctest, or what `eval` is given. */
static bool may_be_code(const ParsedFile *file, const Token *string)
{
    static const char *const evaluators[] = {"skipif", "xfail", "eval", "exec", "query", "cast", NULL};
    const Token *before = step_back(file, string);
    while (before->kind == TOKEN_STRING)
        before = step_back(file, before);
    const Token *word = step_back(file, before);
    if (file_token_is(file, before, "(") && is_any(file, word, evaluators))
        return !file_token_is(file, word, "xfail") || file_token_is(file, word - 2, "mark");
    if (file_token_is(file, before, "=") && file_token_is(file, word, "condition"))
        return true;
    gssize length = (gssize)(string->span.end - string->span.start);
    bool is_annotation =
        file_token_is(file, before, "->") || (file_token_is(file, before, ":") && word->kind == TOKEN_NAME);
    return is_annotation || g_strstr_len(file->text + string->span.start, length, ">>>");
}

/* A doctest may import what it needs by itself. */
static bool imports_word(const char *text, Span string, Span word)
{
    g_autofree char *line =
        g_strdup_printf(">>> import %.*s", (int)(word.end - word.start), text + word.start);
    const char *found = g_strstr_len(text + string.start, (gssize)(string.end - string.start), line);
    return found && strchr("\r\n", found[strlen(line)]);
}

static void add_string(NameReads *reads, const Token *string, ReadingState state)
{
    const char *text = reads->file->text;
    size_t prefix_length = strcspn(text + string->span.start, "\"'");
    bool has_fields = strcspn(text + string->span.start, "fFtT") < prefix_length;
    bool is_code = state.is_export || may_be_code(reads->file, string);
    int depth = 0;
    size_t at = string->span.start + prefix_length;
    while ((has_fields || is_code) && at < string->span.end) {
        size_t length = python_word_length(text + at);
        Span word = {at, at + length};
        if (length && (is_code || depth > 0) && text[at - 1] != '.' &&
            !imports_word(text, string->span, word))
            add_read(reads, word, state.is_deferred);
        depth += text[at] == '{';
        depth -= text[at] == '}' && depth > 0;
        at += MAX(length, 1);
    }
}

static bool starts_statement(const ParsedFile *file, const Token *token)
{
    const Token *before = step_back(file, token);
    return before->kind >= TOKEN_NEWLINE || file_token_is(file, before, ";");
}

/* Gives the bracket that closes the parameters. Their annotations and defaults are reads, but not they. */
static const Token *add_parameters(NameReads *reads, const Token *open)
{
    static const char *const leaders[] = {"(", ",", "*", "**", NULL};
    const ParsedFile *file = reads->file;
    const Token *tokens = (const Token *)file->tokens->data;
    const Token *close = tokens + open->partner;
    const Token *nested_end = open;
    for (const Token *token = open + 1; token < close; token++) {
        if (token->partner)
            nested_end = MAX(nested_end, tokens + token->partner);
        bool is_parameter = token > nested_end && is_any(file, token - 1, leaders);
        if (token->kind == TOKEN_STRING)
            add_string(reads, token, (ReadingState){0});
        else if (token->kind == TOKEN_NAME && !is_parameter && is_read(file, token))
            add_read(reads, token->span, false);
    }
    return close;
}

NameReads *name_reads_new(const ParsedFile *file)
{
    static const char *const deferrers[] = {"lambda", "global", "nonlocal", NULL};
    NameReads *reads = g_new(NameReads, 1);
    reads->file = file;
    reads->places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    ReadingState state = {0};
    for (const Token *token = (const Token *)file->tokens->data; token->kind != TOKEN_END; token++) {
        if (starts_statement(file, token))
            state = (ReadingState){.is_import = file_token_is(file, token, "from"),
                                   .is_export = file_token_is(file, token, "__all__")};
        if (token->kind == TOKEN_STRING)
            add_string(reads, token, state);
        if (token->kind != TOKEN_NAME)
            continue;
        state.is_import |= file_token_is(file, token, "import");
        state.is_deferred |= is_any(file, token, deferrers);
        if (file_token_is(file, step_back(file, token), "def") && file_token_is(file, token + 1, "("))
            token = add_parameters(reads, token + 1);
        else if (!state.is_import && is_read(file, token))
            add_read(reads, token->span, state.is_deferred);
    }
    return reads;
}

void name_reads_free(NameReads *reads)
{
    g_hash_table_unref(reads->places);
    g_free(reads);
}

guint name_reads_count(const NameReads *reads, const char *name)
{
    const GArray *places = g_hash_table_lookup(reads->places, name);
    return places ? places->len : 0;
}

static const NameRead *read_at(const NameReads *reads, const char *name, guint index)
{
    return &g_array_index((GArray *)g_hash_table_lookup(reads->places, name), NameRead, index);
}

static bool holds_read(Span span, const NameRead *read)
{
    return span.start <= read->offset && read->offset < span.end;
}

/* The function whose variable is read; NULL for the module. */
static const PyNode *owner_of(const ParsedFile *file, const char *name, const NameRead *read)
{
    const PyNode *scope = file_scope_at(file, read->offset);
    while (scope && !(scope->kind == PY_FUNCTION && function_binds(file, scope, name)))
        scope = file_scope_at(file, scope->span.start);
    return scope;
}

bool name_is_read(const NameReads *reads, const char *name, const PyNode *function)
{
    for (guint i = 0; i < name_reads_count(reads, name); i++) {
        const NameRead *read = read_at(reads, name, i);
        if ((!function || holds_read(function->span, read)) && owner_of(reads->file, name, read) == function)
            return true;
    }
    return false;
}

static bool is_read_within(const NameReads *reads, const char *name, Span span)
{
    for (guint i = 0; i < name_reads_count(reads, name); i++)
        if (holds_read(span, read_at(reads, name, i)))
            return true;
    return false;
}

/* What some statements do to the value that a variable has before them. */
typedef enum { VALUE_PASSES, VALUE_IS_READ, VALUE_IS_LOST } ValueFate;

static ValueFate fate_in(const NameReads *reads, const char *name, const PyNode *node)
{
    if (node->kind == PY_BLOCK) {
        ValueFate fate = VALUE_PASSES;
        for (guint i = 0; i < node->items->len && fate == VALUE_PASSES; i++)
            fate = fate_in(reads, name, py_item(node, i));
        return fate;
    }
    if (node->kind != PY_IF && node->kind != PY_COMPOUND) {
        if (is_read_within(reads, name, node->span))
            return VALUE_IS_READ;
        return statement_binds(reads->file, node, name) ? VALUE_IS_LOST : VALUE_PASSES;
    }
    guint first_block = node->kind == PY_IF ? 1 : 0;
    if (is_read_within(reads, name, (Span){node->span.start, py_item(node, first_block)->span.start}))
        return VALUE_IS_READ;
    guint losing_branches = 0;
    for (guint i = first_block; i < node->items->len; i++) {
        ValueFate fate = fate_in(reads, name, py_item(node, i));
        if (fate == VALUE_IS_READ)
            return fate;
        losing_branches += fate == VALUE_IS_LOST;
    }
    return losing_branches == 2 ? VALUE_IS_LOST : VALUE_PASSES;
}

static bool is_read_by_closure(const NameReads *reads, const char *name, const PyNode *function)
{
    for (guint i = 0; i < name_reads_count(reads, name); i++) {
        const NameRead *read = read_at(reads, name, i);
        if (holds_read(node_last_item(function)->span, read) &&
            (read->is_deferred || file_scope_at(reads->file, read->offset) != function))
            return true;
    }
    return false;
}

/* In a loop or a `try`, the way to a read may lead past the next assignment. */
static bool may_jump(const ParsedFile *file, const PyNode *statement, const PyNode *function)
{
    for (const PyNode *outer = statement; outer != function; outer = file_parent(file, outer))
        if (outer->kind == PY_COMPOUND)
            return true;
    return false;
}

static bool is_loop(const PyNode *node)
{
    return py_is(node, PY_COMPOUND, "for") || py_is(node, PY_COMPOUND, "while") ||
           py_is(node, PY_COMPOUND, "async");
}

bool name_is_read_after(const NameReads *reads, const char *name, const PyNode *statement)
{
    const ParsedFile *file = reads->file;
    const PyNode *function = file_scope_at(file, statement->span.start);
    if (is_read_by_closure(reads, name, function) || is_read_within(reads, "locals", function->span))
        return true;
    bool can_be_lost = !may_jump(file, statement, function);
    for (; statement != function; statement = file_parent(file, file_parent(file, statement))) {
        if (is_loop(statement) && fate_in(reads, name, statement) == VALUE_IS_READ)
            return true;
        for (const PyNode *later = file_sibling(file, statement, 1); later;
             later = file_sibling(file, later, 1)) {
            ValueFate fate = fate_in(reads, name, later);
            if (fate == VALUE_IS_READ || (fate == VALUE_IS_LOST && can_be_lost))
                return fate == VALUE_IS_READ;
        }
    }
    return false;
}
