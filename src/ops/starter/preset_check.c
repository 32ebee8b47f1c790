#include "ops/starter/preset_check.h"

bool preset_check(FoundList *list, const char *root, GError **error)
{
    if (!found_list_read(list, root, error))
        return false;
    guint understood = 0;
    guint not_understood = 0;
    for (guint i = 0; i < list->reading->accounts->len; i++) {
        const Account *account = &g_array_index(list->reading->accounts, Account, i);
        understood += account->exact + account->unknown + account->idle;
        not_understood += account->not_understood;
    }
    return understood >= not_understood || fail(error, "most of it is not understood in that format");
}
