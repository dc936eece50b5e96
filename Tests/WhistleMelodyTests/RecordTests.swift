import TestSupport
import Testing

@testable import WhistleMelody

@Suite(.bounded)
struct RecordTests {
    func extract(_ clip: Clip, inBlocksOf size: Int = 8192) -> Melody {
        let extractor = MelodyExtractor()
        let samples = zip(clip.channels[0], clip.channels[clip.channels.count - 1]).flatMap { [$0, $1] }
        for block in samples.split(intoRunsOf: size) { block.withUnsafeBufferPointer(extractor.take) }
        return extractor.finish()
    }

    func record(_ song: Int, stereo: Bool = false) -> Clip {
        var singer = Performer.singer
        singer.seed = song
        singer.centre = 52 + Double(song)
        singer.sloppiness = 0.3
        singer.echo = 0.15
        return singer.record(inventedSong(song, notes: 50), stereo: stereo)
    }

    /// The regression floor: twelve records among a hundred written tunes, and a sloppy whistle from the middle of each.
    @Test(arguments: [false, true])
    func whistlesFindTheirPlacesInRecordsWithABand(stereo: Bool) throws {
        let records = (0..<12).map { record($0, stereo: stereo) }
        func found(in melodies: [Melody]) throws -> (first: Int, confident: Int) {
            let pools = [strangers, pool(melodies.enumerated().map { ("\($0)", $1) }, isFromRecords: true)]
            let right = try melodies.indices.compactMap { number in
                var whistler = Performer.whistler
                whistler.seed = 100 + number
                whistler.sloppiness = 0.5
                whistler.speed = 1.15
                let song = inventedSong(number, notes: 50)
                let query = try #require(Query(track(whistler.perform(Array(song[30..<46]))).melody))
                let best = try Matcher.rank(query, in: pools)[0]
                let start = 4 + song[..<30].map(\.seconds).reduce(0, +)
                return best.item == number && abs(best.offsetSeconds - start) < 1 ? best : nil
            }
            return (right.count, right.count(where: \.isConfident))
        }
        let extracted = try found(in: records.map { extract($0) })
        #expect(extracted.first >= 11 && extracted.confident >= 9, "\(extracted)")
        // The band is a real obstacle: it defeats the tracker that is meant for one voice.
        let tracked = try found(in: records.map { track($0).melody })
        #expect(tracked.confident <= 4, "\(tracked)")
    }

    @Test(arguments: [Performer.singer, .whistler])
    func someoneWithNoBandIsHeardToo(performer: Performer) throws {
        let song = inventedSong(1, notes: 24)
        let pools = [strangers, pool([("song", extract(performer.perform(song)))], isFromRecords: true)]
        let best = try Matcher.rank(#require(Query(melody(song))), in: pools)[0]
        #expect(best.item == 0 && best.isConfident)
    }

    @Test func theNotesDependOnNeitherBlocksNorLoudness() {
        let clip = record(1, stereo: true)
        let quiet = Clip(channels: clip.channels.map { $0.map { $0 / 8 } }, rate: clip.rate)
        let notes = extract(clip).notes
        #expect(notes.count > 30 && extract(clip, inBlocksOf: 1002).notes == notes)
        #expect(Set(extract(quiet).notes.map(\.start)).intersection(notes.map(\.start)).count >= notes.count * 9 / 10)
    }

    @Test(arguments: [0, 1, 249, 10_000, 220_000])
    func silenceOfAnyLengthHasNoNotes(samples: Int) {
        #expect(extract(Clip(channels: [Array(repeating: 0, count: samples)], rate: 10_000)).notes.isEmpty)
    }

    @Test func anInstrumentLeadsOnlyWhereTheVoiceRests() {
        func notes(_ pitch: Float, _ seconds: Range<Int>) -> [Note] {
            seconds.map { Note(pitch: pitch, start: Float($0), length: 0.5) }
        }
        let sung = Melody(notes: notes(50, 3..<4) + notes(50, 10..<20) + notes(50, 23..<30))
        let leading = MelodyExtractor.leading(sung: sung, played: Melody(notes: notes(70, 0..<40)))
        #expect(leading.notes == notes(70, 0..<8) + notes(50, 10..<20) + notes(50, 23..<30) + notes(70, 32..<40))
    }
}
