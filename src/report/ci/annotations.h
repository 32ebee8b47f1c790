/* What `check` or `status` has to say, in a form that suits every CI format. All its text is printable, and
 * on one line. */
#pragma once

#include "base/digest.h"
#include "ops/project.h"

/* Only an error makes the exit code 1. */
typedef enum { LEVEL_ERROR, LEVEL_WARNING, LEVEL_NOTICE, LEVEL_COUNT } AnnotationLevel;

/* A kind of finding, or a verdict. */
typedef struct {
    const char *name;
    const char *meaning;
    guint count; /* also of those that are not listed */
} AnnotationRule;

typedef struct {
    AnnotationLevel level;
    const char *rule;
    char *path;    /* from the top of the checkout; the registry if it is about no entry */
    unsigned line; /* 0 if it is about no entry */
    char *subject; /* an entry's id, or a cause */
    char *message;
    GPtrArray *tests; /* a line about each */
    char *command;    /* that resolves it; may be NULL */
    Digest fingerprint;
} Annotation;

typedef struct {
    Project *project;
    const char *command; /* "check" or "status" */
    const char *config;  /* of the judged run; NULL for `status` */
    char *headline;
    GArray *rules;    /* of AnnotationRule: those that occur */
    GPtrArray *items; /* of Annotation, most useful first */
    guint most_tests; /* to show for one annotation */
} Annotations;

Annotations *annotations_new(Project *project, const char *command, const char *config);
void annotations_free(Annotations *annotations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Annotations, annotations_free)

typedef struct {
    AnnotationLevel level;
    const char *rule;
    const Entry *entry;  /* may be NULL */
    const char *subject; /* without an entry: what tells it from the others of its rule, run after run */
    const char *message;
    const char *command;
} AnnotationDraft;

Annotation *annotations_add(Annotations *annotations, const AnnotationDraft *draft);
void annotations_set_headline(Annotations *annotations, const char *headline);
void annotation_add_test(Annotation *annotation, const char *line);

/* The message, up to `most_tests` tests, and a count of the rest, a line each. */
char *annotation_details(const Annotation *annotation, guint most_tests);
/* The same after the subject, and before the command. */
char *annotation_text(const Annotation *annotation, guint most_tests);
