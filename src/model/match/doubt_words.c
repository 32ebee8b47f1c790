#include "model/match/doubt_words.h"

#include "base/digest.h"

typedef struct {
    DoubtKind kind;
    guint place;
    GPtrArray *choices; /* for each of its words, a GStrv of those that may stand there */
} Phrase;

struct DoubtWords {
    GPtrArray *phrases;
    GHashTable *by_first_word; /* of arrays of Phrase */
    guint place_count;
    GHashTable *hits_by_text; /* thousands of entries can share a reason */
};

static void phrase_free(Phrase *phrase)
{
    g_ptr_array_unref(phrase->choices);
    g_free(phrase);
}

DoubtWords *doubt_words_new(void)
{
    DoubtWords *words = g_new0(DoubtWords, 1);
    words->phrases = g_ptr_array_new_with_free_func((GDestroyNotify)phrase_free);
    words->by_first_word =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    words->hits_by_text =
        g_hash_table_new_full(digest_string_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    return words;
}

void doubt_words_free(DoubtWords *words)
{
    g_hash_table_unref(words->by_first_word);
    g_ptr_array_unref(words->phrases);
    g_hash_table_unref(words->hits_by_text);
    g_free(words);
}

guint doubt_words_new_place(DoubtWords *words)
{
    return ++words->place_count;
}

/* The bytes in the character at `at`, if it is a letter or a digit; else 0. */
static size_t letter_length(const char *at)
{
    if ((guchar)*at < 0x80)
        return g_ascii_isalnum(*at) ? 1 : 0;
    gunichar letter = g_utf8_get_char_validated(at, -1);
    return g_unichar_isalnum(letter) ? (size_t)(g_utf8_next_char(at) - at) : 0;
}

/* Moves `span` on to the next word, and copies that in lower case. A number ends its word, so that "16GB" is
 * "16 GB". */
static bool next_word(const char *text, Span *span, GString *word)
{
    size_t start = span->end;
    while (text[start] && !letter_length(text + start))
        start++;
    size_t end = start + strspn(text + start, G_CSET_DIGITS);
    if (end == start)
        while (letter_length(text + end))
            end += letter_length(text + end);
    *span = (Span){.start = start, .end = end};
    g_string_append_len(g_string_truncate(word, 0), text + start, (gssize)(end - start));
    g_string_ascii_down(word);
    return end > start;
}

static GPtrArray *parse_choices(const char *phrase)
{
    GPtrArray *choices = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GStrvBuilder) choice = g_strv_builder_new();
    g_autoptr(GString) word = g_string_new(NULL);
    Span span = {0};
    while (next_word(phrase, &span, word)) {
        g_strv_builder_add(choice, word->str);
        if (phrase[span.end] != '|' || !letter_length(phrase + span.end + 1))
            g_ptr_array_add(choices, g_strv_builder_end(choice));
    }
    return choices;
}

bool doubt_words_add(DoubtWords *words, DoubtKind kind, guint place, const char *phrase, GError **error)
{
    g_autoptr(GPtrArray) choices = parse_choices(phrase);
    if (!choices->len)
        return fail(error, "'%s' has no word in it: only letters and digits count", phrase);
    g_hash_table_remove_all(words->hits_by_text);
    Phrase *added = g_new(Phrase, 1);
    *added = (Phrase){.kind = kind, .place = place, .choices = g_steal_pointer(&choices)};
    g_ptr_array_add(words->phrases, added);
    for (char **first = added->choices->pdata[0]; *first; first++) {
        if (!g_hash_table_contains(words->by_first_word, *first))
            g_hash_table_insert(words->by_first_word, *first, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(words->by_first_word, *first), added);
    }
    return true;
}

/* `span` has the phrase's first word, and grows to its last. */
static bool match_rest(const Phrase *phrase, const char *text, Span *span, GString *word)
{
    Span next = *span;
    for (guint i = 1; i < phrase->choices->len; i++)
        if (!next_word(text, &next, word) || !g_strv_contains(phrase->choices->pdata[i], word->str))
            return false;
    span->end = next.end;
    return true;
}

static bool is_negation(const char *word)
{
    return g_str_equal(word, "no") || g_str_equal(word, "non") || g_str_equal(word, "without");
}

static GArray *search(const DoubtWords *words, const char *text)
{
    GArray *hits = g_array_new(FALSE, FALSE, sizeof(DoubtHit));
    g_autoptr(GString) word = g_string_new(NULL);
    Span span = {0};
    bool follows_negation = false;
    while (next_word(text, &span, word)) {
        const GPtrArray *phrases = g_hash_table_lookup(words->by_first_word, word->str);
        bool negates = is_negation(word->str);
        for (guint i = 0; phrases && i < phrases->len; i++) {
            const Phrase *phrase = phrases->pdata[i];
            DoubtHit hit = {
                .kind = phrase->kind, .place = phrase->place, .span = span, .is_negated = follows_negation};
            if (match_rest(phrase, text, &hit.span, word))
                g_array_append_val(hits, hit);
        }
        follows_negation = negates;
    }
    return hits;
}

const GArray *doubt_words_find(const DoubtWords *words, const char *text)
{
    GArray *hits = g_hash_table_lookup(words->hits_by_text, text);
    if (!hits) {
        hits = search(words, text);
        g_hash_table_insert(words->hits_by_text, g_strdup(text), hits);
    }
    return hits;
}

bool doubt_words_name_place(const DoubtWords *words, const char *name, guint place)
{
    if (!name)
        return false;
    const GArray *hits = doubt_words_find(words, name);
    for (guint i = 0; i < hits->len; i++) {
        const DoubtHit *hit = &g_array_index(hits, DoubtHit, i);
        if (hit->place == place && !hit->is_negated)
            return true;
    }
    return false;
}
