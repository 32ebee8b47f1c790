/* How git spells and computes object ids. */
#pragma once

#include "model/history/code.h"

ObjectId object_id_from_bytes(const guint8 *bytes, size_t size);
void object_id_append_bytes(const ObjectId *id, GString *bytes);
/* Reads the full id at the start of `text`. False if none stands there. */
bool object_id_parse(const char *text, size_t length, ObjectId *id);
/* The id of an object of this type ("blob", "tree") and content. */
ObjectId object_id_compute(GChecksumType hash, const char *type, const char *content, size_t size);
