/* Nearly every time in a result file is a short decimal, for which strtod() is slow. */
#pragma once

/* Just what strtod() gives for up to 15 characters of digits with at most one point. Negative for anything
 * else. */
double decimal_parse_short(const char *text);
