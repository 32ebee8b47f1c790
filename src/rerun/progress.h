/* What a command that runs tests is doing at the moment. */
#pragma once

#include <glib.h>

typedef enum {
    STAGE_WAITING, /* for another command in the same checkout */
    STAGE_BUILDING,
    STAGE_LISTING,
    STAGE_LIFTED,
    STAGE_STRICT,
    STAGE_TRYING,   /* a patch, the ordinary way */
    STAGE_BASELINE, /* the same tests without it */
    STAGE_HALVING,  /* to find the edit to blame */
} TestStage;

typedef struct {
    TestStage stage;
    guint round; /* counts from 1 through the stages that run tests */
    guint done, total;
} TestProgress;

/* Called many times a second. */
typedef void (*ProgressShower)(const TestProgress *progress);
