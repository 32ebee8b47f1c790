/* How a result is kept in the server's table `block`. */
#pragma once

/* A state is the outcome, plus this times the marks. */
enum { BLOCK_MARKS_STEP = 8 };
