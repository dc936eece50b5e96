import TestSupport
import Testing
import WhistleSystem

@testable import WhistleAudio

@Suite(.bounded)
struct DecodingTests {
    let scratch: Scratch
    let tone = Clip.tone(seconds: 3, rate: 16000)

    init() throws { scratch = try Scratch() }

    func measure(_ bytes: [UInt8], named name: String = "misleading.au") throws -> AudioMeasurement {
        try AudioDecoder(File(scratch.write(name, bytes))).measure()
    }

    @Test(arguments: [
        ("wav", "-c:a pcm_u8 -f wav"), ("wav", "-c:a pcm_s24le -f wav"), ("wav", "-seekable 0 -f wav"),
        ("aiff", "-f aiff"),
        ("au", "-f au"), ("flac", "-f flac"), ("flac", "-seekable 0 -f flac"), ("ogg", "-c:a libvorbis -f ogg"),
        ("ogg", "-c:a flac -f ogg"), ("opus", "-c:a libopus -f ogg"), ("mp3", "-f mp3"),
        ("mp3", "-ar 44100 -q:a 4 -write_xing 0 -f mp3"), ("m4a", "-f ipod"), ("aac", "-f adts"),
        ("3gp", "-c:a aac -f 3gp"),
        ("webm", "-c:a libopus -live 1 -f webm"), ("wma", "-c:a wmav2 -f asf"), ("mts", "-c:a aac -f mpegts"),
        ("flv", "-c:a aac -f flv"), ("wv", "-f wv"),
        ("mov", "-f lavfi -i color=size=16x16:rate=2:duration=3 -c:v mpeg4 -c:a aac -f mov"),
    ])
    func wholeFilesAreReadToTheEndWhateverTheirName(format: String, options: String) throws {
        let found = try measure(tone.encoded(options))
        #expect(found.format == format)
        #expect(abs(found.seconds - 3) < 0.15)
        #expect(!found.isIncomplete && !found.isClipped && found.amplitude > 0.4)
    }

    @Test func amrIsRead() throws {
        try requireTool("ffmpeg")
        // ffmpeg has no AMR encoder here. Each frame is a mode byte and 31 bytes of speech, lasting 20 ms.
        var chance = Seeded(1)
        let frames = (0..<100).flatMap { _ in [0x3C] + (0..<31).map { _ in UInt8.random(in: 0...255, using: &chance) } }
        let found = try measure("#!AMR\n".utf8 + frames)
        #expect(found.format == "amr" && found.seconds == 2)
    }

    @Test(arguments: ["-f mp3", "-c:a libvorbis -f ogg"])
    func joinedFilesAreReadPastTheJoin(options: String) throws {
        let noise = Clip.tone(1234, seconds: 3, rate: 44100)
        #expect(abs(try measure(noise.encoded(options) + noise.encoded(options)).seconds - 6) < 0.2)
    }

    @Test(arguments: [
        "-f wav", "-f aiff", "-f au", "-f flac", "-b:a 64k -f mp3", "-c:a libopus -page_duration 100000 -f ogg",
        "-movflags faststart -f ipod", "-c:a wmav2 -f asf", "-c:a libopus -cluster_time_limit 200 -f webm",
    ])
    func aFileCutShortKeepsItsStartAndSaysSo(options: String) throws {
        let whole = try tone.encoded(options)
        let found = try measure(Array(whole.prefix(whole.count * 3 / 4)))
        #expect(found.isIncomplete)
        #expect(found.seconds > 1 && found.seconds < 2.6)
    }

    @Test(arguments: [
        "-f ipod", "-f adts", "-c:a libopus -f ogg", "-c:a libopus -f webm", "-c:a wmav2 -f asf", "-f flac",
    ])
    func aHoleInTheMiddleIsNoticed(options: String) throws {
        var bytes = try Clip.tone(1234, seconds: 10).encoded(options)
        for index in bytes.count / 3..<bytes.count * 2 / 3 { bytes[index] = 0 }
        #expect(try measure(bytes).isIncomplete)
    }

    @Test func aChunkOrPaddingAfterTheSamplesIsNotSound() throws {
        let chunk: [UInt8] = Array("junk".utf8) + littleEndian(4000, 4) + [UInt8](repeating: 7, count: 4000)
        for trailer in [chunk, Array(repeating: 0, count: 4000)] {
            #expect(try measure(tone.wav + trailer).seconds == 3)
        }
    }

    @Test func aTrailingTagIsNotACut() throws {
        let found = try measure(tone.encoded("-f flac") + Array("TAG".utf8) + [UInt8](repeating: 0, count: 125))
        #expect(!found.isIncomplete && found.seconds == 3)
    }

    @Test(arguments: [0, 16000]) func aHeaderThatClaimsTooLittleIsNotBelieved(claim: Int) throws {
        try requireTool("ffmpeg")
        var bytes = tone.wav
        bytes.replaceSubrange(4..<8, with: littleEndian(36 + claim, 4))
        bytes.replaceSubrange(40..<44, with: littleEndian(claim, 4))
        #expect(try measure(bytes).seconds == 3)
    }

