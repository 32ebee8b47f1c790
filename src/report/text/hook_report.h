/* The few lines that the hook prints. */
#pragma once

#include "ops/hook/hook.h"
#include "ops/hook/hook_install.h"

void hook_print_review(const Review *review, bool strict);
void hook_print_installed(const Installed *installed);
void hook_print_uninstalled(const Installed *installed);
