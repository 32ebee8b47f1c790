/* Times are microseconds since the Unix epoch. A time or day without a zone is local. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Takes ISO 8601 (a day, or a day and time), the form in HTTP headers, or "@seconds". */
bool clock_parse(const char *text, gint64 *time);
/* Takes only YYYY-MM-DD, and gives the start of that day. */
bool clock_parse_day(const char *text, gint64 *time);
/* ISO 8601 in UTC. */
char *clock_format(gint64 time);
/* YYYY-MM-DD. */
char *clock_format_day(gint64 time);
/* 0 unless `seconds` is a plausible time for a test run: runners write 1970 for "unknown". */
gint64 clock_from_seconds(double seconds);
/* The seconds in a length of time such as "90", "90s", "20m" or "1h30m"; 0 if it is none. */
double clock_parse_span(const char *text);
