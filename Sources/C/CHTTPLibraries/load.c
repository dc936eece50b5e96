#define CURL_DISABLE_TYPECHECK
#include "http_libraries.h"

#include <dlfcn.h>
#include <libpsl.h>

#undef curl_easy_setopt

static struct whistle_curl curl;
static struct whistle_mhd mhd;

#define FIND(name)                                                     \
    if (!(table->name = (__typeof__(name) *)dlsym(library, #name))) return NULL;

const struct whistle_curl *whistle_load_curl(void) {
    struct whistle_curl *table = &curl;
    void *library = dlopen("libcurl.so.4", RTLD_NOW);
    if (!library) return NULL;
    WHISTLE_CURL(FIND)
    return table->curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ? table : NULL;
}

const struct whistle_mhd *whistle_load_mhd(void) {
    struct whistle_mhd *table = &mhd;
    void *library = dlopen("libmicrohttpd.so.12", RTLD_NOW);
    if (!library) return NULL;
    WHISTLE_MHD(FIND)
    return table;
}

CURLcode whistle_curl_set_number(CURL *handle, CURLoption option, long value) {
    return curl.curl_easy_setopt(handle, option, value);
}

CURLcode whistle_curl_set_pointer(CURL *handle, CURLoption option, const void *value) {
    return curl.curl_easy_setopt(handle, option, value);
}

const union MHD_ConnectionInfo *whistle_mhd_info(struct MHD_Connection *connection, enum MHD_ConnectionInfoType type) {
    return mhd.MHD_get_connection_info(connection, type);
}

struct MHD_Daemon *whistle_mhd_start(unsigned flags, MHD_AccessHandlerCallback handler, void *context,
                                     const struct MHD_OptionItem *options) {
    return mhd.MHD_start_daemon(flags, 0, NULL, NULL, handler, context, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
}

bool whistle_is_public_suffix(const char *suffix) {
    void *library = dlopen("libpsl.so.5", RTLD_NOW);
    if (!library) return false;
    __typeof__(psl_builtin) *list = dlsym(library, "psl_builtin");
    __typeof__(psl_is_public_suffix2) *has = dlsym(library, "psl_is_public_suffix2");
    return list && has && list() && has(list(), suffix, PSL_TYPE_ICANN | PSL_TYPE_NO_STAR_RULE);
}
