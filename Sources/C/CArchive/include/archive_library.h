// libarchive, loaded on first use, because linking it and all that it needs makes every command start later.
#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

#define WHISTLE_ARCHIVE(each)                                                                         \
    each(archive_read_new) each(archive_read_free) each(archive_read_support_format_zip_seekable)     \
    each(archive_read_open_memory) each(archive_read_next_header) each(archive_read_data)             \
    each(archive_entry_pathname) each(archive_error_string) each(archive_write_new)                   \
    each(archive_write_free) each(archive_write_set_format_zip) each(archive_write_set_options)       \
    each(archive_write_open) each(archive_write_header) each(archive_write_data)                      \
    each(archive_write_close) each(archive_entry_new) each(archive_entry_free)                        \
    each(archive_entry_set_pathname) each(archive_entry_set_size) each(archive_entry_set_mode)        \
    each(archive_entry_set_mtime) each(archive_write_set_bytes_per_block)

#define WHISTLE_ARCHIVE_POINTER(name) __typeof__(name) *_Nonnull name;

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wnullability-completeness"

struct whistle_archive { WHISTLE_ARCHIVE(WHISTLE_ARCHIVE_POINTER) };

// Null when libarchive is not installed. It is to be called once.
const struct whistle_archive *whistle_load_archive(void);

#pragma clang diagnostic pop
