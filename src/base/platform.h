/* What unskip needs of Linux. platform_linux.c has all of it. platform_posix.c makes do
 * with POSIX, and docs/install.md says what is lost. The Makefile links one of them. */
#pragma once

#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

/* This program. */

/* Call it with argv[0], before the working folder changes. */
void platform_start(const char *program_name);
/* A path by which this process and its forks can run this program's file. */
const char *platform_program_file(void);

/* Processes. */

void platform_name_process(const char *name);
/* From here on, a descendant whose parent dies becomes a child of this process. May do nothing. */
void platform_adopt_orphans(void);
/* Sends SIGKILL to each child that it can find. Returns whether there was one. */
bool platform_kill_children(void);
/* Has this process get that signal when its parent dies. May do nothing. */
void platform_signal_at_parents_death(int number);
/* Waits for one of these blocked signals, and gives its number. Where a parent's death sends no signal, it
 * gives -1 after a moment, so that the caller can look for itself. */
int platform_await_signal(const sigset_t *signals, siginfo_t *received);
void platform_close_files_from(int first);

/* Memory. A limit on address space would not do for a cap: sanitizers and CUDA reserve terabytes. */

/* The machine's, or the limit of this process's control group if that is lower. 0 where memory cannot be
 * measured. */
guint64 platform_memory(void);
/* Whether the descendants of a process hold more than `cap` bytes. Mapped files do not count. */
bool platform_tree_exceeds_memory(pid_t root, guint64 cap);

/* Files. */

/* A new file in that folder that has no name, or -1. */
int platform_open_nameless(const char *folder, mode_t mode);
/* Gives such a file a name. On failure errno has the cause. */
bool platform_link_nameless(int fd, const char *path);

/* Notices which of some files any process reads. A folder counts when it is listed. */
typedef struct ReadWatch ReadWatch;

ReadWatch *read_watch_new(void);
/* If it fails, errno has the cause, and the file is never reported. */
bool read_watch_add(ReadWatch *watch, const char *path);
/* Adds the paths of those that were read to a set that owns its keys. It may leave out those it gave before.
 */
void read_watch_collect(ReadWatch *watch, GHashTable *paths);
void read_watch_free(ReadWatch *watch);
