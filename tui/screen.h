/* The terminal and its theme. Drawing escapes control characters, and is cut to its area. */
#pragma once

#include "base/error.h"
#include "report/term.h"

typedef struct {
    int top;
    int left;
    int height;
    int width;
} Area;

/* Keys that are no characters come after the last code point. */
typedef enum {
    INPUT_NONE = 0,
    INPUT_ESCAPE = 0x1b,
    INPUT_UP = 0x110000,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_HOME,
    INPUT_END,
    INPUT_BACKSPACE,
} SpecialInput;

#define CONTROL(letter) ((letter)&0x1f)

bool screen_open(GError **error);
/* This also lends the terminal to another program; the next frame takes it back. */
void screen_close(void);
void screen_free(void);
/* Whether the terminal was closed. No signal need tell of that, as under nohup. */
bool screen_is_gone(void);
gunichar screen_read_key(int wait_ms);

Area screen_begin_frame(void);
void screen_end_frame(void);
void screen_repaint(void);

typedef enum { GROUND_PLAIN, GROUND_CURSOR, GROUND_IDLE_CURSOR, GROUND_HEAT } Ground;

/* Writes along one line, up to column `end`. */
typedef struct {
    int y;
    int x;
    int end;
    Ground ground;
} Pen;

static inline Pen pen_at(Area area, int line)
{
    return (Pen){.y = area.top + line, .x = area.left, .end = area.left + area.width};
}

/* Control characters are spelt out, and what does not fit ends in an ellipsis. */
void pen_put(Pen *pen, Style style, const char *text);
void pen_format(Pen *pen, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* In a column of its own, which ends with a gap. */
void pen_column(Pen *pen, Style style, const char *text, int width);
/* Repeats a character of one column to the end. */
void pen_fill(Pen *pen, Style style, const char *character);
/* Leaves the terminal's cursor here, and shows it. */
void pen_place_cursor(const Pen *pen);

/* The columns that the terminal gives to a printable character, or to printable text. */
int screen_character_width(gunichar character);
int screen_text_width(const char *text);
