/* What is known of the tests under a pytest mark. */
#pragma once

#include "model/match/entry.h"

/* False for a mark whose `match` is only what its text suggests, or may be out of date. */
static inline bool entry_knows_its_tests(const Entry *entry)
{
    return !entry->mark || (entry->mark->is_collected && !entry->mark->unlisted);
}

/* Whether only running a test shows if it gets the mark. */
static inline bool entry_is_in_body(const Entry *entry)
{
    return entry->mark && (entry->mark->form == MARK_APPLIED || entry->mark->form == MARK_CALLED);
}

/* Whether the entry may be taken to cover a test that its `match` has, without a sign from the runner. */
static inline bool entry_surely_masks(const Entry *entry)
{
    if (!entry->mark)
        return true;
    return !entry_is_in_body(entry) && (entry->mark->form != MARK_ON_PARAMETERS || entry->mark->is_collected);
}
