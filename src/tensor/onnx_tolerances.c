#include "tensor/onnx_tolerances.h"

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"

static Json *read_object(const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, error);
    if (!text)
        return NULL;
    struct json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    g_autoptr(Json) value = json_tokener_parse_ex(tokener, text, -1);
    enum json_tokener_error fault = json_tokener_get_error(tokener);
    unsigned line = text_line_at(text, MIN(json_tokener_get_parse_end(tokener), strlen(text)));
    json_tokener_free(tokener);
    if (fault != json_tokener_success) {
        fail_at(error, path, line, "it is not JSON: %s", json_tokener_error_desc(fault));
        return NULL;
    }
    if (!json_is_object(value)) {
        fail_at(error, path, 0, "it is not a JSON object");
        return NULL;
    }
    return g_steal_pointer(&value);
}

static bool take_amount(Json *data, const char *key, ToleranceKind kind, Tolerances *tolerances,
                        GError **error)
{
    if (!json_has(data, key))
        return true;
    double amount = json_member_number(data, key, -1);
    if (amount < 0)
        return fail(error, "'%s' must be a finite number, 0 or more", key);
    return tolerances_set(tolerances, kind, NULL, amount, error);
}

bool onnx_tolerances_load(const char *folder, Tolerances *tolerances, GError **error)
{
    *tolerances = tolerances_onnx();
    g_autofree char *path = g_build_filename(folder, "data.json", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(Json) data = read_object(path, error);
    if (!data)
        return false;
    if (!take_amount(data, "rtol", TOLERANCE_RELATIVE, tolerances, error) ||
        !take_amount(data, "atol", TOLERANCE_ABSOLUTE, tolerances, error))
        return fail_in(error, path, 0);
    return true;
}
