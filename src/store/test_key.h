/* Sixteen bytes that stand for a test. Histories hold them, so they must never change. */
#pragma once

#include "base/digest.h"
#include "model/match/test.h"

/* The numbers are little-endian. All are 0 for no test. */
typedef struct {
    guint32 id[3];   /* 96 bits of the digest of its identity */
    guint32 address; /* 32 of that of its address, or 0 if it has none */
} TestKey;

static inline guint32 test_key_of_address(const char *address)
{
    if (!address)
        return 0;
    guint32 digest = (guint32)digest_wide(address).low;
    return GUINT32_TO_LE(MAX(digest, 1));
}

static inline TestKey test_key_of(const Test *test)
{
    WideHash hash = digest_wide(test->id);
    return (TestKey){
        .id = {GUINT32_TO_LE((guint32)hash.low), GUINT32_TO_LE((guint32)(hash.low >> 32)),
               GUINT32_TO_LE((guint32)hash.high)},
        .address = test_key_of_address(test->address),
    };
}

static inline bool test_key_is_same_test(const TestKey *key, const TestKey *other)
{
    return memcmp(key->id, other->id, sizeof key->id) == 0;
}
