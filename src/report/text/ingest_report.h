/* The run that `ingest` stored. */
#pragma once

#include "ops/ingest/ingest.h"

/* Adds to the project's notes why the run is broken, or is not complete as was claimed. */
void ingest_note_faults(Project *project, const Run *run);
void ingest_print_text(const Ingested *ingested);
void ingest_print_json(const Ingested *ingested);
