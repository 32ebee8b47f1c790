#include "vcs/cat_file.h"

#include "vcs/object_format.h"

#include <sys/socket.h>
#include <unistd.h>

struct CatFile {
    const GitCommand *git;
    GPid pid;
    int channel;       /* -1 while git is not running */
    GString *received; /* of the current answer */
};

CatFile *cat_file_new(const GitCommand *git)
{
    CatFile *reader = g_new(CatFile, 1);
    *reader = (CatFile){.git = git, .channel = -1, .received = g_string_new(NULL)};
    return reader;
}

static void stop(CatFile *reader)
{
    if (reader->channel < 0)
        return;
    shutdown(reader->channel, SHUT_RDWR);
    close(reader->channel);
    reader->channel = -1;
    git_command_wait(reader->pid);
}

void cat_file_free(CatFile *reader)
{
    stop(reader);
    g_string_free(reader->received, TRUE);
    g_free(reader);
}

static bool receive_more(CatFile *reader)
{
    char block[16 * 1024];
    ssize_t size = TEMP_FAILURE_RETRY(read(reader->channel, block, sizeof block));
    if (size > 0)
        g_string_append_len(reader->received, block, size);
    return size > 0;
}

/* "ID TYPE SIZE". Any other line says that there is no such object. */
static bool parse_header(const char *line, ObjectHeader *header)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    if (g_strv_length(words) != 3 || !object_id_parse(words[0], strlen(words[0]), &header->id))
        return false;
    g_strlcpy(header->type, words[1], sizeof header->type);
    return g_ascii_string_to_unsigned(words[2], 10, 0, G_MAXSSIZE, &header->size, NULL);
}

/* False if git has ended. */
static bool exchange(CatFile *reader, const char *request, guint64 most_bytes, ObjectHeader *header,
                     GBytes **content)
{
    GString *received = g_string_truncate(reader->received, 0);
    size_t length = strlen(request);
    if (TEMP_FAILURE_RETRY(send(reader->channel, request, length, MSG_NOSIGNAL)) != (ssize_t)length)
        return false;
    while (!strchr(received->str, '\n'))
        if (!receive_more(reader))
            return false;
    size_t start = strcspn(received->str, "\n") + 1;
    received->str[start - 1] = '\0';
    if (!parse_header(received->str, header))
        return true;
    guint64 size = header->size;
    if (size > most_bytes) {
        stop(reader);
        return true;
    }
    /* A newline follows the content. */
    while (received->len <= start + size)
        if (!receive_more(reader))
            return false;
    *content = g_bytes_new(received->str + start, size);
    return true;
}

GBytes *cat_file_read(CatFile *reader, const char *name, ObjectHeader *header)
{
    return cat_file_read_at_most(reader, name, G_MAXSSIZE, header);
}

GBytes *cat_file_read_at_most(CatFile *reader, const char *name, guint64 most_bytes, ObjectHeader *header)
{
    if (strchr(name, '\n'))
        return NULL;
    g_autofree char *request = g_strconcat(name, "\n", NULL);
    GBytes *content = NULL;
    if (reader->channel >= 0 && exchange(reader, request, most_bytes, header, &content))
        return content;
    /* It may have been ended along with the processes of a test run. */
    stop(reader);
    reader->channel = git_command_start(reader->git, GIT_ARGUMENTS("cat-file", "--batch"), &reader->pid);
    /* Some versions end when they are asked for an object that a partial clone lacks. */
    if (reader->channel >= 0 && !exchange(reader, request, most_bytes, header, &content))
        stop(reader);
    return content;
}
