// The GNU extensions that Swift's Glibc module leaves out.
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/vfs.h>

int accept4(int socket, struct sockaddr *address, socklen_t *length, int flags);
int memfd_create(const char *name, unsigned int flags);
int pipe2(int ends[2], int flags);
int renameat2(int oldFolder, const char *oldPath, int newFolder, const char *newPath, unsigned int flags);

static const int WHISTLE_O_TMPFILE = __O_TMPFILE;
static const unsigned int WHISTLE_MFD_CLOEXEC = 1;
static const unsigned int WHISTLE_RENAME_NOREPLACE = 1;

// Whether the file is on FAT or exFAT.
static inline int whistle_is_on_fat(int descriptor) {
    struct statfs disk;
    return fstatfs(descriptor, &disk) == 0 && (disk.f_type == 0x4D44 || disk.f_type == 0x2011BAB0);
}

// Points C's `stderr` stream at /dev/null. Descriptor 2 is left as it is.
static inline void whistle_mute_stdio_errors(void) {
    FILE *nowhere = fopen("/dev/null", "we");
    if (nowhere) stderr = nowhere;
}
