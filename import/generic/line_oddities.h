/* Tells the lines of a list that are more than a test's name. Read as names, they would match nothing. */
#pragma once

/* What is wrong with the line, to be put after it in a sentence; NULL if nothing is. */
const char *line_find_oddity(const char *line);
/* Where the text that follows the name starts; NULL if the whole line may well be a name. */
const char *line_find_tail(const char *line);
