/* The start of libgit2, which also makes diffs where there is no repository. */
#pragma once

/* Starts it for good: a shutdown would take its per-thread state from a thread that is still ending. */
void vcs_need_library(void);
