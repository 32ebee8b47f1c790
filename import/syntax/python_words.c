#include "import/syntax/python_words.h"

enum {
    BINARY = WORD_NEEDS_VALUE_BEFORE | WORD_NEEDS_VALUE_AFTER,
    SIGN = WORD_STARTS_VALUE | WORD_NEEDS_VALUE_AFTER,
    PREFIX = SIGN | WORD_NEVER_AFTER_VALUE,
    STATEMENT = WORD_ONLY_STARTS_STATEMENT,
    HEADING = WORD_ONLY_STARTS_STATEMENT | WORD_STARTS_HEADING,
};

/* The words that start with one character; a longer symbol comes before its own beginning. */
#define WORDS(...) ((const PyWord[]){__VA_ARGS__, {""}})

static const PyWord *const words[256] = {
    ['a'] = WORDS({"assert", STATEMENT | WORD_NEEDS_VALUE_AFTER}, {"and", BINARY, LEVEL_AND}, {"as", BINARY},
                  {"async", WORD_STARTS_HEADING}, {"await", PREFIX}),
    ['b'] = WORDS({"break", STATEMENT}),
    ['c'] = WORDS({"class", HEADING | WORD_NEEDS_VALUE_AFTER}, {"continue", STATEMENT}),
    ['d'] = WORDS({"def", HEADING | WORD_NEEDS_VALUE_AFTER}, {"del", STATEMENT | WORD_NEEDS_VALUE_AFTER}),
    ['e'] =
        WORDS({"else", WORD_STARTS_HEADING}, {"elif", HEADING | WORD_NEEDS_VALUE_AFTER}, {"except", HEADING}),
    ['f'] = WORDS({"for", WORD_STARTS_HEADING | WORD_NEEDS_VALUE_AFTER}, {"from", WORD_NEEDS_VALUE_AFTER},
                  {"finally", HEADING}),
    ['g'] = WORDS({"global", STATEMENT | WORD_NEEDS_VALUE_AFTER}),
    ['i'] = WORDS({"if", WORD_STARTS_HEADING | WORD_NEEDS_VALUE_AFTER}, {"in", BINARY, LEVEL_COMPARE},
                  {"is", BINARY, LEVEL_COMPARE}, {"import", WORD_NEEDS_VALUE_AFTER}),
    ['l'] = WORDS({"lambda", WORD_STARTS_VALUE | WORD_NEVER_AFTER_VALUE}),
    ['n'] = WORDS({"not", SIGN, LEVEL_COMPARE}, {"nonlocal", STATEMENT | WORD_NEEDS_VALUE_AFTER}),
    ['o'] = WORDS({"or", BINARY, LEVEL_OR}),
    ['p'] = WORDS({"pass", STATEMENT}),
    ['r'] = WORDS({"return", STATEMENT}, {"raise", STATEMENT}),
    ['t'] = WORDS({"try", HEADING}),
    ['w'] = WORDS({"with", HEADING | WORD_NEEDS_VALUE_AFTER}, {"while", HEADING | WORD_NEEDS_VALUE_AFTER}),
    ['y'] = WORDS({"yield", WORD_STARTS_VALUE | WORD_NEVER_AFTER_VALUE}),

    ['('] = WORDS({"(", WORD_OPENS | WORD_STARTS_VALUE}),
    ['['] = WORDS({"[", WORD_OPENS | WORD_STARTS_VALUE}),
    ['{'] = WORDS({"{", WORD_OPENS | WORD_STARTS_VALUE | WORD_NEVER_AFTER_VALUE}),
    [')'] = WORDS({")", WORD_CLOSES | WORD_ENDS_VALUE}),
    [']'] = WORDS({"]", WORD_CLOSES | WORD_ENDS_VALUE}),
    ['}'] = WORDS({"}", WORD_CLOSES | WORD_ENDS_VALUE}),
    [','] = WORDS({",", WORD_NEEDS_VALUE_BEFORE}),
    [';'] = WORDS({";"}),
    ['.'] = WORDS({"...", WORD_VALUE}, {".", BINARY}),
    [':'] = WORDS({":=", BINARY}, {":"}),
    ['='] = WORDS({"==", BINARY, LEVEL_COMPARE}, {"=", BINARY}),
    ['!'] = WORDS({"!=", BINARY, LEVEL_COMPARE}),
    ['<'] = WORDS({"<<=", BINARY}, {"<<", BINARY, LEVEL_SHIFT}, {"<=", BINARY, LEVEL_COMPARE},
                  {"<", BINARY, LEVEL_COMPARE}),
    ['>'] = WORDS({">>=", BINARY}, {">>", BINARY, LEVEL_SHIFT}, {">=", BINARY, LEVEL_COMPARE},
                  {">", BINARY, LEVEL_COMPARE}),
    ['+'] = WORDS({"+=", BINARY}, {"+", SIGN, LEVEL_SUM}),
    ['-'] = WORDS({"-=", BINARY}, {"->", BINARY}, {"-", SIGN, LEVEL_SUM}),
    ['~'] = WORDS({"~", PREFIX}),
    /* These two also stand alone among parameters. */
    ['*'] = WORDS({"**=", BINARY}, {"**", SIGN, LEVEL_POWER}, {"*=", BINARY},
                  {"*", WORD_STARTS_VALUE, LEVEL_PRODUCT}),
    ['/'] = WORDS({"//=", BINARY}, {"//", BINARY, LEVEL_PRODUCT}, {"/=", BINARY}, {"/", 0, LEVEL_PRODUCT}),
    ['%'] = WORDS({"%=", BINARY}, {"%", BINARY, LEVEL_PRODUCT}),
    ['@'] = WORDS({"@=", BINARY}, {"@", BINARY, LEVEL_PRODUCT}),
    ['&'] = WORDS({"&=", BINARY}, {"&", BINARY, LEVEL_BIT_AND}),
    ['|'] = WORDS({"|=", BINARY}, {"|", BINARY, LEVEL_BIT_OR}),
    ['^'] = WORDS({"^=", BINARY}, {"^", BINARY, LEVEL_XOR}),
};

/* The word's length if the text starts with it; else 0. */
static size_t match_length(const PyWord *word, const char *at)
{
    size_t length = 0;
    for (; word->text[length]; length++)
        if (word->text[length] != at[length])
            return 0;
    return length;
}

const PyWord *python_keyword(const char *name, size_t length)
{
    for (const PyWord *word = words[(guchar)*name]; word && *word->text; word++)
        if (match_length(word, name) == length)
            return word;
    return NULL;
}

const PyWord *python_symbol(const char *at)
{
    for (const PyWord *word = words[(guchar)*at]; word && *word->text; word++)
        if (match_length(word, at))
            return word;
    return NULL;
}
