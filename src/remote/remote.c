#include "remote/remote.h"

#include "base/remote_address.h"
#include "base/text.h"
#include "remote/parcel/unpack.h"

void holdings_clear(Holdings *holdings)
{
    g_clear_pointer(&holdings->names, g_ptr_array_unref);
}

bool receiver_unpack(const Receiver *receiver, const Parcel *parcel, GError **error)
{
    g_autoptr(GError) fault = NULL;
    Run *run = parcel_unpack(parcel, receiver->glossary, &fault);
    if (run)
        return receiver->take(receiver->data, parcel->name, run, error);
    receiver->refuse(receiver->data, parcel->name, fault->message);
    return true;
}

void remote_set_address(Remote *remote, const char *label, const char *address, const char *scope)
{
    g_autofree char *shown = remote_address_show(address);
    remote->label = remote_address_show(label);
    remote->address = g_strdup(address);
    remote->key = g_strconcat(shown, " ", scope, NULL);
}

void remote_free(Remote *remote)
{
    g_free(remote->label);
    g_free(remote->address);
    g_free(remote->key);
    remote->operations->free(remote);
}

static bool fail_to(const char *action, const Remote *remote, const GError *fault, GError **error)
{
    g_autofree char *cause = remote_address_scrub(remote->address, fault->message);
    return fail(error, "cannot %s %s: %s", action, remote->label, cause);
}

bool remote_list(Remote *remote, Holdings *holdings, GError **error)
{
    holdings_clear(holdings);
    *holdings = (Holdings){.names = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GError) fault = NULL;
    if (!remote->operations->list(remote, holdings, &fault))
        return fail_to("read the remote", remote, fault, error);
    g_ptr_array_sort(holdings->names, text_compare_indirect);
    return true;
}

bool remote_send(Remote *remote, const GPtrArray *parcels, GError **error)
{
    g_autoptr(GError) fault = NULL;
    if (!parcels->len || remote->operations->send(remote, parcels, &fault))
        return true;
    return fail_to("push to", remote, fault, error);
}

bool remote_fetch(Remote *remote, const GPtrArray *names, const Receiver *receiver, GError **error)
{
    g_autoptr(GError) fault = NULL;
    if (!names->len || remote->operations->fetch(remote, names, receiver, &fault))
        return true;
    return fail_to("pull from", remote, fault, error);
}

bool remote_drop(Remote *remote, const GPtrArray *names, GError **error)
{
    g_autoptr(GError) fault = NULL;
    if (!names->len || remote->operations->drop(remote, names, &fault))
        return true;
    return fail_to("trim", remote, fault, error);
}
