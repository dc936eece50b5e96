import WhistleSystem

/// Reads a MusicXML score, plain or zipped, for its melody as it would be played.
package enum MusicXMLFile {
    private static let mostBytes: Int = 50_000_000
    private static let rootNames: [String] = ["score-partwise", "score-timewise"]
    /// What editors write when nobody has filled in a field.
    private static let placeholders: Set<String> = [
        "title", "untitled", "untitled score", "composer", "composer / arranger", "music21", "music21 fragment",
    ]

    /// Looks at the first 64 KB at most. Any zip counts.
    package static func isMusicXML(_ head: [UInt8]) -> Bool {
        if ZipArchive.isZip(head) { return true }
        let text = String(legacyText: Array(head.prefix(65536)))
        return rootNames.contains { text.includes("<" + $0) }
    }

    package static func read(_ bytes: [UInt8]) throws -> ParsedTune {
        let xml: [UInt8] = ZipArchive.isZip(bytes) ? try unzipScore(bytes) : bytes
        guard xml.count <= mostBytes else { throw TuneFault("It is more than \(ByteCount.text(mostBytes)) of XML.") }
        var score = MusicXMLScore()
        let root: XMLElement = try XMLElement.root(ofScore: xml) { element, parent in
            switch (parent.name, element.name) {
            case ("part", "measure"): try score.add(element, toPart: parent.attributes["id"] ?? "")
            case ("measure", "part"): try score.add(element, toPart: element.attributes["id"] ?? "")
            default: return false
            }
            return true
        }
        guard rootNames.contains(root.name) else {
            throw TuneFault("It is XML, but <\(root.name.prefix(40))> does not start a score.", line: root.line)
        }
        var performance = Performance()
        let melody = try Melody(checking: performance.notes(of: score.melody()))
        let names: [String] = titles(in: root)
        let composer: XMLElement? = root["identification"]?.all("creator").first { $0.attributes["type"] == "composer" }
        return ParsedTune(
            title: names.first, composer: filledText(of: composer), melody: melody,
            otherTitles: names.dropFirst().filter { $0.folded != names.first?.folded }, lyrics: score.lyrics())
    }

    /// The score that the zip's own list names, or else its first.
    private static func unzipScore(_ zip: [UInt8]) throws -> [UInt8] {
        let entries: [ZipArchive.Entry] = try ZipArchive.xmlEntries(in: zip, mostBytes: mostBytes)
        let scores: [ZipArchive.Entry] = entries.filter { isMusicXML($0.bytes) }
        guard let first: ZipArchive.Entry = scores.first else { throw TuneFault("Its zip holds no MusicXML score.") }
        guard scores.count > 1, let list = entries.first(where: { $0.name == "META-INF/container.xml" }) else {
            return first.bytes
        }
        let path: String? = try XMLElement.root(ofScore: list.bytes)["rootfiles"]?["rootfile"]?.attributes["full-path"]
        return (scores.first { $0.name == path } ?? first).bytes
    }

    /// Those of the work and the movement, or else the one printed on the page.
    private static func titles(in root: XMLElement) -> [String] {
        let declared: [String] = [root["work"]?["work-title"], root["movement-title"]].compactMap(filledText)
        let printed: XMLElement? = root.all("credit").first { $0["credit-type"]?.text == "title" }?["credit-words"]
        return declared.isEmpty ? [printed].compactMap(filledText) : declared
    }

    private static func filledText(of element: XMLElement?) -> String? {
        guard let element else { return nil }
        let text: String = element.text.prefix(2000).split(whereSeparator: \.isWhitespace).joined(separator: " ")
        // Converters put the name of their input where a title is missing.
        let isFileName: Bool = [".mxl", ".xml", ".musicxml", ".mid"].contains(where: text.lowercased().hasSuffix)
        return isFileName || placeholders.contains(text.lowercased()) ? nil : text.composed.nonEmpty
    }
}
