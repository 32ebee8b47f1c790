/* Clearing up after results were removed. */
#include "store/sqlite/test_keys.h"

bool store_sweep(Store *store, GError **error)
{
    sql_script(store, "DELETE FROM test WHERE NOT EXISTS (SELECT 1 FROM unpulled)"
                      " AND id NOT IN (SELECT test FROM result)");
    if (sqlite3_changes(store->db))
        test_keys_forget(store);
    sql_script(store,
               "DELETE FROM failure WHERE id NOT IN (SELECT failure FROM result WHERE failure NOT NULL);"
               "DELETE FROM suite WHERE id NOT IN (SELECT suite FROM test);"
               "DELETE FROM entry_set WHERE id NOT IN (SELECT entry_set FROM run WHERE entry_set NOT NULL)"
               " AND id NOT IN (SELECT mask_list FROM run WHERE mask_list NOT NULL);"
               "DELETE FROM facet_set WHERE id NOT IN (SELECT facets FROM result WHERE facets NOT NULL)");
    return sql_check(store, error);
}

bool store_shrink(Store *store, GError **error)
{
    sql_script(store, "VACUUM");
    return sql_check(store, error);
}
