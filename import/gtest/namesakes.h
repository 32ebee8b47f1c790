/* Two files may each define a test of one name, for two systems or two programs. A result does not tell whose
 * it is, so it proves no mark on either. */
#pragma once

#include "import/gtest/marks.h"
#include "model/match/registry.h"

void gtest_namesakes_note_file(Registry *registry, const char *path, const GtestFile *file);
void gtest_namesakes_note_entry(Registry *registry, Entry *entry, const GtestFile *file,
                                const GtestMark *mark);
/* Gives such entries an unknown condition, once all files are loaded. */
void gtest_namesakes_doubt(Registry *registry);
