/* A run's rows in the table `result_block`, whose layout schema/001-history.sql describes. */
#pragma once

#include "store/sqlite/sql.h"

/* As RowSource.move, for the run with this number. */
void blocks_move_window(Store *store, gint64 run, guint32 test, guint size, RowWindow *window);
