/* Keeps a list out of a commit if git staged it while its entries were lifted. It needs no registry. */
#pragma once

/* Why the commit must not be made, or NULL. */
char *hook_find_lifted_list(void);
