/* Finds the syntax errors that the lenient parser would step over, and so misread what is around them: words
 * that cannot be neighbours, bad indentation, and headings or decorators that are out of place. It knows less
 * than Python does, and never refuses what Python accepts. */
#pragma once

#include "import/syntax/python_tokens.h"

bool python_check(const char *path, const char *text, const Token *tokens, GError **error);
