import WhistleSystem

/// The tracks of a Standard MIDI File, found as leniently as players find them.
struct MIDIFile {
    private(set) var tracks: [MIDITrack] = []
    private let division: Int

    static func isMIDI(_ head: [UInt8]) -> Bool { start(in: head) != nil }

    /// Windows wraps the file in RIFF, old Macs in a header, and taggers in ID3.
    private static func start(in bytes: [UInt8]) -> Int? { Array(bytes.prefix(4096)).offset(of: "MThd\0\0\0") }

    init(_ bytes: [UInt8], encoding: TextEncoding) throws {
        guard let start: Int = MIDIFile.start(in: bytes) else {
            throw TuneFault("It does not begin as a MIDI file does.")
        }
        var header = ByteReader(bytes.dropFirst(start + 10))
        let statedTracks: Int = try header.number(2)
        division = try header.number(2)
        guard division & 0x7FFF != 0, division < 0x8000 || division & 0xFF != 0 else {
            throw TuneFault("Its header gives no timing.")
        }
        func nextTrack(from place: Int) -> Int? {
            bytes.indices.dropFirst(place).dropLast(7).first { bytes[$0] == 0x4D && bytes.has("MTrk", at: $0) }
        }
        var place: Int? = nextTrack(from: start + 14)
        var events: Int = 0
        while let heading: Int = place {
            var size = ByteReader(bytes[(heading + 4)...])
            let first: Int = heading + 8
            let statedEnd: Int = heading + 8 + (try size.number(4))
            // Writers get lengths wrong, so one is believed only if it leads to another track.
            place = nextTrack(from: bytes.has("MTrk", at: statedEnd) ? statedEnd : first)
            let body: ArraySlice<UInt8> = bytes[first..<(place ?? bytes.count)]
            // With no end of its own, what follows its stated length is padding.
            let isOverlong: Bool =
                statedEnd < body.endIndex && !body.dropFirst(max(0, statedEnd - first - 2)).contains([0xFF, 0x2F, 0])
            tracks.append(
                MIDITrack(
                    isOverlong ? body[..<statedEnd] : body, missingBytes: max(0, statedEnd - body.endIndex),
                    encoding: encoding))
            events += tracks[tracks.count - 1].eventCount
            guard tracks.count <= UInt16.max else { throw TuneFault("It has more than \(UInt16.max) tracks.") }
            guard events <= MIDITrack.mostEvents else {
                throw TuneFault("It has more than \(MIDITrack.mostEvents / 2) notes and changes of tempo.")
            }
        }
        // The melody may have been in what was cut off.
        if tracks.count < statedTracks, let flaw: TuneFault = tracks.last?.flaw { throw flaw }
    }

    /// Converts ticks to seconds through every tempo change.
    func clock() -> (Int) -> Double {
        // The other kind of division counts film frames, and takes no notice of tempo.
        if division >= 0x8000 {
            return { [division] in Double($0) / Double((256 - division >> 8) * (division & 0xFF)) }
        }
        let tempo = TempoMap(
            secondsPerBeat: 0.5 / Double(division),
            changes: tracks.flatMap(\.tempoChanges).map {
                (Double($0.tick), Double($0.microsecondsPerBeat) / 1e6 / Double(division))
            })
        return { tempo.seconds(at: Double($0)) }
    }
}
