/* XXH3 digests, which identify files, runs, failure texts and entries. They are stored: never change them. */
#pragma once

#include <glib.h>

typedef struct {
    char hex[33];
} Digest;

typedef struct Hasher Hasher;

Hasher *hasher_new(void);
void hasher_free(Hasher *hasher);
void hasher_add(Hasher *hasher, const void *bytes, size_t length);
/* Adds a whole field: "ab", "c" differs from "a", "bc". NULL is the empty field. */
void hasher_add_field(Hasher *hasher, const char *text);
Digest hasher_digest(const Hasher *hasher);
/* What a hasher gives for these bytes alone. */
Digest digest_bytes(const void *bytes, size_t length);

typedef struct {
    guint64 low, high;
} WideHash;

/* Wide enough to stand for the text. */
WideHash digest_wide(const char *text);
WideHash digest_wide_bytes(const void *bytes, size_t length);
gint64 digest_pair(const char *first, const char *second);
/* A GHashFunc that is faster than g_str_hash on long names. */
guint digest_string_hash(gconstpointer text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hasher, hasher_free)
