import WhistleSystem

/// Reads a MusicXML score, plain or zipped, for its melody as it would be played.
package enum MusicXMLFile {
    private static let mostBytes: Int = 50_000_000
    private static let rootNames: [String] = ["score-partwise", "score-timewise"]

    /// Looks at the first 64 KB at most. Any zip counts.
    package static func isMusicXML(_ head: [UInt8]) -> Bool {
        if ZipArchive.isZip(head) { return true }
        let text: String = DecodedText(xml: Array(head.prefix(65536))).text
        return rootNames.contains { text.includes("<" + $0) }
    }

    package static func read(_ bytes: [UInt8], encoding: TextEncoding? = nil) throws -> ParsedTune {
        let xml: [UInt8] = ZipArchive.isZip(bytes) ? try unzipScore(bytes) : bytes
        guard xml.count <= mostBytes else { throw TuneFault("It is more than \(ByteCount.text(mostBytes)) of XML.") }
        let file = DecodedText(xml: xml, chosen: encoding)
        var score = MusicXMLScore()
        let root: XMLElement = try XMLElement.root(ofScore: file.text) { element, parent in
            switch (parent.name, element.name) {
            case ("part", "measure"):
                try score.add(element, numbered: element.attributes["number"], toPart: parent.attributes["id"] ?? "")
            case ("measure", "part"):
                try score.add(element, numbered: parent.attributes["number"], toPart: element.attributes["id"] ?? "")
            default: return false
            }
            return true
        }
        guard rootNames.contains(root.name) else {
            throw TuneFault("It is XML, but <\(root.name.prefix(40))> does not start a score.", line: root.line)
        }
        guard let (tune, words) = MusicXMLVoice.leading(among: score.voices(sungParts: sungParts(in: root))) else {
            throw TuneFault("It has fewer than three notes.")
        }
        var performance = Performance()
        let melody = try Melody(checking: performance.notes(of: score.symbols(of: tune)))
        let heading = MusicXMLHeading(root)
        return ParsedTune(
            title: heading.title, composer: heading.composer, melody: melody, album: heading.collection,
            lyrics: score.lyrics(under: words, timedFrom: tune)
        ).withoutUnreadableText(in: file.encoding)
    }

    /// The IDs of the parts that are named for a singer of the tune.
    private static func sungParts(in root: XMLElement) -> Set<String> {
        let sung: [XMLElement] = (root["part-list"]?.all("score-part") ?? []).filter { part in
            let words: [Substring] = TrackWords.split(String((part["part-name"]?.text ?? "").prefix(100)))
            return words == ["s"]
                || (words.contains(where: TrackWords.sung.contains)
                    && !words.contains(where: TrackWords.instruments.contains))
        }
        return Set(sung.compactMap { $0.attributes["id"] })
    }

    /// The score that the zip's own list names, or else its first.
    private static func unzipScore(_ zip: [UInt8]) throws -> [UInt8] {
        let entries: [ZipArchive.Entry] = try ZipArchive.xmlEntries(in: zip, mostBytes: mostBytes)
        let scores: [ZipArchive.Entry] = entries.filter { isMusicXML($0.bytes) }
        guard let first: ZipArchive.Entry = scores.first else { throw TuneFault("Its zip holds no MusicXML score.") }
        guard scores.count > 1, let list = entries.first(where: { $0.name == "META-INF/container.xml" }) else {
            return first.bytes
        }
        let path: String? = try XMLElement.root(ofScore: DecodedText(xml: list.bytes).text)["rootfiles"]?["rootfile"]?
            .attributes["full-path"]
        return (scores.first { $0.name == path } ?? first).bytes
    }
}
