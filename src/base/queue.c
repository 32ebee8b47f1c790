#include "base/queue.h"

#include "base/file.h"

#include <stdlib.h>

struct Queue {
    FILE *file;
    size_t pushed, popped;
    char *line;
    size_t capacity;
};

Queue *queue_new(void)
{
    return g_new0(Queue, 1);
}

void queue_free(Queue *queue)
{
    if (queue->file)
        fclose(queue->file);
    free(queue->line);
    g_free(queue);
}

bool queue_push(Queue *queue, const char *line, GError **error)
{
    if (!queue->file)
        queue->file = file_open_scratch(NULL, error);
    if (!queue->file)
        return false;
    queue->pushed++;
    if (fprintf(queue->file, "%s\n", line) < 0)
        return file_fail_scratch(error);
    return true;
}

const char *queue_pop(Queue *queue)
{
    if (queue->popped == queue->pushed)
        return NULL;
    if (!queue->popped && fseek(queue->file, 0, SEEK_SET) != 0)
        return NULL;
    if (getline(&queue->line, &queue->capacity, queue->file) < 0)
        return NULL;
    queue->popped++;
    return queue->line;
}

bool queue_reset(Queue *queue, GError **error)
{
    bool ok = queue->popped == queue->pushed && (!queue->file || fseek(queue->file, 0, SEEK_SET) == 0);
    queue->pushed = 0;
    queue->popped = 0;
    return ok || file_fail_scratch(error);
}
