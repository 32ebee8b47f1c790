#include "tui/screen.h"

#include "base/out_of_memory.h"
#include "base/text.h"

#define NCURSES_NOMACROS
#include <curses.h>
#include <errno.h>
#include <unistd.h>
#include <wchar.h>

enum { ESCAPE_WAIT_MS = 15, STYLE_COUNT = STYLE_COMMAND + 1 };

static const struct {
    short colour;
    attr_t look;
} theme[STYLE_COUNT] = {
    [STYLE_PLAIN] = {.colour = -1, .look = A_NORMAL},
    [STYLE_BOLD] = {.colour = -1, .look = A_BOLD},
    [STYLE_DIM] = {.colour = -1, .look = A_DIM},
    [STYLE_GOOD] = {.colour = COLOR_GREEN, .look = A_NORMAL},
    [STYLE_BAD] = {.colour = COLOR_RED, .look = A_NORMAL},
    [STYLE_WARN] = {.colour = COLOR_YELLOW, .look = A_NORMAL},
    [STYLE_COMMAND] = {.colour = COLOR_CYAN, .look = A_NORMAL},
};

static SCREEN *terminal;
static bool has_colour;
static bool has_lost_input;
static Pen cursor;

bool screen_open(GError **error)
{
    bool is_dumb = g_str_equal(text_or(g_getenv("TERM"), "dumb"), "dumb");
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && !is_dumb)
        terminal = newterm(NULL, stdout, stdin);
    if (!terminal)
        return fail(
            error,
            "`unskip tui` needs a terminal that ncurses knows; `unskip status` gives the verdicts as text");
    out_of_memory_set_last_act(screen_close);
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    set_escdelay(ESCAPE_WAIT_MS);
    has_colour = has_colors() && text_is_empty(g_getenv("NO_COLOR")) && start_color() == OK &&
                 use_default_colors() == OK;
    for (short style = STYLE_GOOD; has_colour && style < STYLE_COUNT; style++)
        init_pair(style, theme[style].colour, -1);
    return true;
}

void screen_close(void)
{
    endwin();
}

void screen_free(void)
{
    out_of_memory_set_last_act(NULL);
    endwin();
    delscreen(terminal);
}

bool screen_is_gone(void)
{
    return has_lost_input || !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO);
}

gunichar screen_read_key(int wait_ms)
{
    static const struct {
        wint_t code;
        gunichar key;
    } specials[] = {{.code = KEY_UP, .key = INPUT_UP},
                    {.code = KEY_DOWN, .key = INPUT_DOWN},
                    {.code = KEY_LEFT, .key = INPUT_LEFT},
                    {.code = KEY_RIGHT, .key = INPUT_RIGHT},
                    {.code = KEY_PPAGE, .key = INPUT_PAGE_UP},
                    {.code = KEY_NPAGE, .key = INPUT_PAGE_DOWN},
                    {.code = KEY_HOME, .key = INPUT_HOME},
                    {.code = KEY_END, .key = INPUT_END},
                    {.code = KEY_BACKSPACE, .key = INPUT_BACKSPACE},
                    {.code = KEY_ENTER, .key = '\n'},
                    {.code = KEY_BTAB, .key = '\t'}};
    wint_t code;
    wtimeout(stdscr, wait_ms);
    errno = 0;
    int kind = wget_wch(stdscr, &code);
    /* So it is for a job whose shell has died, though the terminal stays. */
    has_lost_input |= kind == ERR && errno == EIO;
    for (size_t i = 0; kind == KEY_CODE_YES && i < G_N_ELEMENTS(specials); i++)
        if (specials[i].code == code)
            return specials[i].key;
    if (kind != OK)
        return INPUT_NONE;
    return code == '\b' || code == '\x7f' ? INPUT_BACKSPACE : code;
}

Area screen_begin_frame(void)
{
    if (isendwin())
        doupdate();
    werase(stdscr);
    cursor.end = 0;
    return (Area){.top = 0, .left = 0, .height = getmaxy(stdscr), .width = getmaxx(stdscr)};
}

void screen_end_frame(void)
{
    curs_set(cursor.end > 0);
    wmove(stdscr, cursor.y, cursor.x);
    wrefresh(stdscr);
}

void screen_repaint(void)
{
    clearok(curscr, TRUE);
}

void pen_place_cursor(const Pen *pen)
{
    cursor = *pen;
}

int screen_character_width(gunichar character)
{
    int width = wcwidth((wchar_t)character);
    return width < 0 ? 1 : width;
}

int screen_text_width(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += screen_character_width(g_utf8_get_char(text));
    return width;
}

static void set_look(const Pen *pen, Style style)
{
    bool is_coloured = has_colour && theme[style].colour >= 0 && pen->ground != GROUND_CURSOR;
    attr_t look = theme[style].look;
    if (pen->ground == GROUND_CURSOR)
        look = A_REVERSE | (look & A_BOLD);
    else if (pen->ground == GROUND_IDLE_CURSOR)
        look |= A_UNDERLINE;
    else if (pen->ground == GROUND_HEAT && is_coloured)
        look = A_REVERSE;
    wattr_set(stdscr, look, is_coloured ? (short)style : 0, NULL);
}

static void put_character(Pen *pen, gunichar character)
{
    wchar_t shown = wcwidth((wchar_t)character) < 0 ? L'\uFFFD' : (wchar_t)character;
    if (wmove(stdscr, pen->y, pen->x) == OK)
        waddnwstr(stdscr, &shown, 1);
    pen->x += screen_character_width(character);
}

void pen_put(Pen *pen, Style style, const char *text)
{
    g_autoptr(GString) printable = g_string_new(NULL);
    text_append_printable(printable, text);
    bool fits = pen->x + screen_text_width(printable->str) <= pen->end;
    set_look(pen, style);
    for (const char *at = printable->str; *at && pen->x < pen->end; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        int width = screen_character_width(character);
        if (!fits && pen->x + width >= pen->end)
            put_character(pen, pen->x + 1 < pen->end ? ' ' : L'…');
        /* Joiners and selectors make terminals disagree about widths; accents do not. */
        else if (width || (at > printable->str && g_unichar_combining_class(character)))
            put_character(pen, character);
    }
    while (!fits && pen->x < pen->end)
        put_character(pen, L'…');
}

void pen_format(Pen *pen, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    pen_put(pen, style, text);
}

void pen_fill(Pen *pen, Style style, const char *character)
{
    set_look(pen, style);
    while (pen->x < pen->end)
        put_character(pen, g_utf8_get_char(character));
}

void pen_column(Pen *pen, Style style, const char *text, int width)
{
    Pen inner = {.y = pen->y, .x = pen->x, .end = MIN(pen->end, pen->x + width - 1), .ground = pen->ground};
    pen_put(&inner, style, text);
    inner.end = MIN(pen->end, pen->x + width);
    pen_fill(&inner, style, " ");
    pen->x = inner.x;
}
