/* The marks of one Python file, as far as its own text can tell. The record has no pointer into a tree, and
 * depends on nothing but the text. It is cached, so a new field must be added to scan_pack.c too. */
#pragma once

#include "base/error.h"
#include "model/match/source_mark.h"

enum { MEANS_NO_MASK = -1 };

/* What an expression, such as a decorator, does to a test. */
typedef struct {
    int expect;      /* an Expect, or MEANS_NO_MASK */
    char *reference; /* if the file imports it: its dotted name, which may start with dots; else NULL */
    char *when;      /* a printed condition; NULL for "always" */
    char *reason;    /* may be NULL */
    char *comments;  /* those of its definition; may be NULL */
    bool is_lenient; /* strict=False */
    bool is_label; /* it only labels a test, as pytest's marks do; unittest's `skip` stops its callers too */
    bool is_bare; /* it is not called yet, as in `xfail = pytest.mark.xfail`, so a use may give a condition */
    unsigned definition_line; /* of the alias or the decorator; 0 if it is written out */
} MaskMeaning;

/* A place where a mask is used. With a `reference`, only the other file can tell whether it is one. */
typedef struct {
    MaskMeaning meaning;
    char *call_when; /* for a reference: the condition that its arguments would be, if it is bare */
    MarkForm form;
    Span span;
    unsigned line;
    char *classes;  /* "Outer.Inner", or "" */
    char *function; /* or "" */
    char *identity; /* its parameters or conditions, which tell it from the function's other marks */
    char *guard;    /* the printed condition under which it is applied; NULL for "always" */
    char *comments; /* may be NULL */
    unsigned function_line;
    char *function_digest;
    bool is_traceable;
    bool has_empty_body;
} MarkUse;

/* Something that may mask tests, and that no use stands for. */
typedef struct {
    unsigned line;
    char *text;
} ScanOddity;

typedef struct {
    GPtrArray *uses;           /* of MarkUse, in the order of the file */
    GHashTable *definitions;   /* a name at the top level -> its MaskMeaning; only masks and imports */
    GPtrArray *star_imports;   /* the modules */
    GPtrArray *imported_names; /* each part of each dotted name that it imports */
    GPtrArray *called_tests;   /* see called_tests.h */
    GPtrArray *oddities;       /* of ScanOddity */
} MarkScan;

MarkScan *mark_scan_new(void);
void mark_scan_free(MarkScan *scan);
void mark_use_free(MarkUse *use);
MaskMeaning mask_meaning_copy(const MaskMeaning *meaning);
void mask_meaning_clear(MaskMeaning *meaning);

static inline bool mask_meaning_may_mask(const MaskMeaning *meaning)
{
    return meaning->expect != MEANS_NO_MASK || meaning->reference;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MarkScan, mark_scan_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MaskMeaning, mask_meaning_clear)
