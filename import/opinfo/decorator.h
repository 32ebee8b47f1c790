/* What a decorator does to a test. */
#pragma once

#include "import/opinfo/scan.h"
#include "model/match/entry.h"

typedef enum {
    DECORATOR_UNKNOWN,
    DECORATOR_NO_MASK, /* a requirement, such as skipCPUIfNoLapack, or a setting */
    DECORATOR_SKIP,    /* unittest.skip */
    DECORATOR_SKIP_IF,
    DECORATOR_XFAIL,
    DECORATOR_TOLERANCE,
    DECORATOR_OWN_SKIP, /* one of PyTorch's, whose name is all that tells when it applies */
    DECORATOR_OWN_XFAIL,
} DecoratorEffect;

typedef struct {
    DecoratorEffect kind;
    const PyNode *node;
} Decorator;

Decorator decorator_of(const Decoration *decoration);
/* What a skip says, unless that is only "Skipped!"; else NULL. */
const char *decorator_reason(Decorator decorator);
/* The dict of a tolerance by dtype, or whatever stands in its place. */
const PyNode *decorator_tolerances(Decorator decorator);
/* The loosest of those tolerances. */
Relaxation decorator_relaxation(Decorator decorator);

/* An argument of a DecorateInfo; NULL if it is left out or None, or if this is a plain decorator. */
const PyNode *decoration_argument(const Decoration *decoration, const char *keyword);
