/* Answers about paths that are remembered, for loading a registry: it may have thousands of files, and each
 * realpath() asks the kernel about every folder on the way. */
#pragma once

/* As realpath(), and interned. NULL if there is no such file. */
const char *known_real_path(const char *path);
/* As path_tidy(). */
char *known_tidy_path(const char *path);
/* Call it before a fresh look at the disk. */
void known_paths_forget(void);
