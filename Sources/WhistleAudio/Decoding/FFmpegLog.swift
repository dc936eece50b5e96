import WhistleSystem

/// What ffmpeg said while it decoded. It exits with 0 even when much of a file is missing, so this is the only sign.
struct FFmpegLog {
    private let lines: [Substring]

    static let mostBatchBytes: Int = 1 << 20

    init(lines: [Substring]) { self.lines = lines }

    /// A damaged file draws a complaint for each packet, so only the start and the end are read.
    init(_ file: File) throws {
        let most: Int = 1 << 15
        let tail: [UInt8] = try file.bytes(at: max(most, file.status().size - most), count: most)
        lines = String(decoding: try file.bytes(at: 0, count: most) + tail, as: UTF8.self).lines
    }

    /// What a run over several files said of each; nil if it complained of any.
    static func ofEachInput(in file: File) throws -> [FFmpegLog]? {
        let all: [Substring] = String(decoding: try file.contents(limit: mostBatchBytes), as: UTF8.self).lines
        let whole = FFmpegLog(lines: all.filter { !$0.hasPrefix("[info]") })
        if whole.complains(of: "[error]") || whole.showsLoss(afterDecoding: .infinity) { return nil }
        var parts: [[Substring]] = []
        for line in all.prefix(while: { !$0.hasPrefix("[info] Stream mapping:") && !$0.hasPrefix("[info] Output #") }) {
            if line.hasPrefix("[info] Input #\(parts.count),") { parts.append([]) }
            // A warning comes before the heading of the file that it is about.
            if !parts.isEmpty, line.hasPrefix("[info]") { parts[parts.count - 1].append(line) }
        }
        return parts.map(FFmpegLog.init)
    }

    /// The first eight that ffmpeg has a decoder for, numbered among the file's sound tracks.
    var soundTracks: [Int] { Array(tracks.indices.filter { !tracks[$0].includes(": Audio: none") }.prefix(8)) }

    /// Whether it is lossless with more than 16 bits. Lossy sound is decoded to floats too, which says nothing.
    var isHighResolution: Bool {
        tracks.contains { track in
            [", s32", ", s64", "Audio: pcm_f", "Audio: dsd", "Audio: dst", "(24 bit)"].contains(where: track.includes)
                || (track.includes("Audio: wavpack") && track.includes(", flt"))
        }
    }

    private var tracks: [Substring] {
        lines.prefix { !$0.hasPrefix("[info] Stream mapping:") && !$0.hasPrefix("[info] Output #") }.filter {
            $0.dropFirst("[info]".count).trimmed.hasPrefix("Stream #") && $0.includes(": Audio: ")
        }
    }

    func complains(of phrase: String) -> Bool { complaints(of: phrase) > 0 }

    /// Whether the file held less than it should, given how many seconds were decoded.
    func showsLoss(afterDecoding seconds: Double) -> Bool {
        // A tag between two joined MP3s costs a packet or two, and no sound.
        let harmless: Int = lines.contains { $0.hasPrefix("[info] Input #0, mp3") } ? 3 : 0
        return ["partial file", "File ended prematurely", "Input buffer exhausted"].contains(where: complains)
            || complaints(of: "Error while decoding") + complaints(of: "Error submitting packet") > harmless
            || statedSeconds.map { $0 - seconds > max(0.5, $0 / 50) } ?? false
    }

    private func complaints(of phrase: String) -> Int { lines.count { !$0.includes("[info]") && $0.includes(phrase) } }

    /// The container's length, unless it is a guess or may be that of the pictures.
    private var statedSeconds: Double? {
        let isDoubtful: Bool = lines.contains {
            $0.includes("Estimating duration") || ($0.includes("Video:") && !$0.includes("attached pic"))
        }
        guard !isDoubtful, let line: Substring = lines.first(where: { $0.hasPrefix("[info]   Duration:") }) else {
            return nil
        }
        let parts: [Double] = line.prefix { $0 != "," }.split(separator: ":").compactMap { Double($0.trimmed) }
        return parts.count == 3 ? parts.reduce(0) { $0 * 60 + $1 } : nil
    }
}
