/* Lines that stand between blank lines. When they are deleted, one blank line should go too. */
#pragma once

#include "base/splice.h"

/* `lines` are whole. The first paragraph of a file does not count. */
bool lines_are_paragraph(const char *text, Span lines);
