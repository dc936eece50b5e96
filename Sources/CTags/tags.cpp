#include "tags.h"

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
}  // namespace

void whistle_read_tags(int descriptor, const char *name, void *context, whistle_tag_visitor visit) {
    static Silence silence;
    try {
        NamedStream stream(descriptor, name);
        TagLib::FileRef reference(&stream, false);
        if (reference.isNull()) return;
        for (const auto &[key, values] : reference.file()->properties())
            for (const TagLib::String &value : values)
                visit(context, key.toCString(true), (key == "GENRE" ? genreNamed(value) : value).toCString(true));
    } catch (const std::exception &) {
        // A tag too large for memory must not cost the recording.
    }
}
