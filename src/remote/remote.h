/* A place where a team keeps its runs, as parcels. Each kind of remote is a table of operations. */
#pragma once

#include "remote/parcel/glossary.h"
#include "remote/parcel/parcel.h"

typedef struct {
    GPtrArray *names; /* of its parcels, oldest first */
    bool was_trimmed; /* so a parcel that is gone was dropped on purpose */
    bool has_newer;   /* it also has runs in a later format */
} Holdings;

void holdings_clear(Holdings *holdings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Holdings, holdings_clear)

/* Gets each parcel that was asked for, in order. */
typedef struct {
    Glossary *glossary; /* numbers the runs' rows */
    /* Takes the run. */
    bool (*take)(void *data, const char *name, Run *run, GError **error);
    /* For one that cannot be had, although the remote works. */
    void (*refuse)(void *data, const char *name, const char *why);

    /* A remote that can select may leave out the results of tests that are not wanted. It shows a run's
     * header, and the keys of its results, before it asks about the tests that are new in it. Both may be
     * NULL. */
    void (*preview)(void *data, const Run *run, const Unpulled *contents);
    bool (*wants)(void *data, const Test *test);

    void *data;
} Receiver;

/* For a remote that keeps parcels as they are: has one taken or refused. */
bool receiver_unpack(const Receiver *receiver, const Parcel *parcel, GError **error);

typedef struct Remote Remote;

/* Errors give only the cause. */
typedef struct {
    bool can_select;
    /* Adds to `holdings`, in any order. */
    bool (*list)(Remote *remote, Holdings *holdings, GError **error);
    /* A parcel arrives whole or not at all, and one that is there already is no fault. */
    bool (*send)(Remote *remote, const GPtrArray *parcels, GError **error);
    bool (*fetch)(Remote *remote, const GPtrArray *names, const Receiver *receiver, GError **error);
    /* Marks the remote as trimmed, and then deletes the parcels. */
    bool (*drop)(Remote *remote, const GPtrArray *names, GError **error);
    /* A command with which the user can delete one, or NULL. */
    char *(*advise_removal)(const Remote *remote, const char *name);
    void (*free)(Remote *remote);
} RemoteOperations;

/* The first member of each kind's own struct. remote_free() frees the texts. */
struct Remote {
    const RemoteOperations *operations;
    char *label;   /* for messages: "origin" */
    char *address; /* with any password */
    char *key;     /* tells it from other remotes in a history */
};

/* For the kinds of remote. `scope` tells apart the registries of one repository. */
void remote_set_address(Remote *remote, const char *label, const char *address, const char *scope);
void remote_free(Remote *remote);

/* These name the remote in an error, and take passwords out of it. */
bool remote_list(Remote *remote, Holdings *holdings, GError **error);
bool remote_send(Remote *remote, const GPtrArray *parcels, GError **error);
bool remote_fetch(Remote *remote, const GPtrArray *names, const Receiver *receiver, GError **error);
bool remote_drop(Remote *remote, const GPtrArray *names, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Remote, remote_free)