    @Test func whatIsNotAudioIsRefusedWithItsCause() async throws {
        try scratch.write("real.wav", tone.wav)
        let memo = try tone.encoded("-f ipod")
        var chance = Seeded(2)
        let cases: [([UInt8], Problem.Code, String)] = [
            ([], .emptyFile, "empty"), (Clip(channels: [[]], rate: 8000).wav, .emptyFile, "no audio"),
            (Array(String(repeating: "Some notes.\n", count: 500).utf8), .unreadableAudio, "not audio"),
            (Array("ffconcat version 1.0\nfile \(scratch["real.wav"])\n#\u{1}\n".utf8), .unreadableAudio, "not audio"),
            ([1] + (0..<5000).map { _ in UInt8.random(in: 0...255, using: &chance) }, .unreadableAudio, "not audio"),
            (Array(memo.prefix(memo.count / 2)), .unreadableAudio, "incomplete"),
            (
                try tone.encoded("-f lavfi -i color=size=16x16:duration=1 -an -c:v mpeg4 -f mp4"), .noSoundTrack,
                "no sound"
            ),
        ]
        for (bytes, code, words) in cases {
            let refusal = try #require(await problem { try measure(bytes) })
            #expect(refusal.code == code && refusal.message.includes(words), "\(refusal)")
        }
    }

    @Test(arguments: [
        "-f wav", "-f flac", "-f mp3", "-c:a libopus -f ogg", "-f ipod", "-write_id3v2 1 -f aiff", "-c:a flac -f ogg",
    ])
    func tagsAreRead(options: String) throws {
        let tags = try measure(tone.encoded(options, ["-metadata", "genre=Jazz", "-metadata", "title=Café = 1; #2"]))
            .tags
        #expect(tags["genre"] == "Jazz" && tags["title"] == "Café = 1; #2")
    }

    @Test(arguments: [
        (3, ["TCON": "(17)"], "genre", "Rock"), (4, ["TCON": "8\0Live"], "genre", "Jazz; Live"),
        (3, ["TYER": "2019", "TDAT": "2304", "TIME": "1805"], "date", "2019-04-23 18:05"),
        (3, ["COMM": "engMemo\0At dusk"], "comment", "At dusk"), (3, ["TRCK": "7"], "track", "7"),
    ])
    func id3IsReadInAllItsForms(version: UInt8, frames: [String: String], name: String, expected: String) throws {
        let body = frames.flatMap { $0.utf8 + [0, 0, 0, UInt8($1.utf8.count + 1), 0, 0, 0] + $1.utf8 }
        let tag = "ID3".utf8 + [version, 0, 0, 0, 0, 0, UInt8(body.count)] + body
        #expect(try measure(tag + tone.encoded("-id3v2_version 0 -f mp3")).tags[name]?.hasPrefix(expected) == true)
    }

    @Test(arguments: ["-f flac", "-c:a libvorbis -f ogg", "-f ipod", "-f webm", "-f caf"])
    func aCommentAndANumberedGenreAreReadInAnyContainer(options: String) throws {
        let tags = try measure(tone.encoded(options, ["-metadata", "comment=At dusk", "-metadata", "genre=17"])).tags
        #expect(tags["comment"] == "At dusk")
        if !["-f webm", "-f caf"].contains(options) { #expect(tags["genre"] == "Rock") }
    }

    @Test(arguments: ["-map 1 -map 0", "-map 0 -map 1", "-map 1 -map 1 -map 0"])
    func soundIsHeardOnAnyTrack(order: String) throws {
        let file = try tone.encoded("-f lavfi -t 0.6 -i anullsrc=r=44100:cl=stereo \(order) -c:a aac -f mp4")
        let heard = try measure(file)
        #expect(heard.amplitude > 0.05 && heard.seconds > 0.9 && !heard.isIncomplete)
    }

    @Test func aWAVKeepsItsWholeDate() throws {
        #expect(try measure(tone.encoded("-metadata date=2019-04-23 -f wav")).tags["date"] == "2019-04-23")
    }

    @Test func aTagInAnUnknownEncodingIsLeftOut() throws {
        var bytes = try tone.encoded("-metadata title=CafX -metadata artist=Søren -f wav")
        bytes[try #require(bytes.offset(of: "CafX")) + 3] = 0xE9
        let tags = try measure(bytes).tags
        #expect(tags["title"] == nil && tags["artist"] == "Søren")
    }

    @Test func clippingIsToldFromNormalising() throws {
        #expect(try measure(Clip.tone(310, rate: 44100, peak: 1.5).wav).isClipped)
        #expect(try !measure(Clip.tone(1311, rate: 44100, peak: 0.999).wav).isClipped)
    }

    @Test func aConstantOffsetIsSilence() throws {
        #expect(try measure(Clip(channels: [Array(repeating: 0.25, count: 8000)], rate: 8000).wav).amplitude == 0)
    }

    @Test func theWaveformFollowsTheSound() throws {
        let samples = Clip.tone(seconds: 10, peak: 0.1).channels[0] + Clip.tone(seconds: 10, peak: 0.5).channels[0]
        let levels = try measure(Clip(channels: [samples], rate: 8000).wav).waveform
        #expect(levels.count == 200 && levels[..<99].allSatisfy { $0 == 51 } && levels[101...].allSatisfy { $0 == 255 })
    }

    @Test func theCheckpointStopsALongFileEarly() async throws {
        let file = try File(scratch.write("long", Clip.tone(seconds: 30).encoded("-f ipod")))
        var furthest = 0.0
        let refusal = await problem {
            try AudioDecoder(file) { _, seconds in
                furthest = seconds
                if seconds > 2 { throw Problem(.tooLong, "", hint: "") }
            }.measure()
        }
        #expect(refusal?.code == .tooLong && furthest < 3)
    }
}
