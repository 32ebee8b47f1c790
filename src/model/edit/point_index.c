#include "model/edit/point_index.h"

/* A value is common if more than one point in this many has it. */
enum { RARITY = 64 };

typedef struct {
    GPtrArray *members; /* of IndexedPoint */
    guint set_apart;    /* how many of them the last search did not leave in the crowd */
} Crowd;

typedef struct {
    Point *point;
    Crowd *crowd;
    guint set_apart_in; /* the number of the last search that did */
} IndexedPoint;

struct PointIndex {
    IndexedPoint *points;
    guint most_with_rare_value;
    GHashTable *holders; /* by key, then by value: the IndexedPoints that have it */
    GPtrArray *crowds;

    guint searches;
    GPtrArray *outside;
    GPtrArray *outside_crowds; /* by place in `outside`; NULL for a point that stands for itself */
};

static void crowd_free(void *crowd)
{
    g_ptr_array_unref(((Crowd *)crowd)->members);
    g_free(crowd);
}

/* Every value of the point, the built-in ones too. */
static GArray *list_facets(const Point *point)
{
    static const char *const built_in[] = {"test", "name", "suite", "config"};
    GArray *facets = g_array_new(FALSE, FALSE, sizeof(Facet));
    for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++)
        POINT_VALUES_EACH (each, point, built_in[i])
            g_array_append_vals(facets, &(Facet){.key = built_in[i], .value = each.value}, 1);
    FACETS_EACH (facet, point->facets)
        g_array_append_val(facets, facet);
    return facets;
}

static GPtrArray *find_holders(const PointIndex *index, const char *key, const char *value)
{
    GHashTable *by_value = g_hash_table_lookup(index->holders, key);
    return by_value ? g_hash_table_lookup(by_value, value) : NULL;
}

static void add_holder(PointIndex *index, const Facet *facet, IndexedPoint *point)
{
    GHashTable *by_value = g_hash_table_lookup(index->holders, facet->key);
    if (!by_value) {
        by_value = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
        g_hash_table_insert(index->holders, (char *)facet->key, by_value);
    }
    GPtrArray *holders = g_hash_table_lookup(by_value, facet->value);
    if (!holders) {
        holders = g_ptr_array_new();
        g_hash_table_insert(by_value, (char *)facet->value, holders);
    }
    g_ptr_array_add(holders, point);
}

static bool is_rare(const PointIndex *index, const GPtrArray *holders)
{
    return holders->len <= index->most_with_rare_value;
}

/* What the members of the point's crowd share. Each opset counts, as a range must keep clear of it. */
static GBytes *describe_crowd(const PointIndex *index, const Point *point)
{
    g_autoptr(GArray) facets = list_facets(point);
    GByteArray *shared = g_byte_array_new();
    for (guint i = 0; i < facets->len; i++) {
        const Facet *facet = &g_array_index(facets, Facet, i);
        const void *holders = find_holders(index, facet->key, facet->value);
        if (!is_rare(index, holders) || g_str_equal(facet->key, "opset"))
            g_byte_array_append(shared, (const guint8 *)&holders, sizeof holders);
    }
    return g_byte_array_free_to_bytes(shared);
}

static void form_crowds(PointIndex *index, guint count)
{
    g_autoptr(GHashTable) crowds =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint i = 0; i < count; i++) {
        IndexedPoint *point = &index->points[i];
        g_autoptr(GBytes) shared = describe_crowd(index, point->point);
        point->crowd = g_hash_table_lookup(crowds, shared);
        if (!point->crowd) {
            point->crowd = g_new0(Crowd, 1);
            point->crowd->members = g_ptr_array_new();
            g_ptr_array_add(index->crowds, point->crowd);
            g_hash_table_insert(crowds, g_steal_pointer(&shared), point->crowd);
        }
        g_ptr_array_add(point->crowd->members, point);
    }
}

