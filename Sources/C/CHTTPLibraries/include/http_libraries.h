// libcurl and libmicrohttpd, loaded on first use. Linked in the usual way, they and the thirty libraries that they
// need made every command start 5 ms later, which is half as long again.
#include <stdbool.h>
#include <curl/curl.h>

// With this attribute, Swift would rename libmicrohttpd's constants, and differently in each version of it.
#define enum_extensibility(kind) unused
#include <microhttpd.h>
#undef enum_extensibility

#define WHISTLE_POINTER(name) __typeof__(name) *_Nonnull name;

#define WHISTLE_CURL(each)                                                                                           \
    each(curl_global_init) each(curl_easy_init) each(curl_easy_reset) each(curl_easy_perform) each(curl_easy_cleanup) \
    each(curl_easy_setopt) each(curl_easy_strerror) each(curl_slist_append) each(curl_slist_free_all) each(curl_getdate)

#define WHISTLE_MHD(each)                                                                                          \
    each(MHD_start_daemon) each(MHD_add_connection) each(MHD_stop_daemon) each(MHD_get_connection_info)             \
    each(MHD_get_connection_values) each(MHD_suspend_connection) each(MHD_resume_connection)                        \
    each(MHD_create_response_from_buffer) each(MHD_create_response_from_fd_at_offset64)                             \
    each(MHD_create_response_from_callback) each(MHD_add_response_header) each(MHD_queue_response)                  \
    each(MHD_destroy_response) each(MHD_create_post_processor) each(MHD_post_process) each(MHD_destroy_post_processor)

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wnullability-completeness"

struct whistle_curl { WHISTLE_CURL(WHISTLE_POINTER) };
struct whistle_mhd { WHISTLE_MHD(WHISTLE_POINTER) };

// Null when the library is not installed. Each is to be called once.
const struct whistle_curl *whistle_load_curl(void);
const struct whistle_mhd *whistle_load_mhd(void);

// The variadic functions, which Swift cannot call.
CURLcode whistle_curl_set_number(CURL *handle, CURLoption option, long value);
CURLcode whistle_curl_set_pointer(CURL *handle, CURLoption option, const void *value);
const union MHD_ConnectionInfo *whistle_mhd_info(struct MHD_Connection *connection, enum MHD_ConnectionInfoType type);
struct MHD_Daemon *whistle_mhd_start(unsigned flags, MHD_AccessHandlerCallback handler, void *context,
                                     const struct MHD_OptionItem *options);

#pragma clang diagnostic pop

// Whether the Public Suffix List has it, among the domains that ICANN has given out. libcurl brings that list's library.
bool whistle_is_public_suffix(const char *_Nonnull suffix);
