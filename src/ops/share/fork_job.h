/* Anyone can open a pull request from a fork, and its code can report any result. */
#pragma once

#include <stdbool.h>

/* Whether the CI service's variables say that this job is for one. */
bool is_job_of_fork(void);
