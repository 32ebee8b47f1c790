/* A folder with one file for each test, as PyTorch's test/dynamo_expected_failures. The format is given the
 * folder as the text of base/folder_text.h. */
#pragma once

#include "import/common/list_format.h"

extern const ListFormat format_folder;
