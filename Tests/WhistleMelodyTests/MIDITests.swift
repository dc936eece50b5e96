import TestSupport
import Testing

@testable import WhistleMelody

@Suite(.bounded)
struct MIDITests {
    let tune: [UInt8] = [67, 69, 71, 72, 71, 69, 67, 66, 67, 71, 74, 72]

    /// At 100 ticks a beat.
    func file(format: UInt8 = 1, _ tracks: [UInt8]...) -> [UInt8] {
        let chunks = tracks.map { track -> [UInt8] in
            "MTrk".utf8 + littleEndian(track.count + 4, 4).reversed() + track + [0, 0xFF, 0x2F, 0]
        }
        return "MThd".utf8 + [0, 0, 0, 6, 0, format, 0, UInt8(tracks.count), 0, 100] + chunks.flatMap { $0 }
    }

    func named(_ name: String) -> [UInt8] { [0, 0xFF, 3, UInt8(name.utf8.count)] + name.utf8 }

    /// A beat each, with running status, ending notes by a velocity of zero.
    func playing(_ chords: [[UInt8]], channel: UInt8 = 0) -> [UInt8] {
        var events: [UInt8] = []
        for chord in chords {
            events += chord.flatMap { [0, $0, 90] } + chord.enumerated().flatMap { [$0 == 0 ? 100 : 0, $1, 0] }
        }
        return [0, 0x90 | channel] + events.dropFirst()
    }

    func pitches(_ bytes: [UInt8]) throws -> [UInt8] { try MIDIMelody.read(bytes).melody.notes.map { UInt8($0.pitch) } }

    @Test func tempoChangesInAnotherTrackSetTheTimes() throws {
        let tempos: [UInt8] = [0, 0xFF, 0x51, 3, 0x0F, 0x42, 0x40, 0x81, 0x48, 0xFF, 0x51, 3, 0x03, 0xD0, 0x90]
        let read = try MIDIMelody.read(file(named("Café") + tempos, playing(tune.prefix(4).map { [$0] })))
        #expect(read.title == "Café" && read.melody.notes.map(\.start) == [0, 1, 2, 2.25])
    }

