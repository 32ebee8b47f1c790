/* The registry that `import` made of a foreign list. */
#pragma once

void import_print_yaml(const char *yaml);
