/* Turns a record into bytes, or bytes into a record. One function lists the record's fields for both ways. */
#pragma once

#include "base/splice.h"

typedef struct {
    GByteArray *written;    /* NULL while reading */
    const guint8 *at, *end; /* what is left to read */
    bool is_damaged;        /* the record that was read is fit only to be freed */
} Packer;

static inline bool packer_is_reading(const Packer *packer)
{
    return !packer->written;
}

/* Each gives back the value: the one that it has written, or the one that it has read in its place. */
guint64 pack_number(Packer *packer, guint64 number, guint64 most);
/* Of items that follow. */
guint pack_count(Packer *packer, guint count);

void pack_bool(Packer *packer, bool *truth);
void pack_line(Packer *packer, unsigned *line);
void pack_span(Packer *packer, Span *span);
/* Reading never gives NULL. */
void pack_text(Packer *packer, char **text);
void pack_optional_text(Packer *packer, char **text);
/* `texts` frees its items. */
void pack_texts(Packer *packer, GPtrArray *texts);
