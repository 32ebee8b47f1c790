/* Whether there is a repository at all, whatever its format and whoever can read it. */
#pragma once

/* The nearest checkout or bare repository at or above `folder`, as far up as git would look; or NULL. */
char *discover_checkout(const char *folder);
