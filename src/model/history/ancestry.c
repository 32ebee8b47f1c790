#include "model/history/ancestry.h"

enum { WORD_BITS = 64 };

/* Most revisions contain nearly all the older ones, so only the exceptions need bits. */
typedef struct {
    guint whole_words; /* it contains every revision that these words would stand for */
    guint64 *bits;     /* for the revisions from there up to its own */
} Contents;

struct Ancestry {
    GArray *contents; /* by revision */
};

static void contents_clear(void *contents)
{
    g_free(((Contents *)contents)->bits);
}

Ancestry *ancestry_new(void)
{
    Ancestry *ancestry = g_new(Ancestry, 1);
    ancestry->contents = g_array_new(FALSE, TRUE, sizeof(Contents));
    g_array_set_clear_func(ancestry->contents, contents_clear);
    g_array_set_size(ancestry->contents, 1);
    return ancestry;
}

void ancestry_free(Ancestry *ancestry)
{
    g_array_unref(ancestry->contents);
    g_free(ancestry);
}

static guint64 bit_of(Revision revision)
{
    return (guint64)1 << revision % WORD_BITS;
}

static guint64 word_of(const Ancestry *ancestry, Revision revision, guint word)
{
    const Contents *contents = &g_array_index(ancestry->contents, Contents, revision);
    if (!revision || word > revision / WORD_BITS)
        return 0;
    return word < contents->whole_words ? G_MAXUINT64 : contents->bits[word - contents->whole_words];
}

Revision ancestry_add(Ancestry *ancestry, const Revision *parents, guint count)
{
    Revision revision = ancestry->contents->len;
    guint last_word = revision / WORD_BITS;
    g_autofree guint64 *words = g_new0(guint64, last_word + 1);
    for (guint i = 0; i < count; i++)
        for (guint word = 0; word <= last_word; word++)
            words[word] |= word_of(ancestry, parents[i], word);
    /* There is no revision 0, and its bit must not keep the first word from being whole. */
    words[0] |= bit_of(0);
    words[last_word] |= bit_of(revision);
    Contents contents = {0};
    while (contents.whole_words < last_word && words[contents.whole_words] == G_MAXUINT64)
        contents.whole_words++;
    guint kept = last_word + 1 - contents.whole_words;
    contents.bits = g_memdup2(words + contents.whole_words, kept * sizeof *words);
    g_array_append_val(ancestry->contents, contents);
    return revision;
}

bool ancestry_contains(const Ancestry *ancestry, Revision newer, Revision older)
{
    return older && word_of(ancestry, newer, older / WORD_BITS) & bit_of(older);
}
