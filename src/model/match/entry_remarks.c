#include "model/match/entry_remarks.h"

#include "base/text.h"
#include "model/match/test_forms.h"

static bool says_keep(const char *comments)
{
    const size_t name_length = strlen("unskip");
    for (const char *colon = comments; colon && (colon = strchr(colon, ':')); colon++) {
        if ((size_t)(colon - comments) < name_length ||
            g_ascii_strncasecmp(colon - name_length, "unskip", name_length) != 0)
            continue;
        const char *word = colon + 1;
        word += strspn(word, " \t");
        if (g_ascii_strncasecmp(word, "keep", strlen("keep")) == 0 && !g_ascii_isalnum(word[strlen("keep")]))
            return true;
    }
    return false;
}

static void sign_free(DoubtSign *sign)
{
    g_free(sign->words);
    g_free(sign);
}

static void add_sign(EntryDoubt *doubt, DoubtKind kind, guint place, const char *words)
{
    if (!doubt->signs)
        doubt->signs = g_ptr_array_new_with_free_func((GDestroyNotify)sign_free);
    gint position = 0;
    for (guint i = 0; i < doubt->signs->len; i++) {
        const DoubtSign *other = doubt->signs->pdata[i];
        if (other->kind == kind && other->place == place)
            return;
        position += other->kind >= kind;
    }
    DoubtSign *sign = g_new(DoubtSign, 1);
    *sign = (DoubtSign){.kind = kind, .place = place, .words = words ? text_on_one_line(words) : NULL};
    g_ptr_array_insert(doubt->signs, position, sign);
}

/* Whether the entry holds only on that platform, or only off it. Its proof then comes from where it holds. */
static bool expresses_place(const Entry *entry, const DoubtWords *words, guint place)
{
    for (guint i = 0; i < entry->match->clauses->len; i++) {
        const Clause *clause = selector_at(entry->match, i);
        /* The name of a test or an op says nothing about where it runs. */
        if (g_strv_contains((const char *const[]){"test", "suite", "name", "op", NULL}, clause->key) ||
            test_form_is_key(clause->key))
            continue;
        bool all_name_it = true;
        for (guint j = 0; j < clause->patterns->len; j++)
            all_name_it &=
                doubt_words_name_place(words, ((Pattern *)clause->patterns->pdata[j])->text, place);
        if (all_name_it)
            return true;
    }
    return false;
}

/* Whether every way to meet the condition goes through a test of that platform. */
static bool turns_on_place(const Condition *condition, const DoubtWords *words, guint place)
{
    if (condition->kind != CONDITION_AND && condition->kind != CONDITION_OR &&
        condition->kind != CONDITION_NOT)
        return doubt_words_name_place(words, condition->key, place) ||
               doubt_words_name_place(words, condition->value, place);
    guint naming = 0;
    for (guint i = 0; i < condition->operands->len; i++)
        naming += turns_on_place(condition_operand(condition, i), words, place);
    return condition->kind == CONDITION_OR ? naming == condition->operands->len : naming > 0;
}

static bool is_own_place(const Entry *entry, const DoubtWords *words, guint place)
{
    return expresses_place(entry, words, place) || (entry->when && turns_on_place(entry->when, words, place));
}

static void read_text(Entry *entry, const DoubtWords *words, const char *text)
{
    if (!text)
        return;
    const GArray *hits = doubt_words_find(words, text);
    for (guint i = 0; i < hits->len; i++) {
        const DoubtHit *hit = &g_array_index(hits, DoubtHit, i);
        if (hit->kind == DOUBT_PLATFORM && is_own_place(entry, words, hit->place))
            continue;
        g_autofree char *found = g_strndup(text + hit->span.start, hit->span.end - hit->span.start);
        add_sign(&entry->doubt, hit->kind, hit->place, found);
    }
}

void entry_read_remarks(Entry *entry, const DoubtWords *words)
{
    EntryDoubt *doubt = &entry->doubt;
    entry->is_kept = says_keep(entry->notes.comments);
    entry->by_design |= entry->is_kept;
    read_text(entry, words, entry->notes.reason);
    read_text(entry, words, entry->notes.comments);
    if (doubt->is_lenient)
        add_sign(doubt, DOUBT_FLAKY, 0, "strict=False");
    if (doubt->has_empty_body)
        add_sign(doubt, DOUBT_EMPTY, 0, NULL);
    if (!doubt->signs)
        return;
    const DoubtSign *gravest = doubt->signs->pdata[0];
    doubt->kind = gravest->kind;
    doubt->sign = g_strdup(gravest->words);
}
