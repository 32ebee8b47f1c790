#include "report/term.h"

#include "base/log_guard.h"
#include "base/text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PIPE_COLUMNS = 160, LEAST_TAIL = 32, QUIET_MS = 250, REDRAW_MS = 100 };

static FILE *chosen_stream;
static size_t column;
static LogGuard line_guard;
static bool progress_is_shown;

static bool is_capable_terminal(int fd)
{
    return isatty(fd) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static FILE *stream(void)
{
    return chosen_stream ? chosen_stream : stdout;
}

static bool uses_colour(void)
{
    static FILE *asked;
    static bool colour;
    if (asked != stream())
        colour = is_capable_terminal(fileno(stream())) && text_is_empty(g_getenv("NO_COLOR"));
    asked = stream();
    return colour;
}

void term_use_stream(FILE *file)
{
    fflush(stream());
    chosen_stream = file;
}

static size_t columns_of(int fd)
{
    struct winsize size;
    return ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : PIPE_COLUMNS;
}

size_t term_column(void)
{
    return column;
}

size_t term_columns(void)
{
    return columns_of(fileno(stream()));
}

G_GNUC_PRINTF(2, 0) static char *format_printable(LogGuard *guard, const char *format, va_list arguments)
{
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    g_autoptr(GString) text = g_string_new(NULL);
    text_append_printable(text, raw);
    return log_guard_pass(guard, text->str);
}

G_GNUC_PRINTF(2, 0) static void put(Style style, const char *format, va_list arguments)
{
    static const char *const codes[] = {NULL, "1", "2", "32", "31", "33", "36"};
    g_autofree char *text = format_printable(&line_guard, format, arguments);
    term_progress_end();
    column += text_width(text);
    if (codes[style] && uses_colour())
        fprintf(stream(), "\x1b[%sm%s\x1b[0m", codes[style], text);
    else
        fputs(text, stream());
}

void term_put(Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put(style, format, arguments);
    va_end(arguments);
}

void term_newline(void)
{
    putc('\n', stream());
    column = 0;
    line_guard = (LogGuard){0};
}

void term_line(Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put(style, format, arguments);
    va_end(arguments);
    term_newline();
}

void term_pad(Style style, const char *text, size_t width)
{
    size_t end = column + width;
    term_put(style, "%s", text);
    for (; column < end; column++)
        putc(' ', stream());
}

void term_finish_with(Style style, const char *text)
{
    size_t columns = term_columns();
    g_autofree char *line = text_summary(text, MAX(columns - MIN(columns, column), LEAST_TAIL));
    term_line(style, "%s", line);
}

void term_quote(const char *text, guint most)
{
    g_auto(GStrv) lines = text_lines(text);
    guint count = g_strv_length(lines);
    guint first = count > most ? count - most : 0;
    if (first)
        term_line(STYLE_DIM, "  | (%u lines before these; --all shows them)", first);
    for (guint i = first; i < count; i++) {
        term_put(STYLE_DIM, "  | ");
        term_line(STYLE_PLAIN, "%s", lines[i]);
    }
}

void term_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_printable(&(LogGuard){0}, format, arguments);
    va_end(arguments);
    term_progress_end();
    fflush(stdout);
    fprintf(stderr, "unskip: %s\n", text);
}

void term_progress(const char *format, ...)
{
    static gint64 due;
    gint64 now = g_get_monotonic_time();
    if (!due)
        due = now + QUIET_MS * G_TIME_SPAN_MILLISECOND;
    if (now < due || !is_capable_terminal(STDERR_FILENO))
        return;
    due = now + REDRAW_MS * G_TIME_SPAN_MILLISECOND;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_printable(&(LogGuard){0}, format, arguments);
    va_end(arguments);
    g_autofree char *line = text_summary(text, MAX(columns_of(STDERR_FILENO), 3) - 1);
    fprintf(stderr, "\r%s\x1b[K", line);
    progress_is_shown = true;
}

void term_progress_end(void)
{
    if (progress_is_shown)
        fputs("\r\x1b[K", stderr);
    progress_is_shown = false;
}
