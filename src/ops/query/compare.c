#include "ops/query/compare.h"

#include "base/file.h"
#include "tensor/value_files.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

/* NaN unless all of `text` is a number. */
static double parse_number(const char *text)
{
    char *end;
    double number = g_ascii_strtod(text, &end);
    return end == text || *end ? NAN : number;
}

static bool set_tolerance(Tolerances *tolerances, ToleranceKind kind, const char *setting, GError **error)
{
    const char *equals = strchr(setting, '=');
    g_autofree char *dtype = equals ? g_strndup(setting, equals - setting) : NULL;
    if (tolerances_set(tolerances, kind, dtype, parse_number(equals ? equals + 1 : setting), error))
        return true;
    g_prefix_error(error, "bad --%s '%s': ", kind == TOLERANCE_RELATIVE ? "rtol" : "atol", setting);
    return false;
}

/* A setting for one dtype wins over one for all, whichever comes first. */
static bool set_tolerances(Tolerances *tolerances, ToleranceKind kind, char **settings, GError **error)
{
    for (char **setting = settings; setting && *setting; setting++)
        if (!strchr(*setting, '=') && !set_tolerance(tolerances, kind, *setting, error))
            return false;
    for (char **setting = settings; setting && *setting; setting++)
        if (strchr(*setting, '=') && !set_tolerance(tolerances, kind, *setting, error))
            return false;
    return true;
}

static bool apply_options(Tolerances *tolerances, const CompareOptions *options, GError **error)
{
    double fraction = options->mismatch_fraction ? parse_number(options->mismatch_fraction) : 0;
    if (isnan(fraction) || fraction < 0 || fraction > 1)
        return fail(error, "bad --mismatch-fraction '%s': give a number from 0 to 1",
                    options->mismatch_fraction);
    tolerances->mismatch_fraction = fraction;
    tolerances->ignore_dtype = options->no_dtype;
    tolerances->ignore_shape = options->no_shape;
    return set_tolerances(tolerances, TOLERANCE_RELATIVE, options->rtols, error) &&
           set_tolerances(tolerances, TOLERANCE_ABSOLUTE, options->atols, error);
}

/* The model.onnx in `folder` or just above it, or NULL. */
static char *find_model(const char *folder)
{
    static const char *const places[] = {ONNX_MODEL_FILE, "../" ONNX_MODEL_FILE};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(folder, places[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return path_tidy(path);
    }
    return NULL;
}

/* Leaves `model` alone if neither folder has one. */
static bool open_model(const char *folder, const char *other_folder, OnnxModel **model, GError **error)
{
    g_autofree char *path = find_model(folder);
    if (!path)
        path = find_model(other_folder);
    return !path || (*model = onnx_model_open(path, error));
}

static GPtrArray *load_file(const char *path, const char *other, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path), *other_folder = g_path_get_dirname(other);
    const char *numbered = value_needs_model(path) ? path : other;
    g_autoptr(OnnxModel) model = NULL;
    if (value_needs_model(numbered) && !open_model(folder, other_folder, &model, error))
        return NULL;
    Value *value = value_load(path, value_declared_kind(model, numbered), error);
    if (!value)
        return NULL;
    GPtrArray *values = value_list_new();
    g_ptr_array_add(values, value);
    return values;
}

static GPtrArray *load_folder(const char *folder, const char *other, GError **error)
{
    g_autoptr(GPtrArray) paths = values_find(folder, error);
    if (!paths)
        return NULL;
    bool needs_model = false;
    for (guint i = 0; i < paths->len; i++)
        needs_model |= value_needs_model(paths->pdata[i]);
    g_autoptr(OnnxModel) model = NULL;
    if (needs_model && !open_model(folder, other, &model, error))
        return NULL;
    return values_load(paths, model, error);
}

static bool check_exists(const char *path, GError **error)
{
    return access(path, R_OK) == 0 || fail_at(error, path, 0, "cannot open it: %s", g_strerror(errno));
}

Comparison *compare_paths(const char *expected, const char *actual, const CompareOptions *options,
                          GError **error)
{
    Tolerances tolerances = tolerances_default();
    if (!apply_options(&tolerances, options, error) || !check_exists(expected, error) ||
        !check_exists(actual, error))
        return NULL;
    bool folders = g_file_test(expected, G_FILE_TEST_IS_DIR);
    if (folders != g_file_test(actual, G_FILE_TEST_IS_DIR)) {
        error_set(error, "'%s' is a folder and '%s' is not; give two files or two folders",
                  folders ? expected : actual, folders ? actual : expected);
        return NULL;
    }
    GPtrArray *(*load)(const char *, const char *, GError **) = folders ? load_folder : load_file;
    g_autoptr(GPtrArray) expected_values = load(expected, actual, error);
    g_autoptr(GPtrArray) actual_values = expected_values ? load(actual, expected, error) : NULL;
    if (!actual_values)
        return NULL;
    if (!expected_values->len && !actual_values->len) {
        error_set(error,
                  "there is nothing to compare: neither '%s' nor '%s' has a .npy or .pb file directly in it",
                  expected, actual);
        return NULL;
    }
    return compare_values(expected_values, actual_values, &tolerances);
}
