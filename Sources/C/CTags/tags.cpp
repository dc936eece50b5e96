#include "tags.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <mutex>
#include <shared_mutex>
#include <string>

#include <taglib/fileref.h>
#include <taglib/id3v1genres.h>
#include <taglib/tdebuglistener.h>
#include <taglib/tfilestream.h>
#include <taglib/tpropertymap.h>

namespace {
struct NamedStream : TagLib::FileStream {
    const char *given;

    NamedStream(int descriptor, const char *name) : FileStream(descriptor, true), given(name) {}
    TagLib::FileName name() const override { return given; }
};

// Some builds of TagLib print their doubts.
struct Silence : TagLib::DebugListener {
    Silence() { TagLib::setDebugListener(this); }
    void printMessage(const TagLib::String &) override {}
};

// TagLib names a numbered genre in ID3, but converters copy the number into other kinds of tag.
TagLib::String genreNamed(const TagLib::String &value) {
    bool isNumber = false;
    int number = (value.startsWith("(") ? value.substr(1, value.size() - 2) : value).toInt(&isNumber);
    TagLib::String name = isNumber && !value.isEmpty() ? TagLib::ID3v1::genre(number) : TagLib::String();
    return name.isEmpty() ? value : name;
}
constexpr size_t id3HeaderBytes = 10;
constexpr size_t mostBytesInProcess = 100000;

// Whether these bytes could hold the header of an ID3 frame that is compressed or has other frames in it.
// Every place is tried, since TagLib has its own ways of finding the next frame in a faulty tag.
bool mayHoldExpandingFrame(const TagLib::ByteVector &block) {
    const auto isInName = [](char letter) { return (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9'); };
    const unsigned char compressed = 0x80 | 0x08;  // The flag in version 2.3, and in 2.4.
    for (size_t at = 0; at + id3HeaderBytes <= block.size(); at++) {
        const char *header = block.data() + at;
        // TagLib also takes a name of three letters. A frame of a greater size would not fit in what is shown to it.
        const bool hasName = std::all_of(header, header + 3, isInName) && (isInName(header[3]) || header[3] == 0);
        if (!hasName || header[4] != 0 || static_cast<unsigned char>(header[5]) > mostBytesInProcess >> 14) continue;
        if (header[9] & compressed || !memcmp(header, "CHAP", 4) || !memcmp(header, "CTOC", 4)) return true;
    }
    return false;
}

// TagLib has no limits of its own. It unpacks ID3 frames to any size, and follows nested ones until its stack ends.
// So in this process it is shown no such frame, and only as much as a plain file needs.
struct CautiousStream : NamedStream {
    using NamedStream::NamedStream;
    bool gaveUp = false;
    int reads = 0;
    size_t bytes = 0;

    TagLib::ByteVector readBlock(size_t length) override {
        gaveUp = gaveUp || ++reads > 300 || (bytes += length) > mostBytesInProcess;
        TagLib::ByteVector block = gaveUp ? TagLib::ByteVector() : NamedStream::readBlock(length);
        // An unsynchronised tag has extra bytes, which could move a frame's flags.
        const bool isUnsynchronised = block.size() == id3HeaderBytes && block[5] & 0x80;
        gaveUp = gaveUp || isUnsynchronised || mayHoldExpandingFrame(block);
        return gaveUp ? TagLib::ByteVector() : block;
    }
};

constexpr size_t mostTextBytes = 4 << 20;
constexpr size_t longestValue = 100000;

// Names and values in turn, each ended by a NUL.
std::string textOfTags(TagLib::IOStream &stream) {
    std::string text;
    TagLib::FileRef reference(&stream, false);
    if (reference.isNull()) return text;
    for (const auto &[key, values] : reference.file()->properties())
        for (const TagLib::String &value : values) {
            TagLib::String kept = value.substr(0, longestValue);
            std::string pair = std::string(key.substr(0, 200).toCString(true)) + '\0';
            pair += std::string((key == "GENRE" ? genreNamed(kept) : kept).toCString(true)) + '\0';
            if (text.size() + pair.size() < mostTextBytes) text += pair;
        }
    return text;
}

// A child must not be born while another thread holds one of TagLib's own locks.
std::shared_mutex inTagLib;

// In a child process, which is all that a bad tag can then bring down.
bool readApart(int descriptor, const char *name, std::string &text) {
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t mostBytes = pages * sysconf(_SC_PAGESIZE) + (200 << 20);
    struct Reply {
        bool isWhole;
        size_t size;
        char text[mostTextBytes];
    };
    auto *reply = static_cast<Reply *>(mmap(nullptr, sizeof(Reply), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    if (reply == MAP_FAILED) return false;
    std::unique_lock<std::shared_mutex> alone(inTagLib);
    const pid_t child = fork();
    if (child == 0) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        for (int number : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGTRAP, SIGFPE, SIGALRM, SIGINT, SIGTERM}) signal(number, SIG_DFL);
        // The parent's files hold its locks and its connections.
        dup2(descriptor, 0);
        close_range(1, ~0U, 0);
        const rlimit room = {mostBytes, mostBytes};
        setrlimit(RLIMIT_AS, &room);
        prctl(PR_SET_DUMPABLE, 0);
        alarm(10);
        try {
            NamedStream stream(0, name);
            const std::string found = textOfTags(stream);
            memcpy(reply->text, found.data(), found.size());
            reply->size = found.size();
            reply->isWhole = true;
        } catch (...) {
        }
        _exit(0);
    }
    alone.unlock();
    while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {}
    const bool isWhole = reply->isWhole;
    text.assign(reply->text, isWhole ? reply->size : 0);
    munmap(reply, sizeof(Reply));
    return isWhole;
}
}  // namespace

int whistle_read_tags(int descriptor, const char *name, void *context, whistle_tag_visitor visit) {
    static Silence silence;
    std::string text;
    bool isRead = false;
    try {
        std::shared_lock<std::shared_mutex> reading(inTagLib);
        CautiousStream stream(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), name);
        text = textOfTags(stream);
        isRead = !stream.gaveUp;
    } catch (const std::exception &) {
        // The child is asked instead.
    }
    isRead = isRead || (lseek(descriptor, 0, SEEK_SET) == 0 && readApart(descriptor, name, text));
    close(descriptor);
    for (size_t at = 0; isRead && at < text.size();) {
        const char *key = &text[at];
        const char *value = key + strlen(key) + 1;
        visit(context, key, value);
        at = value + strlen(value) + 1 - text.data();
    }
    return isRead;
}
