#include "base/digest.h"

#include <xxhash.h>

Hasher *hasher_new(void)
{
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);
    return (Hasher *)state;
}

void hasher_free(Hasher *hasher)
{
    XXH3_freeState((XXH3_state_t *)hasher);
}

void hasher_add(Hasher *hasher, const void *bytes, size_t length)
{
    XXH3_128bits_update((XXH3_state_t *)hasher, bytes, length);
}

void hasher_add_field(Hasher *hasher, const char *text)
{
    if (!text)
        text = "";
    hasher_add(hasher, text, strlen(text) + 1);
}

static Digest spell(XXH128_hash_t value)
{
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, value);
    /* Each entry's id needs one, and printf takes longer than the hashing. */
    static const char digits[] = "0123456789abcdef";
    Digest digest = {0};
    for (size_t i = 0; i < sizeof hash.digest; i++) {
        digest.hex[2 * i] = digits[hash.digest[i] / 16];
        digest.hex[2 * i + 1] = digits[hash.digest[i] % 16];
    }
    return digest;
}

Digest hasher_digest(const Hasher *hasher)
{
    return spell(XXH3_128bits_digest((const XXH3_state_t *)hasher));
}

Digest digest_bytes(const void *bytes, size_t length)
{
    return spell(XXH3_128bits(bytes, length));
}

WideHash digest_wide(const char *text)
{
    return digest_wide_bytes(text, strlen(text));
}

WideHash digest_wide_bytes(const void *bytes, size_t length)
{
    XXH128_hash_t hash = XXH3_128bits(bytes, length);
    return (WideHash){.low = hash.low64, .high = hash.high64};
}

gint64 digest_pair(const char *first, const char *second)
{
    return (gint64)XXH3_64bits_withSeed(second, strlen(second), XXH3_64bits(first, strlen(first)));
}

guint digest_string_hash(gconstpointer text)
{
    return (guint)XXH3_64bits(text, strlen(text));
}
