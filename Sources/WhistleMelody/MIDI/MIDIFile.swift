import WhistleSystem

/// The events of a Standard MIDI File that bear on its melody.
struct MIDIFile {
    /// One track's notes on one channel.
    struct Part {
        var name: String = ""
        var program: UInt8 = 0
        var notes: [(pitch: UInt8, start: Int, end: Int)] = []
    }

    private(set) var parts: [Part] = []
    /// The first track's name, which by convention is the piece's.
    private(set) var title: String?
    private var tempoChanges: [(tick: Int, microsecondsPerBeat: Int)] = []
    private let division: Int
    private var noteCount: Int = 0
    private static let drumChannel: Int = 9

    static func isMIDI(_ head: [UInt8]) -> Bool { start(in: head) != nil }

    /// Windows wraps the file in RIFF, and old Macs in a 128-byte header.
    private static func start(in bytes: [UInt8]) -> Int? { [0, 20, 128].first { bytes.has("MThd", at: $0) } }

    init(_ bytes: [UInt8]) throws {
        guard let start: Int = MIDIFile.start(in: bytes) else {
            throw TuneFault("It does not begin as a MIDI file does.")
        }
        var file: ByteReader = ByteReader(bytes[(start + 4)...])
        var header: ByteReader = ByteReader(try file.take(file.number(4)))
        let format: Int = try header.number(2)
        _ = try header.number(2)
        division = try header.number(2)
        guard format <= 1 else { throw TuneFault("It is in MIDI format \(format). Save it as format 0 or 1.") }
        guard division & 0x7FFF != 0, division < 0x8000 || division & 0xFF != 0 else {
            throw TuneFault("Its header gives no timing.")
        }

        var tracks: Int = 0
        while file.rest.count >= 8 {
            let (kind, size): (ArraySlice<UInt8>, Int) = try (file.take(4), file.number(4))
            // Writers get the last length wrong often enough that what is there is read.
            let body: ArraySlice<UInt8> = try file.take(min(size, file.rest.count))
            guard kind.elementsEqual("MTrk".utf8) else { continue }
            let name: String = try readTrack(ByteReader(body))
            // A first track that plays, among others, is named for its instrument.
            if tracks == 0, noteCount == 0 || file.rest.count < 8 { title = name.nonEmpty }
            tracks += 1
            guard tracks <= UInt16.max else { throw TuneFault("It has more than \(UInt16.max) tracks.") }
        }
    }

    /// Converts ticks to seconds through every tempo change.
    func clock() -> (Int) -> Double {
        // The other kind of division counts film frames, and takes no notice of tempo.
        if division >= 0x8000 {
            return { [division] in Double($0) / Double((256 - division >> 8) * (division & 0xFF)) }
        }
        let tempo: TempoMap = TempoMap(
            secondsPerBeat: 0.5 / Double(division),
            changes: tempoChanges.map { (Double($0.tick), Double($0.microsecondsPerBeat) / 1e6 / Double(division)) })
        return { tempo.seconds(at: Double($0)) }
    }

    /// Returns the track's name.
    private mutating func readTrack(_ track: ByteReader) throws -> String {
        var track: ByteReader = track
        var channels: [Part] = Array(repeating: Part(), count: 16)
        var sounding: [Int: Int] = [:]
        var (tick, running, name): (Int, UInt8, String) = (0, 0, "")
        func release(_ key: Int) {
            if let start: Int = sounding.removeValue(forKey: key), tick > start {
                channels[key >> 8].notes.append((UInt8(key & 0x7F), start, tick))
            }
        }
        events: while !track.rest.isEmpty {
            tick += try track.variableNumber()
            // With running status, an event that repeats the last one's status byte leaves it out.
            let status: UInt8 = track.rest.first ?? 0x80 >= 0x80 ? try track.byte() : running
            switch status {
            case 0xFF:
                let kind: UInt8 = try track.byte()
                var data: ByteReader = ByteReader(try track.take(track.variableNumber()))
                if kind == 0x2F { break events }
                if kind == 0x03, name.isEmpty {
                    name = String(legacyText: data.rest.prefix(1000).filter { $0 != 0 }).trimmed
                }
                if kind == 0x51, data.rest.count == 3 { tempoChanges.append((tick, try data.number(3))) }
                guard tempoChanges.count <= 10 * Melody.mostNotes else {
                    throw TuneFault("It has more than \(10 * Melody.mostNotes) changes of tempo.")
                }
            case 0xF0, 0xF7: _ = try track.take(track.variableNumber())
            case 0x80..<0xF0:
                running = status
                let (kind, channel, first): (UInt8, Int, UInt8) = (
                    status >> 4, Int(status & 15), try track.byte() & 0x7F
                )
                let second: UInt8 = kind == 0xC || kind == 0xD ? 0 : try track.byte()
                if kind == 0xC { channels[channel].program = first }
                if kind == 0x8 || kind == 0x9 { release(channel << 8 | Int(first)) }
                if kind == 0x9, second > 0 {
                    sounding[channel << 8 | Int(first)] = tick
                    noteCount += 1
                    guard noteCount <= 10 * Melody.mostNotes else {
                        throw TuneFault("It has more than \(10 * Melody.mostNotes) notes.")
                    }
                }
            default: throw TuneFault("It has an unknown event at byte \(track.rest.startIndex).")
            }
        }
        for key in sounding.keys.sorted() { release(key) }
        for (channel, part) in channels.enumerated() where channel != MIDIFile.drumChannel && !part.notes.isEmpty {
            parts.append(Part(name: name, program: part.program, notes: part.notes))
        }
        return name
    }
}

private struct ByteReader {
    var rest: ArraySlice<UInt8>

    init(_ bytes: ArraySlice<UInt8>) { rest = bytes }

    mutating func take(_ count: Int) throws -> ArraySlice<UInt8> {
        guard count <= rest.count else { throw TuneFault("It is cut short at byte \(rest.endIndex).") }
        defer { rest = rest.dropFirst(count) }
        return rest.prefix(count)
    }

    mutating func byte() throws -> UInt8 { UInt8(try number(1)) }

    /// High byte first.
    mutating func number(_ width: Int) throws -> Int { try take(width).reduce(0) { $0 << 8 | Int($1) } }

    /// Seven bits a byte, for at most four bytes.
    mutating func variableNumber() throws -> Int {
        var value: Int = 0
        for _ in 0..<4 {
            let next: UInt8 = try byte()
            value = value << 7 | Int(next & 0x7F)
            if next < 0x80 { return value }
        }
        throw TuneFault("It has an overlong number at byte \(rest.startIndex).")
    }
}
