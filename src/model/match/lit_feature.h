/* The tags by which a run tells which of lit's features it had. */
#pragma once

#define LIT_TAG_PREFIX "lit."
#define LIT_TARGET_FEATURE "target="
#define LIT_TARGET_TAG "target"

/* "lit.asan" for "asan". Its value is true or false. */
char *lit_feature_tag(const char *feature);
