// Preloaded into the program, this makes one of the calls that change a disk go wrong.
//
// FAULT_ROOT   Only calls on paths under it count, and those that send on a socket.
// FAULT_TRACE  A file that gets a line for each: "CALL PATH [TARGET]". Output is noted as "report", and not counted.
// FAULT_AT     The number of the call that goes wrong, from 1.
// FAULT_MODE   "once": it fails with EIO. "stays": so does every later one, with ENOSPC. "kill": the process dies.
// FAULT_DISK   If set, a folder that gets what each sync makes durable: a file's bytes or a folder's entries, by inode.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static const char *root, *mode, *disk;
static long chosen;
static int trace = -1;
static atomic_long calls;

__attribute__((constructor)) static void start(void) {
    unsetenv("LD_PRELOAD");
    mode = getenv("FAULT_MODE");
    chosen = atol(getenv("FAULT_AT"));
    trace = open(getenv("FAULT_TRACE"), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    disk = getenv("FAULT_DISK");
    root = getenv("FAULT_ROOT");
}

static void note(const char *call, const char *path, const char *target) {
    char line[3 * PATH_MAX];
    syscall(SYS_write, trace, line, snprintf(line, sizeof line, "%s %s %s\n", call, path, target));
}

static bool counts(const char *path) { return root && strncmp(path, root, strlen(root)) == 0; }

static bool is_chosen(const char *call, const char *path, const char *target) {
    long number = ++calls;
    note(call, path, target);
    return number == chosen || (number > chosen && strcmp(mode, "stays") == 0);
}

static int go_wrong(void) {
    if (strcmp(mode, "kill") == 0) kill(getpid(), SIGKILL);
    errno = strcmp(mode, "once") == 0 ? EIO : ENOSPC;
    return -1;
}

static const char *from_root(const char *path, char *room) {
    if (path[0] == '/' || path[0] == 0 || !getcwd(room, PATH_MAX)) return path;
    return strncat(strcat(room, "/"), path, PATH_MAX);
}

static bool hits_path(const char *call, const char *path, const char *target) {
    char rooms[2][2 * PATH_MAX + 2];
    path = from_root(path, rooms[0]);
    target = from_root(target, rooms[1]);
    return (counts(path) || counts(target)) && is_chosen(call, path, target);
}

static bool hits_file(const char *call, int descriptor) {
    char link[40], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return readlink(link, path, sizeof path - 1) > 0 && path[0] == '/' && hits_path(call, path, "");
}

// A write that goes wrong is torn: its first half lands.
ssize_t write(int file, const void *bytes, size_t count) {
    if (file == 1) note("report", "", "");
    if (!hits_file("write", file)) return REAL(write)(file, bytes, count);
    REAL(write)(file, bytes, count / 2);
    return go_wrong();
}

ssize_t pwrite64(int file, const void *bytes, size_t count, off64_t offset) {
    if (!hits_file("write", file)) return REAL(pwrite64)(file, bytes, count, offset);
    REAL(pwrite64)(file, bytes, count / 2, offset);
    return go_wrong();
}

ssize_t pwrite(int file, const void *bytes, size_t count, off_t offset) { return pwrite64(file, bytes, count, offset); }

int posix_fallocate(int file, off_t start, off_t size) {
    if (!hits_file("allocate", file)) return REAL(posix_fallocate)(file, start, size);
    go_wrong();
    return errno;
}

ssize_t send(int socket, const void *bytes, size_t count, int flags) {
    if (!is_chosen("send", "", "")) return REAL(send)(socket, bytes, count, flags);
    go_wrong();
    shutdown(socket, SHUT_RDWR);
    errno = ECONNRESET;
    return -1;
}

// What it opens stays open. That keeps an inode's number from being used again, and closing would drop SQLite's locks.
static int make_durable(int file) {
    char link[40], draft[PATH_MAX], name[PATH_MAX], block[65536];
    struct stat status;
    fstat(file, &status);
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    snprintf(draft, sizeof draft, "%s/draft%ld", disk, syscall(SYS_gettid));
    snprintf(name, sizeof name, "%s/%lu", disk, status.st_ino);
    int source = open(link, O_RDONLY | O_CLOEXEC), copy = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    DIR *folder = S_ISDIR(status.st_mode) ? fdopendir(source) : NULL;
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        if (fstat(openat(source, entry->d_name, O_PATH | O_NOFOLLOW | O_CLOEXEC), &status) != 0) continue;
        dprintf(copy, "%lu %d %s\n", status.st_ino, S_ISDIR(status.st_mode), entry->d_name);
    }
    for (ssize_t count; !folder && (count = read(source, block, sizeof block)) > 0;) REAL(write)(copy, block, count);
    close(copy);
    return REAL(rename)(draft, name);
}

int fsync(int file) { return hits_file("sync", file) ? go_wrong() : disk ? make_durable(file) : REAL(fsync)(file); }

int fdatasync(int file) { return fsync(file); }

#define WRAP(name, parameters, arguments, hit) \
    int name parameters { return hit ? go_wrong() : REAL(name) arguments; }

WRAP(ftruncate, (int file, off_t size), (file, size), hits_file("truncate", file))
WRAP(ftruncate64, (int file, off64_t size), (file, size), hits_file("truncate", file))
WRAP(mkdir, (const char *path, mode_t access), (path, access), hits_path("mkdir", path, ""))
WRAP(rmdir, (const char *path), (path), hits_path("remove", path, ""))
WRAP(unlink, (const char *path), (path), hits_path("remove", path, ""))
WRAP(rename, (const char *from, const char *to), (from, to), hits_path("rename", from, to))
WRAP(renameat2, (int at, const char *from, int into, const char *to, unsigned flags), (at, from, into, to, flags),
     hits_path("rename", from, to))
WRAP(linkat, (int at, const char *from, int into, const char *to, int flags), (at, from, into, to, flags),
     hits_path("link", from, to))
