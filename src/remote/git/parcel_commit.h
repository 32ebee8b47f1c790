/* A parcel in git: a commit without a parent, whose files are the parts, compressed. */
#pragma once

#include "remote/parcel/parcel.h"
#include "vcs/cat_file.h"

/* Writes a commit for each parcel, under a ref that is `prefix` and its name. */
bool parcel_commits_write(const GitCommand *git, const GPtrArray *parcels, const char *prefix,
                          GError **error);
/* Writes a commit without files, which is the same in every repository. */
bool parcel_commits_write_marker(const GitCommand *git, const char *ref, GError **error);
/* An error says what is wrong with the commit. */
Parcel *parcel_commit_read(CatFile *objects, const char *commit, const char *name, GError **error);
