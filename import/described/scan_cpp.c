#include "import/described/scan_cpp.h"

#include "base/text.h"
#include "import/common/formula.h"
#include "import/described/cpp_callers.h"
#include "import/described/cpp_strings.h"
#include "import/described/places.h"
#include "import/described/stated_condition.h"

enum { MOST_NESTING = 64 };

typedef struct {
    CppListReader reader;
    const GArray *tokens;
    GHashTable *found; /* parts */
    GPtrArray *variables;
    CppCallers *callers;
    guint at;
    bool is_too_deep;
} CppScanner;

/* What a statement stands in. */
typedef struct {
    const Condition *formula; /* of the `if`s around it */
    Holder *block;            /* NULL for the sole statement of an `if` without braces */
    const ListPart *function; /* the part that names the function, or NULL */
    const CppToken *owner;    /* the name of the function or the lambda, or NULL */
    unsigned depth;
} CppScope;

bool scan_is_for_cpp(const char *path)
{
    return g_regex_match_simple("\\.(?:[ch](?:c|h|pp|xx|\\+\\+)?|cuh?|in[cl]|mm?)$", path,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool is_at(const CppScanner *scanner, guint ahead, const char *text)
{
    return cpp_is(scanner->tokens, scanner->at + ahead, text);
}

static const ListPart *find_part(const CppScanner *scanner, guint index, PlaceTest is_place)
{
    const CppToken *token = cpp_token(scanner->tokens, index);
    if (token->kind != CPP_NAME)
        return NULL;
    bool is_member = index >= 2 && cpp_is(scanner->tokens, index - 1, ".");
    g_autofree char *dotted =
        is_member ? g_strconcat(cpp_token(scanner->tokens, index - 2)->text, ".", token->text, NULL) : NULL;
    return place_find_part(scanner->reader.scan, text_or(dotted, token->text), is_place);
}

static Site *start_site(const CppScanner *scanner, const CppScope *scope, const ListPart *part,
                        const char *name)
{
    Site *site = list_scan_add_site(scanner->reader.scan, part);
    facets_add(site->sources, FROM_VARIABLE, name);
    site_limit(site, condition_copy(scope->formula));
    g_hash_table_add(scanner->found, (ListPart *)part);
    return site;
}

/* Adds the statement to its block, or else gives it a holder that leaves `{}` behind. */
static Holder *hold_statement(const CppScanner *scanner, const CppScope *scope, guint first, guint last)
{
    Span span = {cpp_token(scanner->tokens, first)->span.start, cpp_token(scanner->tokens, last)->span.end};
    Holder *holder = scope->block;
    if (!holder) {
        holder = list_scan_add_holder(scanner->reader.scan, listing_of_lines("//"));
        holder->emptied = g_strdup("{}");
        holder->emptied_span = span;
        holder->takes_one_item = true;
    }
    listing_add(&holder->listing, span, false);
    return holder;
}

/* Whether the tokens from `first` to the cursor are one name, such as `a::b->c`. */
static bool starts_with_callee(const CppScanner *scanner, guint first)
{
    for (guint i = first; i < scanner->at; i++) {
        const CppToken *token = cpp_token(scanner->tokens, i);
        if (token->kind == CPP_NAME && cpp_token(scanner->tokens, i + 1)->kind == CPP_NAME)
            return false;
        if (token->kind != CPP_NAME && !strchr(".:->", *token->text))
            return false;
    }
    return true;
}

/* Whether `?`, `&&` or `||` stands between `first` and the cursor. */
static bool follows_choice(const CppScanner *scanner, guint first)
{
    for (guint i = first; i < scanner->at; i++) {
        const char *text = cpp_token(scanner->tokens, i)->text;
        if (*text == '?' || (strchr("&|", *text) && cpp_is(scanner->tokens, i + 1, text)))
            return true;
    }
    return false;
}

/* The call's name is at the cursor. `first` starts its statement. False if the call is not all of that. */
static bool read_call(CppScanner *scanner, const CppScope *scope, guint first, Site *site)
{
    const GArray *tokens = scanner->tokens;
    const CppToken *name = cpp_token(tokens, scanner->at);
    guint close = cpp_find_closing(tokens, scanner->at + 1);
    guint argument = scanner->at + 2;
    guint end = cpp_find_comma(tokens, argument, close);
    bool is_statement = cpp_is(tokens, close + 1, ";") && starts_with_callee(scanner, first) &&
                        cpp_token(tokens, first)->branch == cpp_token(tokens, close + 1)->branch;
    Holder *holder = is_statement ? hold_statement(scanner, scope, first, close + 1) : NULL;
    site_limit(site, cpp_formula_of_branch(&scanner->reader.translator, name->branch));
    site->callee = name->span;
    site->holder = scope->block ? holder : NULL;
    site->quote = cpp_quote_like;
    if (end < close)
        site_doubt(site, "with more arguments");
    if (follows_choice(scanner, first))
        site_doubt(site, "after ?, && or ||");
    cpp_read_item(&scanner->reader, argument, end, site, holder, holder ? holder->listing.items->len - 1 : 0);
    scanner->at = close + 1 + is_statement;
    return is_statement;
}

/* The `{` of the strings that the variable at the cursor starts with, is given or has inserted; else 0. */
static guint find_braces(const CppScanner *scanner)
{
    const GArray *tokens = scanner->tokens;
    guint at = scanner->at + 1;
    if (cpp_is(tokens, at, ".") && cpp_is(tokens, at + 1, "insert") && cpp_is(tokens, at + 2, "(")) {
        guint close = cpp_find_closing(tokens, at + 2);
        guint last = cpp_is(tokens, at + 3, "{") ? at + 3 : cpp_find_comma(tokens, at + 3, close) + 1;
        return last < close && cpp_is(tokens, last, "{") ? last : 0;
    }
    if (cpp_is(tokens, at, "["))
        while (at < tokens->len && !cpp_is(tokens, at - 1, "]"))
            at++;
    bool has_equals = cpp_is(tokens, at, "=");
    at += has_equals || cpp_is(tokens, at, "(");
    /* The name of a type may come first. */
    while (has_equals && (cpp_token(tokens, at)->kind == CPP_NAME ||
                          (at < tokens->len && strchr(":<>,*", *cpp_token(tokens, at)->text))))
        at++;
    return cpp_is(tokens, at, "{") ? at : 0;
}

/* Of the variable at the cursor, in the statement that starts at `first`. */
static CppLength find_length(const CppScanner *scanner, guint first)
{
    if (is_at(scanner, 1, "["))
        return is_at(scanner, 2, "]") ? CPP_LENGTH_DEDUCED : CPP_LENGTH_FIXED;
    for (guint i = first; i < scanner->at; i++)
        if (cpp_is(scanner->tokens, i, "array"))
            return cpp_is(scanner->tokens, i + 1, "<") ? CPP_LENGTH_FIXED : CPP_LENGTH_DEDUCED;
    bool is_untyped =
        scanner->at > first && cpp_is(scanner->tokens, scanner->at - 1, "auto") && is_at(scanner, 2, "{");
    return is_untyped ? CPP_LENGTH_DEDUCED : CPP_LENGTH_FREE;
}

static void read_braces(CppScanner *scanner, guint open, CppLength length, const Site *site)
{
    cpp_read_braces(&scanner->reader, open, length, site);
    scanner->at = cpp_find_closing(scanner->tokens, open) + 1;
}

static void doubt_earlier_strings(ListScan *scan, const char *variable)
{
    for (guint i = 0; i < scan->strings->len; i++)
        if (g_strcmp0(facets_get(list_scan_string(scan, i)->site->sources, FROM_VARIABLE), variable) == 0)
            list_scan_doubt_strings(scan, (StringRange){i, i + 1}, "later code may take it out");
}

static bool is_assigned(const CppScanner *scanner)
{
    return is_at(scanner, 1, "=") && !is_at(scanner, 2, "=");
}

/* Whether the variable at the cursor gets strings that are not in braces. Those of a lambda, of a function
 * of the file or of another place are read where they are written. */
static bool is_filled_by_code(const CppScanner *scanner)
{
    if (is_assigned(scanner)) {
        const char *source = cpp_token(scanner->tokens, scanner->at + 2)->text;
        return !find_part(scanner, scanner->at + 2, place_is_call) &&
               !cpp_callers_has_strings(scanner->callers, source) && !is_at(scanner, 2, "[");
    }
    bool is_inserted_into = scanner->at >= 2 && cpp_is(scanner->tokens, scanner->at - 1, "(") &&
                            g_str_has_suffix(cpp_token(scanner->tokens, scanner->at - 2)->text, "inserter");
    return is_inserted_into || (is_at(scanner, 1, "+") && is_at(scanner, 2, "=")) ||
           (is_at(scanner, 1, "<") && is_at(scanner, 2, "<"));
}

/* Tells whether it has read the statement to its end. It moves the cursor in any case. */
static bool read_variable(CppScanner *scanner, const CppScope *scope, guint first, const ListPart *part)
{
    static const char *const adding[] = {"emplace_back", "push_back", "emplace", "insert", NULL};
    static const char *const taking[] = {"erase", "clear", "pop_back", "assign", "resize", "swap", NULL};
    const char *name = cpp_token(scanner->tokens, scanner->at)->text;
    const char *method = is_at(scanner, 1, ".") ? cpp_token(scanner->tokens, scanner->at + 2)->text : "";
    if (g_strv_contains(taking, method) || (scanner->at == first && is_assigned(scanner)))
        doubt_earlier_strings(scanner->reader.scan, name);
    guint open = find_braces(scanner);
    if (open) {
        read_braces(scanner, open, find_length(scanner, first), start_site(scanner, scope, part, name));
        return false;
    }
    if (g_strv_contains(adding, method) && is_at(scanner, 3, "(")) {
        scanner->at += 2;
        return read_call(scanner, scope, first, start_site(scanner, scope, part, name));
    }
    if (g_strv_contains(taking, method) || is_filled_by_code(scanner))
        cpp_pass_over(&scanner->reader, scanner->at, MIN(scanner->at + 3, scanner->tokens->len),
                      "changes the list in a way that is not followed");
    g_hash_table_add(scanner->found, (ListPart *)part);
    scanner->at++;
    return false;
}

static bool read_statement(CppScanner *scanner, CppScope scope);

/* Whether the cursor is in the next branch of an `#if` that has `branch`. */
static bool is_in_next_branch(const CppScanner *scanner, const CppBranch *branch)
{
    const CppBranch *next = cpp_token(scanner->tokens, scanner->at)->branch;
    return branch && next && next->previous == branch;
}

/* Tells whether it may leave the function or the loop. */
static bool read_block(CppScanner *scanner, CppScope scope)
{
    g_autoptr(Condition) rest = NULL;
    bool may_leave = false;
    scope.block = list_scan_add_holder(scanner->reader.scan, listing_of_lines("//"));
    while (scanner->at < scanner->tokens->len && !is_at(scanner, 0, "}")) {
        const CppBranch *branch = cpp_token(scanner->tokens, scanner->at)->branch;
        may_leave |= read_statement(scanner, scope);
        if (may_leave && !rest && !is_in_next_branch(scanner, branch)) {
            rest =
                formula_and(condition_copy(scope.formula), condition_unknown("no earlier way out is taken"));
            scope.formula = rest;
        }
    }
    scanner->at++;
    return may_leave;
}

/* Takes `test`. */
static bool read_under(CppScanner *scanner, CppScope scope, Condition *test)
{
    g_autoptr(Condition) formula = formula_and(condition_copy(scope.formula), test);
    scope.formula = formula;
    scope.block = NULL;
    const CppBranch *around = cpp_token(scanner->tokens, scanner->at - 1)->branch;
    const CppBranch *own = NULL;
    bool may_leave = false;
    /* Each branch of an `#if` may give the one statement. */
    do {
        own = cpp_token(scanner->tokens, scanner->at)->branch;
        may_leave |= read_statement(scanner, scope);
    } while (own != around && is_in_next_branch(scanner, own) && !is_at(scanner, 0, "}"));
    return may_leave;
}

static bool is_at_label(const CppScanner *scanner)
{
    bool is_name = cpp_token(scanner->tokens, scanner->at)->kind == CPP_NAME;
    return is_at(scanner, 0, "case") || (is_name && is_at(scanner, 1, ":") && !is_at(scanner, 2, ":"));
}

/* A label needs a statement after it. */
static bool read_labelled(CppScanner *scanner, CppScope scope)
{
    while (scanner->at < scanner->tokens->len && is_at_label(scanner)) {
        while (scanner->at < scanner->tokens->len && (!is_at(scanner, 0, ":") || is_at(scanner, 1, ":")))
            scanner->at += is_at(scanner, 0, ":") ? 2 : 1;
        scanner->at++;
    }
    scope.block = NULL;
    return read_statement(scanner, scope);
}

static bool read_control(CppScanner *scanner, CppScope scope)
{
    const char *keyword = cpp_token(scanner->tokens, scanner->at)->text;
    guint open = scanner->at + 1 + is_at(scanner, 1, "constexpr");
    guint close = cpp_find_closing(scanner->tokens, open);
    scanner->at = close + 1;
    if (!g_str_equal(keyword, "if"))
        return read_under(scanner, scope, condition_unknown(keyword));
    g_autoptr(Condition) test =
        cpp_formula_of_test(&scanner->reader.translator, scanner->tokens, open + 1, close);
    bool may_leave = read_under(scanner, scope, condition_copy(test));
    if (!is_at(scanner, 0, "else"))
        return may_leave;
    scanner->at++;
    return read_under(scanner, scope, formula_not(g_steal_pointer(&test))) || may_leave;
}

static bool is_definition(const CppScanner *scanner)
{
    guint after = cpp_find_closing(scanner->tokens, scanner->at + 1) + 1;
    while (cpp_token(scanner->tokens, after)->kind == CPP_NAME)
        after++;
    return cpp_is(scanner->tokens, after, "{");
}

/* Notes the name at the cursor, if it is that of a function or a lambda that is defined or called here. */
static void note_function(const CppScanner *scanner, const CppScope *scope, CppScope *inner)
{
    const CppToken *name = cpp_token(scanner->tokens, scanner->at);
    bool has_parentheses = is_at(scanner, 1, "(");
    if (has_parentheses ? is_definition(scanner) : is_assigned(scanner) && is_at(scanner, 2, "["))
        inner->owner = name;
    else if (has_parentheses)
        cpp_callers_add_call(scanner->callers, name, scope->owner, scope->formula);
}

/* Tells whether the statement has ended. `inner` is the scope for the statement's block. */
static bool read_name(CppScanner *scanner, const CppScope *scope, guint first, CppScope *inner)
{
    note_function(scanner, scope, inner);
    const char *name = cpp_token(scanner->tokens, scanner->at)->text;
    const ListPart *call = is_at(scanner, 1, "(") ? find_part(scanner, scanner->at, place_is_call) : NULL;
    const ListPart *variable = find_part(scanner, scanner->at, place_is_variable);
    if (is_at(scanner, 1, "{") || is_at(scanner, 1, "="))
        g_ptr_array_add(scanner->variables, (char *)name);
    if (call && is_definition(scanner)) {
        inner->function = call;
    } else if (call && !is_at(scanner, 2, "{") && !is_at(scanner, 2, ")")) {
        return read_call(scanner, scope, first, start_site(scanner, scope, call, name));
    } else if (variable) {
        return read_variable(scanner, scope, first, variable);
    } else if (scope->function && g_str_equal(name, "return") && find_braces(scanner)) {
        read_braces(scanner, find_braces(scanner), CPP_LENGTH_FREE,
                    start_site(scanner, scope, scope->function, scope->function->place));
        return false;
    }
    scanner->at++;
    return false;
}

static bool read_body(CppScanner *scanner, const CppScope *scope, CppScope inner)
{
    const ListScan *scan = scanner->reader.scan;
    guint first = scan->strings->len;
    bool may_leave = read_block(scanner, inner);
    if (inner.owner != scope->owner)
        cpp_callers_add_function(scanner->callers, inner.owner, list_scan_strings_since(scan, first));
    return may_leave;
}

/* Any statement but `if` and its like. Braces in it are read as a block, which other braces survive. */
static bool read_plain_statement(CppScanner *scanner, CppScope scope)
{
    guint first = scanner->at;
    bool leaves = is_at(scanner, 0, "return") || is_at(scanner, 0, "continue") || is_at(scanner, 0, "break");
    CppScope inner = scope;
    for (int parentheses = 0; scanner->at < scanner->tokens->len && !is_at(scanner, 0, "}");) {
        if (cpp_token(scanner->tokens, scanner->at)->kind == CPP_NAME) {
            if (read_name(scanner, &scope, first, &inner))
                break;
            continue;
        }
        char symbol = *cpp_token(scanner->tokens, scanner->at++)->text;
        parentheses += (symbol == '(') - (symbol == ')');
        if (symbol == '{' && read_body(scanner, &scope, inner))
            leaves |= cpp_is(scanner->tokens, first, "{") || cpp_is(scanner->tokens, first, "try");
        if (symbol == ';' || (symbol == '{' && parentheses <= 0))
            break;
    }
    return leaves;
}

static bool read_statement(CppScanner *scanner, CppScope scope)
{
    static const char *const controls[] = {"if", "for", "while", "switch", "catch", NULL};
    if (++scope.depth > MOST_NESTING) {
        scanner->is_too_deep = true;
        scanner->at = scanner->tokens->len;
        return false;
    }
    if (g_strv_contains(controls, cpp_token(scanner->tokens, scanner->at)->text))
        return read_control(scanner, scope);
    if (is_at_label(scanner))
        return read_labelled(scanner, scope);
    if (is_at(scanner, 0, "do") || is_at(scanner, 0, "else")) {
        const char *keyword = cpp_token(scanner->tokens, scanner->at++)->text;
        return read_under(scanner, scope, condition_unknown(keyword));
    }
    return read_plain_statement(scanner, scope);
}

bool scan_cpp(ListScan *scan, GError **error)
{
    CppSource *source = cpp_parse(scan->path, scan->text, error);
    if (!source)
        return false;
    scan->tree = source;
    scan->free_tree = (GDestroyNotify)cpp_source_free;
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) variables = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(CppCallers) callers = cpp_callers_new();
    CppScanner scanner = {
        .reader = {.scan = scan, .translator = {source, scan->description}, .tokens = source->tokens},
        .tokens = source->tokens,
        .found = found,
        .variables = variables,
        .callers = callers,
    };
    g_autoptr(Condition) always = formula_true();
    /* Branches of an `#if` may each close the same brace. */
    while (scanner.at < source->tokens->len)
        read_block(&scanner, (CppScope){.formula = always});
    if (scanner.is_too_deep)
        return fail_at(error, scan->path, 0, "its statements nest deeper than the limit of %d", MOST_NESTING);
    cpp_callers_doubt(callers, scan);
    cpp_report_macros(&scanner.reader);
    return places_report_missing(scan, found, (const char *const *)variables->pdata, error);
}
