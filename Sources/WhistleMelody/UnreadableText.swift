import WhistleSystem

extension ParsedTune {
    /// Without the details that hold bytes which are not text in that encoding, and with a warning that names them.
    func withoutUnreadableText(in encoding: TextEncoding) -> ParsedTune {
        var lost: [String] = []
        func kept(_ text: String?, _ detail: String) -> String? {
            guard text?.isUnreadable == true else { return text }
            lost.append(detail)
            return nil
        }
        var tune = ParsedTune(
            title: kept(title, "the title"), composer: kept(composer, "the composer"), melody: melody,
            artist: kept(artist, "the artist"), album: kept(album, "the album"),
            otherTitles: otherTitles.compactMap { kept($0, "another title") },
            mediaFileNames: mediaFileNames.compactMap { kept($0, "the name of the record") },
            lyrics: lyrics.flatMap { Lyrics(tidying: $0.lines.filter { kept($0.text, Lyrics.lostDetail) != nil }) })
        tune.warnings = warnings + (lost.isEmpty ? [] : [TuneFault(unreadable: lost.distinct, in: encoding)])
        return tune
    }
}

extension Lyrics {
    fileprivate static let lostDetail: String = "some of the words"

    /// The words of an .lrc file, and a warning if lines were left out because they could not be read.
    package static func read(_ bytes: [UInt8], encoding: TextEncoding? = nil) -> (lyrics: Lyrics?, warning: TuneFault?)
    {
        let file = DecodedText(bytes, chosen: encoding)
        let warning = TuneFault(unreadable: [lostDetail], in: file.encoding)
        // With NULs among its letters, no line is what was written.
        if !file.isWhole, bytes.prefix(1000).contains(0), file.encoding == .utf8 { return (nil, warning) }
        let lines: [LyricLine] = Lyrics(text: file.text)?.lines ?? []
        let readable: [LyricLine] = lines.filter { !$0.text.isUnreadable }
        return (Lyrics(tidying: readable), readable.count < lines.count ? warning : nil)
    }
}

extension TuneFault {
    fileprivate init(unreadable details: [String], in encoding: TextEncoding) {
        self.init(
            "What could not be read as \(encoding) was left out: \(details.joined(separator: ", ")).",
            remedy: TuneFault.encodingRemedy)
    }
}

extension String {
    var isUnreadable: Bool { unicodeScalars.contains("\u{FFFD}") }
}
