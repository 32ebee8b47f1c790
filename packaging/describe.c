/* Usage: describe TEMPLATE. Prints the template with its version, and the tables in its own language. */
#include "packaging/describe.h"

#include <stdio.h>

static const struct {
    const char *marker;
    void (*print)(void);
} parts[] = {
    {"@MAN@", describe_for_man},
    {"@BASH@", describe_for_bash},
    {"@ZSH@", describe_for_zsh},
    {"@FISH@", describe_for_fish},
};

static void print_line(const char *line)
{
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (g_str_equal(line, parts[i].marker)) {
            parts[i].print();
            return;
        }
    }
    g_autoptr(GString) text = g_string_new(line);
    g_string_replace(text, "@VERSION@", UNSKIP_VERSION, 0);
    puts(text->str);
}

int main(int argc, char **argv)
{
    g_autofree char *template = NULL;
    g_autoptr(GError) error = NULL;
    if (argc != 2 || !g_file_get_contents(argv[1], &template, NULL, &error)) {
        fprintf(stderr, "describe: %s\n", error ? error->message : "usage: describe TEMPLATE");
        return EXIT_FAILURE;
    }
    g_auto(GStrv) lines = g_strsplit(g_strchomp(template), "\n", -1);
    for (char **line = lines; *line; line++)
        print_line(*line);
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
