/* A process that stands between this program and a child. Whatever the child starts stays its descendant,
 * even a daemon, and it ends them all when this program dies, even of SIGKILL. Where the platform cannot
 * adopt orphans, that holds only for the child's process group. */
#pragma once

#include <sys/types.h>

typedef struct {
    pid_t program;
    int report; /* gets the child's status, as from waitpid(), once its group is ended */
    int held;   /* stays open until the last descendant is gone; may be -1 */
} KeeperPlan;

/* Call it between fork and exec. The caller becomes the keeper, and it returns in the keeper's child, which
 * has a process group of its own. The keeper exits when it has no descendant left. It passes SIGINT, SIGTERM
 * and SIGHUP on: from this program to the child, and from others to this program. */
void keeper_split_off(const KeeperPlan *plan);
/* Asks it to kill the child's group. */
void keeper_kill_child(pid_t keeper);
/* Asks it to kill every descendant. */
void keeper_kill_all(pid_t keeper);
/* Kills and reaps the descendants of this process, which must adopt orphans. */
void descendants_kill(void);
