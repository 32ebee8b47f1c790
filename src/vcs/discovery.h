/* Whether there is a repository at all, whatever its format and whoever can read it. */
#pragma once

/* The nearest folder at or above `folder` that has a .git, as far up as git would look. NULL if there is
 * none. */
char *discover_checkout(const char *folder);
