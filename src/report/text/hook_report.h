/* The few lines that the hook prints. */
#pragma once

#include "ops/hook/hook.h"

void hook_print_review(const Review *review, bool strict);
