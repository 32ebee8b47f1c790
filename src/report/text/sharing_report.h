/* What `push` and `pull` did, and how old the last pull is. */
#pragma once

#include "ops/share/pull.h"
#include "ops/share/push.h"

/* "pushed 2 runs to origin; it had 5 already" */
char *push_describe(const Remote *remote, const Pushed *pushed);
void push_print_text(const Remote *remote, const Pushed *pushed);
void push_print_json(const Remote *remote, const Pushed *pushed);

void pull_note_unread(Project *project, const Remote *remote, const Pulled *pulled);
void pull_print_text(const Project *project, const Remote *remote, const Pulled *pulled);
void pull_print_json(const Remote *remote, const Pulled *pulled);

/* "pulled 3 hours ago", or "never pulled". NULL for a project that shares nothing. */
char *last_pull_describe(const Project *project);
/* Whether the team may well know more by now. */
bool last_pull_is_due(const Project *project);