PointIndex *point_index_new(const GPtrArray *points)
{
    PointIndex *index = g_new(PointIndex, 1);
    *index = (PointIndex){
        .points = g_new0(IndexedPoint, points->len),
        .most_with_rare_value = MAX(points->len / RARITY, 1),
        .holders = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_hash_table_unref),
        .crowds = g_ptr_array_new_with_free_func(crowd_free),
        .outside = g_ptr_array_new(),
        .outside_crowds = g_ptr_array_new(),
    };
    for (guint i = 0; i < points->len; i++) {
        index->points[i].point = points->pdata[i];
        g_autoptr(GArray) facets = list_facets(points->pdata[i]);
        for (guint j = 0; j < facets->len; j++)
            add_holder(index, &g_array_index(facets, Facet, j), &index->points[i]);
    }
    form_crowds(index, points->len);
    return index;
}

void point_index_free(PointIndex *index)
{
    g_free(index->points);
    g_hash_table_unref(index->holders);
    g_ptr_array_unref(index->crowds);
    g_ptr_array_unref(index->outside);
    g_ptr_array_unref(index->outside_crowds);
    g_free(index);
}

static bool is_set_apart(const PointIndex *index, const IndexedPoint *point)
{
    return point->set_apart_in == index->searches;
}

/* Returns whether it was still in its crowd. */
static bool set_apart(const PointIndex *index, IndexedPoint *point)
{
    if (is_set_apart(index, point))
        return false;
    point->set_apart_in = index->searches;
    point->crowd->set_apart++;
    return true;
}

static void add_outside(PointIndex *index, const IndexedPoint *point, Crowd *crowd)
{
    g_ptr_array_add(index->outside, point->point);
    g_ptr_array_add(index->outside_crowds, crowd);
}

static void set_apart_own_tests(const PointIndex *index, const GPtrArray *inside)
{
    g_autoptr(GPtrArray) tests = points_values(inside, "test");
    for (guint i = 0; i < tests->len; i++) {
        const GPtrArray *holders = find_holders(index, "test", tests->pdata[i]);
        for (guint j = 0; j < holders->len; j++)
            set_apart(index, holders->pdata[j]);
    }
}

static void add_holders_of_rare_values(PointIndex *index, const GPtrArray *inside, const char *key)
{
    g_autoptr(GPtrArray) values = points_values(inside, key);
    for (guint i = 0; i < values->len; i++) {
        const GPtrArray *holders = find_holders(index, key, values->pdata[i]);
        if (!holders || !is_rare(index, holders))
            continue;
        for (guint j = 0; j < holders->len; j++)
            if (set_apart(index, holders->pdata[j]))
                add_outside(index, holders->pdata[j], NULL);
    }
}

static void add_crowd(PointIndex *index, Crowd *crowd)
{
    for (guint i = 0; i < crowd->members->len; i++) {
        if (!is_set_apart(index, crowd->members->pdata[i])) {
            add_outside(index, crowd->members->pdata[i], crowd);
            return;
        }
    }
}

const GPtrArray *point_index_find_outside(PointIndex *index, const GPtrArray *inside, const GPtrArray *keys)
{
    index->searches++;
    g_ptr_array_set_size(index->outside, 0);
    g_ptr_array_set_size(index->outside_crowds, 0);
    for (guint i = 0; i < index->crowds->len; i++)
        ((Crowd *)index->crowds->pdata[i])->set_apart = 0;
    set_apart_own_tests(index, inside);
    for (guint i = 0; i < keys->len; i++)
        add_holders_of_rare_values(index, inside, keys->pdata[i]);
    for (guint i = 0; i < index->crowds->len; i++)
        add_crowd(index, index->crowds->pdata[i]);
    return index->outside;
}

guint point_index_count(const PointIndex *index, guint place)
{
    const Crowd *crowd = index->outside_crowds->pdata[place];
    return crowd ? crowd->members->len - crowd->set_apart : 1;
}

void point_index_list(const PointIndex *index, guint place, GPtrArray *points)
{
    const Crowd *crowd = index->outside_crowds->pdata[place];
    if (!crowd) {
        g_ptr_array_add(points, index->outside->pdata[place]);
        return;
    }
    for (guint i = 0; i < crowd->members->len; i++) {
        const IndexedPoint *member = crowd->members->pdata[i];
        if (!is_set_apart(index, member))
            g_ptr_array_add(points, member->point);
    }
}
