#include "results/worker_signs.h"

enum {
    /* Fewer tests can come in order by chance. */
    LEAST_TESTS_IN_ORDER = 20,
    /* One process goes back to a class too, for each parameter of a shared fixture, but not this often. */
    MOST_TESTS_FOR_EACH_RETURN = 5,
};

/* Tests that directly follow another of their class. */
typedef struct {
    guint64 tests;
    double time;
} InOrder;

struct WorkerSigns {
    GHashTable *classes;
    const char *current_class; /* a key of `classes` */
    guint64 tests, returns;
    double total_time, longest_time;
    InOrder so_far, in_finished_classes, before_last_failure;
};

WorkerSigns *worker_signs_new(void)
{
    WorkerSigns *signs = g_new0(WorkerSigns, 1);
    signs->classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return signs;
}

void worker_signs_free(WorkerSigns *signs)
{
    g_hash_table_unref(signs->classes);
    g_free(signs);
}

static bool is_inside(const char *inner, const char *outer)
{
    return inner && g_str_has_prefix(inner, outer) && inner[strlen(outer)] == '.';
}

static void enter_class(WorkerSigns *signs, const char *class_name)
{
    char *known = g_hash_table_lookup(signs->classes, class_name);
    if (!known) {
        known = g_strdup(class_name);
        g_hash_table_add(signs->classes, known);
    } else if (!is_inside(signs->current_class, class_name)) {
        /* A module's functions may stand on both sides of a class. */
        signs->returns++;
    }
    signs->current_class = known;
    signs->in_finished_classes = signs->so_far;
}

void worker_signs_add(WorkerSigns *signs, const char *class_name, double duration, bool failed)
{
    duration = MAX(duration, 0);
    signs->tests++;
    signs->total_time += duration;
    signs->longest_time = MAX(signs->longest_time, duration);
    if (signs->current_class && g_str_equal(signs->current_class, class_name)) {
        signs->so_far.tests++;
        signs->so_far.time += duration;
    } else {
        enter_class(signs, class_name);
    }
    if (failed)
        signs->before_last_failure = signs->in_finished_classes;
}

/* Workers' results come mixed, unless one slow test keeps the other worker busy. */
static bool has_order_of_one_process(const WorkerSigns *signs)
{
    const InOrder *in_order = &signs->before_last_failure;
    return !signs->returns && in_order->tests >= LEAST_TESTS_IN_ORDER &&
           in_order->time >= signs->longest_time;
}

bool worker_signs_suggest_workers(const WorkerSigns *signs, double session_time)
{
    const double least_slack = 0.25;
    const double slack_share = 0.1;
    double slack = MAX(least_slack, slack_share * session_time);
    if (signs->total_time > session_time + slack)
        return true;
    /* The rest of the session went into starting workers, or only into slow imports. */
    if (signs->total_time < session_time - slack)
        return !has_order_of_one_process(signs);
    return signs->returns * MOST_TESTS_FOR_EACH_RETURN > signs->tests;
}
