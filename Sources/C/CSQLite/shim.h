#include <sqlite3.h>

// sqlite3_config is variadic, which Swift cannot call.
static inline int whistle_sqlite_stop_counting_memory(void) { return sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); }

// The start of the WAL index that all of a database's connections share; null if it has none.
static inline const void *whistle_sqlite_wal_index(sqlite3 *database) {
    sqlite3_file *file = 0;
    void volatile *index = 0;
    if (sqlite3_file_control(database, "main", SQLITE_FCNTL_FILE_POINTER, &file) != SQLITE_OK) return 0;
    if (!file || !file->pMethods || file->pMethods->iVersion < 2 || !file->pMethods->xShmMap) return 0;
    return file->pMethods->xShmMap(file, 0, 32768, 0, &index) == SQLITE_OK ? (const void *)index : 0;
}
