/* Hands what a loader finds to the registry, and counts it in the account of the list that is being loaded.
 */
#pragma once

#include "model/match/include.h"

/* That of the list which is being loaded. */
Account *import_open_account(const Registry *registry);

/* Takes `when`, which is NULL for "always". Fails if a registry could not hold it, as it nests too deep. */
bool import_set_when(Entry *entry, Condition *when, GError **error);

/* Applies the include's `expect` and `config`, counts the entry as exact or as having an unknown condition,
 * and hands it to the registry. Set its `offset` first. */
bool import_add_entry(const Include *include, Registry *registry, Entry *entry, GError **error);

/* The same for a name that the list takes out of an entry; see Registry.exemptions. */
void import_add_exemption(const Include *include, Registry *registry, Entry *exemption);

/* Counts and reports something that may mask tests, and that no entry stands for. */
void import_pass_over(Registry *registry, const char *file, unsigned line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* The same for a list that was loaded earlier. */
void import_pass_over_in(Registry *registry, Account *account, unsigned line, const char *what);
/* The same for a whole file that cannot be read or parsed. The message may start with its file and line. */
void import_pass_over_file(Registry *registry, const char *file, const GError *fault);
