/* Reads the files and folders that hold tensors and models. */
#pragma once

#include "base/error.h"

/* A regular file of under 2 GiB, which is also protobuf's limit. */
GBytes *tensor_io_read(const char *path, GError **error);
/* The names in a folder, sorted. */
GPtrArray *tensor_io_list(const char *folder, GError **error);
