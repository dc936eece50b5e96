import Glibc
import TestSupport
import Testing

@testable import WhistleMelody

func track(_ clip: Clip, block: Int = 4096) -> Contour {
    let tracker = PitchTracker()
    for start in stride(from: 0, to: clip.channels[0].count, by: block) {
        Array(clip.channels[0][start...].prefix(block)).withUnsafeBufferPointer(tracker.take)
    }
    return tracker.finish()
}

@Suite(.bounded)
struct PitchTests {
    /// With an octave leap and a repeated note. Its middle note is 0.
    let phrase: [(pitch: Double, seconds: Double)] = [-5, 7, 0, 0, -3, 2, -1].map { ($0, 0.4) }

    func errors(of performer: Performer) -> [Double] {
        let heard = track(performer.perform(phrase)).melody.notes
        return heard.count == phrase.count
            ? zip(heard, phrase).map { abs(Double($0.pitch) - $1.pitch - performer.centre) } : [99]
    }

    /// From 70 Hz to 1,000 Hz.
    @Test(arguments: [42.0, 50, 62, 76])
    func aVoiceIsHeardInItsOwnOctave(centre: Double) {
        var singer = Performer.singer
        singer.centre = centre
        #expect(errors(of: singer).allSatisfy { $0 < 0.25 })
    }

    /// From 500 Hz to 4,000 Hz.
    @Test(arguments: [76.0, 88, 100])
    func aWhistleIsHeardInItsOwnOctave(centre: Double) {
        var whistler = Performer.whistler
        whistler.centre = centre
        #expect(errors(of: whistler).allSatisfy { $0 < 0.25 })
    }

    @Test(
        arguments: [Performer.singer, .whistler],
        [\Performer.hum, \.noise] as [any WritableKeyPath<Performer, Double> & Sendable])
    func humAndBreathDoNotMoveTheNotes(performer: Performer, fault: any WritableKeyPath<Performer, Double> & Sendable) {
        var performer = performer
        performer[keyPath: fault] = 0.06
        #expect(errors(of: performer).allSatisfy { $0 < 0.35 })
    }

    @Test(arguments: [Performer.singer, .whistler])
    func anEchoAddsNoWrongNote(performer: Performer) {
        var performer = performer
        performer.echo = 0.35
        var pitches = track(performer.perform(phrase)).melody.notes.map {
            (Double($0.pitch) - performer.centre).rounded()
        }
        pitches = pitches.indices.filter { $0 == 0 || pitches[$0] != pitches[$0 - 1] }.map { pitches[$0] }
        #expect(pitches == [-5, 7, 0, -3, 2, -1])
    }

    @Test func noiseHumAndOneNoteAreNoMelody() {
        var room = Performer(centre: 60, harmonics: [0])
        room.noise = 0.05
        room.hum = 0.1
        #expect(track(room.perform(phrase)).melody.notes.isEmpty)
        let steady = track(Clip.tone(440, seconds: 2, rate: 10_000)).melody
        #expect(steady.notes.map(\.name) == ["A4"] && Query(steady) == nil)
        #expect(track(Clip(channels: [[]], rate: 10_000)).frames.isEmpty)
    }

    @Test func howTheAudioArrivesMakesNoDifference() {
        let clip = Performer.whistler.perform(inventedSong(1, notes: 40))
        let contour = track(clip)
        #expect(clip.seconds > 16 && abs(Double(contour.frames.count) / 40 - clip.seconds) < 0.05)
        #expect(track(clip, block: 777) == contour && contour.melody.notes.count == 40)
        #expect(Contour(bytes: contour.bytes).bytes == contour.bytes)
    }
}
