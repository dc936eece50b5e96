import WhistleKit

extension Whistle {
    /// The title, or failing that the file's name, which only the owner has.
    var displayName: String { title ?? origin?.fileName ?? (audio == nil ? "Sealed" : "Untitled") }

    /// Who it is for, in a few words.
    var placement: String {
        let place: String =
            channel.map { visibility == .channel ? "in the private channel \($0)" : "public, in the channel \($0)" }
            ?? visibility.rawValue
        return place + (sealed ? ", and sealed" : "") + (hidden ? ", but hidden by a moderator" : "")
    }

    /// Everything known of it, under a picture of its sound.
    func card(_ waveform: Waveform?, link: String? = nil, width: Int) -> [Text] {
        var entries: [(String, String?)] = [
            (
                "Status",
                answer.map { "solved: " + songText($0.title, $0.artist) }
                    ?? "\(question == false ? "not a question" : "open"), \(counted(suggestionCount, "suggestion"))"
            ),
            ("Comment", comment), ("Genre", genre), ("Owner", owner),
            ("Visibility", placement),
            ("Recorded", recordedAt?.localText),
            ("Added", createdAt.localText + (revision > 1 ? " (now at revision \(revision))" : "")),
            ("Audio", audio?.summary), ("Link", link),
        ]
        entries += entry("Fields", listing: fields.filter { privateFields?.contains($0.key) != true })
        entries += entry("Only yours", listing: fields.filter { privateFields?.contains($0.key) == true })
        if let origin {
            entries.append(("File", origin.location))
            entries += entry("Tags", listing: origin.tags)
        }
        let heading: Text = "\(id, .cyan)  \(displayName, .bold)"
        return [heading] + (waveform?.picture(seconds: audio?.seconds ?? 0, width: width) ?? [])
            + Text.labelled(entries, width: width)
    }
}

extension RecordingFile.Details {
    func card(name: String, width: Int) -> [Text] {
        let entries: [(String, String)] = [("Audio", audio.summary)] + entry("Tags", listing: tags)
        return ["\(name, .bold)"] + waveform.picture(seconds: audio.seconds, width: width)
            + Text.labelled(entries, width: width)
    }
}

func songText(_ title: String, _ artist: String?, alsoCalled others: [String]? = nil) -> String {
    title + (others.map { " (also \($0.joined(separator: "; ")))" } ?? "") + (artist.map { " by " + $0 } ?? "")
}

private func entry(_ label: String, listing pairs: [String: String]) -> [(String, String)] {
    pairs.isEmpty
        ? [] : [(label, pairs.sorted { $0.key < $1.key }.map { "\($0.key): \($0.value)" }.joined(separator: "\n"))]
}

extension Audio {
    fileprivate var summary: String {
        let layout: String = [1: "mono", 2: "stereo"][channels] ?? "\(channels) channels"
        let rate: String = (Double(sampleRate) / 1000).text(decimals: 3)
        return "\(TimeSpan.text(seconds)), \(format.uppercased()), \(rate) kHz, \(layout), \(ByteCount.text(bytes))"
    }
}

extension Waveform {
    /// Bars, two lines tall, with the length at their end.
    func picture(seconds: Double, width: Int) -> [Text] {
        let length: String = TimeSpan.clock(seconds)
        let columns: Int = min(levels.count, 64, max(1, width - length.count - 1))
        let bars: [Character] = Array(" ▁▂▃▄▅▆▇█")
        let heights: [Int] = (0..<columns).map { column in
            let covered: ArraySlice<UInt8> = levels[
                column * levels.count / columns..<(column + 1) * levels.count / columns]
            return max(1, (covered.reduce(0) { $0 + Int($1) } * 16 / covered.count + 127) / 255)
        }
        func row(above floor: Int) -> String { String(heights.map { bars[min(8, max(0, $0 - floor))] }) }
        return ["\(row(above: 8), .cyan)", "\(row(above: 0), .cyan) \(length, .dim)"]
    }
}

extension Visibility {
    var audience: String {
        switch self {
        case .public: "anyone who uses this library can hear it"
        case .unlisted: "only people with the whole ID can hear it"
        case .channel: "only its members can hear it"
        default: "only you can hear it"
        }
    }
}
