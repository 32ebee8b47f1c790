/* PyTorch's OpInfo tables, with their DecorateInfo(...) calls. */
#pragma once

#include "import/common/list_format.h"

extern const ListFormat format_opinfo;
