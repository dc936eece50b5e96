#include "archive_library.h"

#include <dlfcn.h>

#define FIND(name) \
    if (!(table.name = (__typeof__(name) *)dlsym(library, #name))) return NULL;

const struct whistle_archive *whistle_load_archive(void) {
    static struct whistle_archive table;
    void *library = dlopen("libarchive.so.13", RTLD_NOW);
    if (!library) return NULL;
    WHISTLE_ARCHIVE(FIND)
    return &table;
}
