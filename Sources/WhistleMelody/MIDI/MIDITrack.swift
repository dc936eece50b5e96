import WhistleSystem

/// The events of one track that bear on a melody. Reading stops at a flaw, and keeps what came before it.
struct MIDITrack {
    /// One track's notes on one channel.
    struct Part {
        var name: String
        var program: UInt8
        var notes: [(pitch: UInt8, start: Int, end: Int)]
        var hasLyrics: Bool
        /// What stopped its track from being read to the end.
        var flaw: TuneFault?
    }

    typealias Text = (tick: Int, text: String)

    private(set) var name: String = ""
    private(set) var instrument: String = ""
    /// The first of its texts and lyrics, among which a karaoke file has its title.
    private(set) var texts: [String] = []
    /// With their spaces, which show where words end.
    private(set) var lyricEvents: [Text] = []
    private(set) var textEvents: [Text] = []
    private(set) var tempoChanges: [(tick: Int, microsecondsPerBeat: Int)] = []
    private(set) var eventCount: Int = 0
    private(set) var flaw: TuneFault?

    private let encoding: TextEncoding
    private var programs: [UInt8] = Array(repeating: 0, count: 16)
    /// The ticks at which each key of each channel went down, and up.
    private var keys: [Int: (presses: [Int], releases: [Int])] = [:]
    private var tick: Int = 0
    private var runningStatus: UInt8 = 0

    static let mostEvents: Int = 20 * Melody.mostNotes
    private static let drumChannel: Int = 9
    /// A flaw this near the end can cost only the last note's length.
    static let harmlessBytes: Int = 8

    init(_ bytes: ArraySlice<UInt8>, missingBytes: Int, encoding: TextEncoding) {
        self.encoding = encoding
        var reader = ByteReader(bytes)
        do {
            while !reader.rest.isEmpty, eventCount <= MIDITrack.mostEvents {
                if try readEvent(from: &reader) == .end { return }
            }
            throw TuneFault("It is cut short at byte \(bytes.endIndex).")
        } catch {
            if reader.rest.count + missingBytes > MIDITrack.harmlessBytes { flaw = error as? TuneFault }
        }
    }

    /// All but the drums.
    var parts: [Part] {
        Dictionary(grouping: keys.keys.sorted()) { $0 >> 8 }.sorted { $0.key < $1.key }.compactMap { channel, numbers in
            let onsets: [Int] = numbers.flatMap { keys[$0]?.presses ?? [] }.sorted()
            let notes: [(pitch: UInt8, start: Int, end: Int)] = numbers.flatMap { number in
                spans(ofKey: number, among: onsets).filter { $0.end > $0.start }.map {
                    (UInt8(number & 0x7F), $0.start, $0.end)
                }
            }
            guard channel != MIDITrack.drumChannel, !notes.isEmpty else { return nil }
            let hasLyrics: Bool = lyricEvents.count >= 8
            return Part(name: name, program: programs[channel], notes: notes, hasLyrics: hasLyrics, flaw: flaw)
        }
    }

    /// `onsets` are those of its whole channel.
    private func spans(ofKey number: Int, among onsets: [Int]) -> [(start: Int, end: Int)] {
        guard let (presses, releases) = keys[number] else { return [] }
        // A repeat may start before the last is released, so each release belongs to the oldest press.
        if presses.count == releases.count, zip(presses, releases).allSatisfy(<=) {
            return zip(presses, releases).map { ($0, $1) }
        }
        return presses.indices.map { index in
            let start: Int = presses[index]
            let next: Int? = presses.dropFirst(index + 1).first
            let release: Int? = releases.first(after: start).flatMap { $0 <= next ?? .max ? $0 : nil }
            // One that is never released would otherwise cover every lower note after it.
            return (start, release ?? onsets.first(after: start) ?? max(tick, start + 1))
        }
    }

    private enum Progress { case more, end }

    private mutating func readEvent(from reader: inout ByteReader) throws -> Progress {
        tick += try reader.variableNumber()
        // With running status, an event that repeats the last one's status byte leaves it out.
        let status: UInt8 = reader.rest.first ?? 0x80 >= 0x80 ? try reader.byte() : runningStatus
        switch status {
        case 0xFF:
            let kind: UInt8 = try reader.byte()
            if kind == 0x2F { return .end }
            try readMeta(kind, ByteReader(reader.take(reader.variableNumber())))
        case 0xF0, 0xF7: _ = try reader.take(reader.variableNumber())
        // Clock and position messages belong on a cable, but recorders leave them in.
        case 0xF1...0xFE: _ = try reader.take([0xF1: 1, 0xF2: 2, 0xF3: 1][status] ?? 0)
        case 0x80..<0xF0:
            runningStatus = status
            let kind: UInt8 = status >> 4
            let channel = Int(status & 15)
            let first: UInt8 = try reader.byte() & 0x7F
            let second: UInt8 = kind == 0xC || kind == 0xD ? 0 : try reader.byte()
            if kind == 0xC { programs[channel] = first }
            guard kind == 0x8 || kind == 0x9 else { break }
            eventCount += 1
            if kind == 0x9, second > 0 {
                keys[channel << 8 | Int(first), default: ([], [])].presses.append(tick)
            } else {
                keys[channel << 8 | Int(first), default: ([], [])].releases.append(tick)
            }
        default: throw TuneFault("It has an unknown event at byte \(reader.rest.startIndex).")
        }
        return .more
    }

    private mutating func readMeta(_ kind: UInt8, _ data: ByteReader) throws {
        var data: ByteReader = data
        var exactText: String { encoding.decode(data.rest.prefix(1000).filter { $0 != 0 }).text }
        var text: String { exactText.trimmed }
        if kind == 0x03, name.isEmpty { name = text }
        if kind == 0x04, instrument.isEmpty { instrument = text }
        if kind == 0x01 || kind == 0x05, texts.count < 30 { texts.append(text) }
        if kind == 0x01, textEvents.count < Lyrics.mostCharacters { textEvents.append((tick, exactText)) }
        if kind == 0x05, lyricEvents.count < Lyrics.mostCharacters { lyricEvents.append((tick, exactText)) }
        if kind == 0x51, data.rest.count >= 3, case let tempo = try data.number(3), tempo > 0 {
            tempoChanges.append((tick, tempo))
            eventCount += 2
        }
    }
}

extension [Int] {
    /// In a sorted list.
    fileprivate func first(after value: Int) -> Int? {
        var low: Int = 0
        var high: Int = count
        while low < high {
            let middle: Int = (low + high) / 2
            if self[middle] > value { high = middle } else { low = middle + 1 }
        }
        return low < count ? self[low] : nil
    }
}
