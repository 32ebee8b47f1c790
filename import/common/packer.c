#include "import/common/packer.h"

/* A number takes seven bits of each byte, the lowest first. The eighth says that more follow. */
enum { DIGIT_BITS = 7, MORE_FOLLOWS = 1 << DIGIT_BITS };

static guint64 note_damage(Packer *packer)
{
    packer->is_damaged = true;
    packer->at = packer->end;
    return 0;
}

static guint64 read_number(Packer *packer, guint64 most)
{
    guint64 number = 0;
    for (unsigned shift = 0; packer->at < packer->end && shift < 64; shift += DIGIT_BITS) {
        guint8 byte = *packer->at++;
        number |= (guint64)(byte % MORE_FOLLOWS) << shift;
        if (byte < MORE_FOLLOWS)
            return number <= most ? number : note_damage(packer);
    }
    return note_damage(packer);
}

guint64 pack_number(Packer *packer, guint64 number, guint64 most)
{
    if (packer_is_reading(packer))
        return read_number(packer, most);
    guint64 rest = number;
    for (; rest >= MORE_FOLLOWS; rest /= MORE_FOLLOWS)
        g_byte_array_append(packer->written, &(guint8){MORE_FOLLOWS | rest % MORE_FOLLOWS}, 1);
    g_byte_array_append(packer->written, &(guint8){(guint8)rest}, 1);
    return number;
}

guint pack_count(Packer *packer, guint count)
{
    count = (guint)pack_number(packer, count, G_MAXUINT);
    if (packer_is_reading(packer) && count > (size_t)(packer->end - packer->at))
        return (guint)note_damage(packer);
    return count;
}

void pack_bool(Packer *packer, bool *truth)
{
    *truth = pack_number(packer, *truth, 1);
}

void pack_line(Packer *packer, unsigned *line)
{
    *line = (unsigned)pack_number(packer, *line, G_MAXUINT);
}

void pack_span(Packer *packer, Span *span)
{
    span->end = pack_number(packer, span->end, G_MAXINT);
    span->start = pack_number(packer, span->start, span->end);
}

void pack_text(Packer *packer, char **text)
{
    if (!packer_is_reading(packer)) {
        guint length = pack_count(packer, (guint)strlen(*text));
        g_byte_array_append(packer->written, (guint8 *)*text, length);
        return;
    }
    guint length = pack_count(packer, 0);
    *text = g_strndup((const char *)packer->at, length);
    packer->at += length;
}

void pack_optional_text(Packer *packer, char **text)
{
    bool is_there = pack_number(packer, *text != NULL, 1);
    if (packer_is_reading(packer) ? is_there : *text != NULL)
        pack_text(packer, text);
}

void pack_texts(Packer *packer, GPtrArray *texts)
{
    g_ptr_array_set_size(texts, (int)pack_count(packer, texts->len));
    for (guint i = 0; i < texts->len; i++)
        pack_text(packer, (char **)&texts->pdata[i]);
}
