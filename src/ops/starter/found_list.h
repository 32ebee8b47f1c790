/* A list that a first registry includes, and how it is taken to be written. */
#pragma once

#include "import/guess/list_guess.h"
#include "model/match/registry.h"

typedef struct {
    char *path;         /* from the root; it may have a star */
    const char *format; /* which may be a preset */
    ListGuess *guess;   /* NULL unless the format is guessed */
    bool is_named;      /* by the user */
    char *why_left_out; /* NULL unless it is */
    Registry *reading;  /* see found_list_read(); NULL before that */
} FoundList;

FoundList *found_list_new(const char *path, const char *format);
/* Takes the guess. */
FoundList *found_list_of_guess(const char *path, ListGuess *guess);
/* NULL unless the file or folder has the name, and perhaps the text, of a well-known list. */
FoundList *found_list_recognise(const char *root, const char *path);
void found_list_free(FoundList *list);

/* An array that owns its FoundLists. */
GPtrArray *found_lists_new(void);
/* NULL if none has that path, or a pattern for it. */
FoundList *found_lists_find(const GPtrArray *lists, const char *path);

/* The lines of its item under `include`, each after a line break. */
void found_list_append_include(const FoundList *list, GString *text);
/* Loads the list alone. */
bool found_list_read(FoundList *list, const char *root, GError **error);
/* Whether its format is that of ONNX's backend tests, or a preset that is built on it. */
bool found_list_is_onnx_backend(const FoundList *list);

/* As YAML text in double quotes. */
void starter_append_quoted(GString *text, const char *word);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoundList, found_list_free)
