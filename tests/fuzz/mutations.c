#include "tests/fuzz/mutations.h"

enum { MOST_CHANGES = 3, MOST_SPAN = 12 };

typedef enum { CHANGE_PIECE, CHANGE_BYTE, CHANGE_DELETE, CHANGE_REPEAT, CHANGE_CUT_OFF } Change;

/* Divided by bars. */
static const char all_pieces[] =
    " |\t|\n|\r|\r\n|\"|'|é|\xF0\x9F\x98\x80|\xEF\xBB\xBF|:|-|.|0|1|"
    "<|>|/>|</"
    "|=|&|;|]|]]>|&lt;|&amp;|&#38;|&#10;|&#13;|&#x41;|&#X41;|&#0;|&#;|&nbsp;|<![CDATA[|<![CDATA[a]]>|"
    "<!--a-->|<?a b?>|<a>|</a>|<a/>|<a:b/>|<bad-start/>|<bad-end/>| name=\"a\"| xmlns=\"a\"| a:b='c'|"
    "{|}|[|,|\\|\\n|\\u00e9|\\ud83d|\\ude00|\\u0000|e|E+|-0|1e999|12345678901234567890|null|true|NaN|/*a*/|"
    "\"test\":1,";

static void change(GString *text, GRand *chance)
{
    static const Change changes[] = {CHANGE_PIECE,  CHANGE_PIECE,  CHANGE_PIECE,  CHANGE_PIECE,
                                     CHANGE_PIECE,  CHANGE_BYTE,   CHANGE_DELETE, CHANGE_DELETE,
                                     CHANGE_REPEAT, CHANGE_CUT_OFF};
    g_auto(GStrv) pieces = g_strsplit(all_pieces, "|", -1);
    gssize at = g_rand_int_range(chance, 0, (int)text->len + 1);
    gssize span = g_rand_int_range(chance, 1, MOST_SPAN);
    span = MIN(span, (gssize)text->len - at);
    switch (changes[g_rand_int_range(chance, 0, G_N_ELEMENTS(changes))]) {
    case CHANGE_PIECE: g_string_insert(text, at, pieces[g_rand_int(chance) % g_strv_length(pieces)]); break;
    case CHANGE_BYTE: g_string_insert_c(text, at, (char)g_rand_int(chance)); break;
    case CHANGE_DELETE: g_string_erase(text, at, span); break;
    case CHANGE_REPEAT: g_string_insert_len(text, at, text->str + at, span); break;
    case CHANGE_CUT_OFF: g_string_truncate(text, (gsize)at); break;
    }
}

void mutate(GString *text, GRand *chance)
{
    for (int count = g_rand_int_range(chance, 1, MOST_CHANGES + 1); count > 0; count--)
        change(text, chance);
}
