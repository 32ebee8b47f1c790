#include "report/text/import_report.h"

#include <stdio.h>

void import_print_yaml(const char *yaml)
{
    fputs(yaml, stdout);
}
