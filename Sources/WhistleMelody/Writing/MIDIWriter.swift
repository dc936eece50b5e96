/// A Standard MIDI File in which a tick is a millisecond. The notes are in order, and do not overlap.
func midiFile(of notes: [Note], title: String) -> [UInt8] {
    func number(_ value: Int) -> [UInt8] {
        let groups: [UInt8] = [21, 14, 7].filter { value >> $0 > 0 }.map { UInt8(value >> $0 & 0x7F) | 0x80 }
        return groups + [UInt8(value & 0x7F)]
    }
    func track(named name: String, _ events: [UInt8]) -> [UInt8] {
        let text: [UInt8] = Array(name.utf8)
        let body: [UInt8] = [0, 0xFF, 0x03] + number(text.count) + text + events + [0, 0xFF, 0x2F, 0]
        return "MTrk".utf8 + withUnsafeBytes(of: UInt32(body.count).bigEndian, Array.init) + body
    }
    let flute: UInt8 = 73
    var events: [UInt8] = [0, 0xC0, flute]
    var now: Int = 0
    for note in notes {
        for (time, status): (Float, UInt8) in [(note.start, 0x90), (note.end, 0x80)] {
            let tick: Int = max(now, Int((time * 1000).rounded()))
            events += number(tick - now) + [status, UInt8(note.pitch), 90]
            now = tick
        }
    }
    // Two tracks, at 500 ticks and half a second to the beat.
    let header: [UInt8] = "MThd".utf8 + [0, 0, 0, 6, 0, 1, 0, 2, 0x01, 0xF4]
    return header + track(named: title, [0, 0xFF, 0x51, 3, 0x07, 0xA1, 0x20]) + track(named: "Melody", events)
}
