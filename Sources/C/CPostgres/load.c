#include "postgres_library.h"

#include <dlfcn.h>

#define FIND(name) \
    if (!(table.name = (__typeof__(name) *)dlsym(library, #name))) return NULL;

const struct whistle_pq *whistle_load_pq(void) {
    static struct whistle_pq table;
    void *library = dlopen("libpq.so.5", RTLD_NOW);
    if (!library) return NULL;
    WHISTLE_PQ(FIND)
    return &table;
}
