/* Changes to torch-mlir's sets, which are gathered first and then written display by display. */
#pragma once

#include "import/torch_mlir/sets.h"

typedef struct {
    const Sets *sets;
    Splices *splices;
    GHashTable *going;     /* the nodes of names */
    GHashTable *additions; /* by display: the strings to write into it */
    GTree *statements;     /* the same by "X = X | {", for the end of the file */
    char quote;            /* as the file has it */
    const char *remark;    /* one line for a comment over the new names, or NULL */
} SetEditPlan;

/* NULL if the term has no part in the set. */
const Member *set_find_member(const Variable *set, const SetTerm *term);
/* The only config's set that the term has a part in, or NULL. */
const Variable *sets_sole_user(const Sets *sets, const SetTerm *term);
/* NULL if the config has no such set. */
const Variable *sets_find(const Sets *sets, const char *config, Role role);

SetEditPlan set_plan_new(const Sets *sets, Splices *splices);
void set_plan_clear(SetEditPlan *plan);
/* Puts the name into this set and no other, for the sign '|', or takes it out, for '-'. */
void set_plan_name(SetEditPlan *plan, const Variable *set, char sign, const char *name);
void set_plan_write(const SetEditPlan *plan);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SetEditPlan, set_plan_clear)
