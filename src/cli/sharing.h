/* What the commands that use the team's remote have in common. */
#pragma once

#include "cli/command.h"
#include "remote/remote.h"

/* Like `sweep`, `push` and `pull` work in a checkout that has no registry. */
Project *sharing_project(const Invocation *invocation, GError **error);

/* For --push, before the command's own work, so that a wrong address wastes none. Without that flag
 * `*remote` stays NULL. */
bool sharing_open_if_asked(const Invocation *invocation, Project *project, Remote **remote, GError **error);
/* After that work. Does nothing for a NULL remote. */
bool sharing_push(Project *project, Remote *remote, GError **error);
