#include "model/judge/cell.h"

GPtrArray *cells_environments(const GPtrArray *cells)
{
    GPtrArray *environments = g_ptr_array_new();
    for (guint i = 0; i < cells->len; i++) {
        const Environment *environment = ((Cell *)cells->pdata[i])->environment;
        if (!g_ptr_array_find(environments, environment, NULL))
            g_ptr_array_add(environments, (Environment *)environment);
    }
    return environments;
}
