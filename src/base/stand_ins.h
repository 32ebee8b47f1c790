/* Texts that stand in for files during one run of tests, as a folder that the run's processes read.
 *
 * The variable UNSKIP_PATCH names the folder. Its file `index` has three fields for each stand-in, each ended
 * by a NUL: the way, the file's real path, and the name that it goes by. For stand-in N, the file `N` is what
 * the tests get, and `N.told` what an unskip that they start gets. Python logs in `read` which files it read.
 * A list that is a folder has the text of folder_text.h.
 */
#pragma once

#include "base/scratch.h"
#include "base/sources.h"

#define STAND_INS_VARIABLE "UNSKIP_PATCH"

typedef enum {
    STAND_IN_TOLD,     /* only unskip reads the file */
    STAND_IN_SERVED,   /* an import hook hands the text to Python */
    STAND_IN_IN_PLACE, /* the file itself is patched */
} StandInWay;

typedef struct {
    const char *path;
    const char *text, *told_text;
    StandInWay way;
} StandIn;

bool stand_ins_write(const Scratch *folder, const GArray *stand_ins, GError **error);
/* Adds the real paths that Python has logged to a set that owns its keys. */
void stand_ins_read_log(const Scratch *folder, GHashTable *paths);
/* Gives the fields of another such log, and empties it. */
GPtrArray *stand_ins_take_log(const Scratch *folder, const char *name);
/* What the unskip that started this process has put in place of files. It governs none if there is none. */
Origin stand_ins_inherited(void);
