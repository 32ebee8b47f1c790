/* Shrinks a regex of ONNX Runtime's list. The harness joins all of them with `|` for Python's re.search, so
 * the result uses only syntax that Python and PCRE share. It stays one string, and so keeps its comments. */
#pragma once

#include "base/splice.h"
#include "import/syntax/jsonc.h"
#include "model/edit/edit.h"

/* Replaces the string `regex` by one that finds the kept tests and no freed one, or refuses the edit. */
void onnxruntime_narrow(Edit *change, const JsoncNode *regex, Splices *splices);