    @Test func theMelodyIsPickedFromAnArrangement() throws {
        let drums = playing(tune.map { [$0 + 5] } + tune.map { [$0] }, channel: 9)
        let bass = playing(tune.map { [$0 - 24] }, channel: 1)
        let chords = playing(tune.map { _ in [72, 76, 79] }, channel: 2)
        let arpeggio = playing((0..<12).map { [[72, 76, 79, 84][$0 % 4]] }, channel: 3)
        #expect(try pitches(file(drums, bass, chords, playing(tune.map { [$0] }, channel: 4), arpeggio)) == tune)
        #expect(
            try pitches(
                file(named("Flute") + playing(tune.map { [$0 + 7] }), named("Vocal") + playing(tune.map { [$0] })))
                == tune)
    }

    @Test func aFormatZeroPianoGivesItsTopLine() throws {
        #expect(
            try pitches(file(format: 0, [0, 0xF0, 2, 1, 0xF7, 0, 0xC0, 5] + playing(tune.map { [48, $0, 55] }))) == tune
        )
    }

    @Test func theLeftHandStaysOutOfTheMelodysRests() throws {
        #expect(try pitches(file(playing(tune.flatMap { [[48, $0], [52]] }))) == tune)
    }

    @Test func anInstrumentsTrackDoesNotNameThePiece() throws {
        let melody = playing(tune.map { [$0] })
        #expect(try MIDIMelody.read(file(named("Kit") + playing([[36]], channel: 9), melody)).title == nil)
        #expect(try MIDIMelody.read(file(format: 0, named("Greensleeves") + melody)).title == "Greensleeves")
    }

    @Test(arguments: [
        "untitled", "Track 1", "MAJOR_TRACK", "Piano RH", "Flute", "  ", "Steinway Grand Piano", "Nylon Guitar",
        "Smooth Tenor Sax", "GS Reset", "Sequenced by Ada", "Clarinet in Bb", "Violín I", "Lead 1 (square)",
        "Tin Whistle",
    ])
    func aPlaceholderIsNoTitle(name: String) throws {
        #expect(try MIDIMelody.read(file(named(name) + playing(tune.map { [$0] }))).title == nil)
    }

    @Test(arguments: ["Piano Man", "The Magic Flute", "Song of the Harp", "Spanish Guitar", "Time Out"])
    func aSongMayMentionAnInstrument(name: String) throws {
        #expect(try MIDIMelody.read(file(named(name) + playing(tune.map { [$0] }))).title == name)
    }

    @Test(arguments: [
        ["@KMIDI KARAOKE FILE", "@LENGL", "@TThe Lantern", "@TAda", "@TTyped by Bo"],
        ["{#Title=The Lantern}{#Artist=Ada}"],
    ])
    func aKaraokeFileStatesItsTitleAndArtist(texts: [String]) throws {
        let words = texts.flatMap { [0, 0xFF, 1, UInt8($0.utf8.count)] + $0.utf8 }
        let read = try MIDIMelody.read(file(named("Soft Karaoke"), words, playing(tune.map { [$0] })))
        #expect((read.title, read.artist) == ("The Lantern", "Ada"))
    }

    @Test func theSungPartComesBeforeALeadInstrumentAndItsBacking() throws {
        let other = playing(tune.reversed().map { [$0 + 7] }, channel: 1)
        for name in ["Lead Guitar", "Backing Vocals", "Synth Lead"] {
            #expect(
                try pitches(file(named(name) + other, named("Vocals") + playing(tune.map { [$0 - 12] })))
                    == tune.map { $0 - 12 })
        }
    }

    @Test(arguments: [
        ("Vocal (Tenor)", "Lead Guitar"), ("LeadVox", "Synth Voice"), ("Voix", "Single Coil Gtr"),
        ("Lyrics", "Melodica"),
    ])
    func aSingerIsKnownByManyNames(singer: String, other: String) throws {
        let high = named(other) + playing(tune.reversed().map { [$0 + 7] }, channel: 1)
        #expect(try pitches(file(high, named(singer) + playing(tune.map { [$0 - 12] }))) == tune.map { $0 - 12 })
    }

    @Test func anInstrumentAfterATitleIsLeftOff() throws {
        for name in ["Danny Boy - Piano", "Danny Boy (violin)"] {
            #expect(try MIDIMelody.read(file(named(name) + playing(tune.map { [$0] }))).title == "Danny Boy")
        }
    }

    @Test func flawsThatPlayersPassOverCostNoMelody() throws {
        let melody = named("Melody") + playing(tune.map { [$0] })
        let bass = playing(tune.map { _ in [36] }, channel: 1)
        let whole = file(melody, bass)
        func stating(_ change: Int) -> [UInt8] { whole[..<21] + [UInt8(Int(whole[21]) + change)] + whole[22...] }
        let flawed: [[UInt8]] = [
            whole.dropLast(), whole.dropLast(30), file(melody).dropLast(3),
            whole + [UInt8](repeating: 0x1A, count: 100),
            stating(-9), Array(stating(-40).prefix(22 + melody.count + 4)) + [0x1A, 0x1A], stating(20),
            file([0, 0xF8, 0, 0xF2, 1, 2] + melody),
            file([0, 0xFF, 0x51, 3, 0, 0, 0] + melody),
            file(melody, [0, 0x40, 0x40] + bass), file(format: 2, melody), [UInt8](repeating: 0, count: 77) + whole,
            file([0, 0x90, 79, 90, 100, 0xB0, 7, 100] + melody),
        ]
        for (index, bytes) in flawed.enumerated() { #expect(try pitches(bytes).suffix(12) == tune[...], "\(index)") }
        #expect(fault { try MIDIMelody.read(file(bass, melody).dropLast(30)) }.includes("cut short"))
    }

    @Test(arguments: [0, 10] as [UInt8])
    func aRepeatMayStartBeforeTheLastIsReleased(overlap: UInt8) throws {
        let notes: [UInt8] = [60, 60, 60, 64, 64, 62]
        let steps: [UInt8] = zip(notes, notes.dropFirst()).flatMap { [90, 0x90, $1, 90, overlap, 0x80, $0, 0] }
        #expect(try pitches(file([0, 0x90, 60, 90] + steps + [90, 0x80, 62, 0])) == notes)
    }

    @Test func filesWithNoUsableMelodyAreRefused() {
        let endless: [UInt8] = [0xFF, 0xFF, 0xFF, 0x7F, 0x90, 60, 90, 1, 60, 0]
        let melody = playing(tune.map { [$0] })
        let drums = file(playing(tune.map { [$0] }, channel: 9))
        #expect(fault { try MIDIMelody.read(drums) }.includes("apart from drums"))
        #expect(fault { try MIDIMelody.read(file(melody + endless)) }.includes("It is longer than"))
        #expect(fault { try MIDIMelody.read(Array(file(melody).prefix(30))) }.includes("cut short"))
    }

    @Test func anyDamageIsReadOrRefused() {
        var chance = Seeded(1)
        let whole = file(named("Song") + [0, 0xFF, 0x51, 3, 7, 0xA1, 0x20], playing(tune.map { [$0] }))
        var readable = 0
        for _ in 0..<3000 {
            var bytes = whole
            for _ in 0..<2 {
                bytes[Int.random(in: 4..<bytes.count, using: &chance)] = .random(in: 0...255, using: &chance)
            }
            guard let melody = try? MIDIMelody.read(bytes).melody else { continue }
            readable += 1
            #expect(throws: Never.self) { _ = try Melody(validating: melody.notes) }
        }
        #expect(readable > 100 && readable < 3000)
    }
}
