import Glibc
import TestSupport
import Testing
import WhistleSystem

@testable import WhistleAudio

@Suite(.bounded)
struct ConversionTests {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    func convert(_ bytes: [UInt8], to format: AudioFormat, rate: Int? = nil, channels: Int? = nil) throws -> LocalPath {
        let target = scratch["out.\(format)"]
        try AudioDecoder(File(scratch.write("in", bytes)))
            .convert(to: format, sampleRate: rate, channels: channels, into: File(target, flags: O_RDWR | O_CREAT))
        return target
    }

    @Test(arguments: AudioFormat.all, [5512, 44100, 96000])
    func anotherDecoderHearsTheSameTone(format: AudioFormat, rate: Int) throws {
        let output = try convert(Clip.tone(rate: rate).wav, to: format)
        let heard = try Clip.decoded(output, rate: 8000)
        #expect(heard.purity(at: 1000) > 0.98 && abs(heard.seconds - 1) < 0.1)
        #expect(try AudioDecoder(File(output)).measure().format == format.rawValue)
    }

    @Test func aVideoShowsTheWaveformAndCanBePlayedAsItArrives() throws {
        let tone = Clip.tone(seconds: 1, rate: 8000)
        let halfSilent = Clip(channels: [tone.channels[0] + Array(repeating: 0, count: 8000)], rate: 8000)
        let video = try convert(halfSilent.wav, to: .mp4)
        let bytes = try video.read()
        #expect(try bytes.count < 60_000 && #require(bytes.offset(of: "moov")) < #require(bytes.offset(of: "mdat")))
        let frame = scratch["frame.gray"]
        let arguments = ["-i", "\(video)", "-frames:v", "1", "-pix_fmt", "gray", "-f", "rawvideo", "\(frame)"]
        try #require(ChildProcess(#require(ChildProcess.find("ffmpeg")), arguments, files: [:]).wait())
        let line = try frame.read()[640 * 170..<640 * 171]
        #expect(line[line.startIndex + 160] < 160 && line[line.startIndex + 480] > 230)
    }

    @Test func losslessFormatsKeepEverySample() throws {
        var chance = Seeded(1)
        let noise = (0..<2).map { _ in
            [-1] + (0..<9000).map { _ in Float(Int.random(in: -32768...32767, using: &chance)) / 32768 }
        }
        let original = Clip(channels: noise, rate: 22050).wav
        let returned = try [AudioFormat.flac, .aiff, .wav].reduce(original) { try convert($0, to: $1).read() }
        #expect(returned == original)
    }

    @Test(arguments: [
        "pcm_s24le -f wav", "alac -f ipod", "wavpack -f wv", "tta -f tta", "flac -f matroska", "pcm_s24be -f mov",
    ])
    func twentyFourBitsStayTwentyFour(codec: String) throws {
        let source = try scratch.write(
            "fine", Clip.tone(997).encoded("-af aformat=flt,volume=0.77,aformat=s32,aformat=s32p -c:a pcm_s24le -f wav")
        )
        try runTool(
            "ffmpeg",
            ["-v", "error", "-i", source.description, "-c:a"] + codec.split(separator: " ").map(String.init) + [
                scratch["coded"].description
            ])
        try scratch["coded"].move(to: source)
        let output = try convert(source.read(), to: .flac)
        #expect(try Clip.decoded(output, rate: 8000).channels == Clip.decoded(source, rate: 8000).channels)
    }

    @Test func resamplingKeepsTheLengthAndAddsNoAlias() throws {
        let mixed = zip(
            Clip.tone(1000, rate: 48000, peak: 0.4).channels[0], Clip.tone(7500, rate: 48000, peak: 0.4).channels[0]
        ).map(+)
        let heard = try Clip.decoded(
            convert(Clip(channels: [mixed], rate: 48000).wav, to: .wav, rate: 8000), rate: 8000)
        #expect(heard.seconds == 1 && heard.purity(at: 1000) > 0.999)
    }

    @Test(arguments: [AudioFormat.wav, .flac, .mp3])
    func overloadedAndInvalidSamplesComeOutClean(format: AudioFormat) throws {
        var clip = Clip.tone(peak: 1.8)
        clip.channels[0].replaceSubrange(100..<104, with: [.nan, .infinity, -.infinity, .greatestFiniteMagnitude])
        #expect(try Clip.decoded(convert(clip.floatWAV, to: format), rate: 8000).purity(at: 1000) > 0.99)
    }

    @Test func stereoInOppositePhaseDoesNotMixToSilence() throws {
        let left = Clip.tone().channels[0]
        let output = try convert(Clip(channels: [left, left.map(-)], rate: 8000).wav, to: .wav, channels: 1)
        #expect(try AudioDecoder(File(output)).measure().amplitude > 0.45)
    }

    @Test func surroundChannelsKeepTheirPlaces() throws {
        let pitches = [400.0, 600, 800, 100, 1200, 1400]
        let ogg = try convert(
            Clip(channels: pitches.map { Clip.tone($0, rate: 48000).channels[0] }, rate: 48000).wav, to: .ogg)
        let heard = try Clip.decoded(ogg, rate: 8000, channels: 6)
        #expect(pitches.indices.allSatisfy { heard.purity(at: pitches[$0], channel: $0) > 0.9 })
        let stereo = try Clip.decoded(convert(ogg.read(), to: .mp3), rate: 8000, channels: 2)
        #expect(stereo.purity(at: 600, channel: 1) > 0.3 && stereo.purity(at: 600, channel: 0) < 0.01)
    }

    @Test func aFileThatNeedsTheSecondDecoderIsWrittenOnce() throws {
        let half = try Clip.tone(1234, seconds: 2, rate: 44100).encoded("-f mp3")
        #expect(abs(try Clip.decoded(convert(half + half, to: .flac), rate: 8000).seconds - 4) < 0.2)
    }

    @Test func tagsAreLeftBehind() throws {
        let tagged = try Clip.tone().encoded("-metadata comment=ElmStreet -f flac")
        for format in AudioFormat.all { #expect(try convert(tagged, to: format).read().offset(of: "ElmStreet") == nil) }
    }

    @Test func impossibleTargetsNameTheChoices() async {
        let tone = Clip.tone().wav
        #expect(
            await problem { try convert(tone, to: .opus, rate: 44100) }?.hint
                == "Choose 8000, 12000, 16000, 24000 or 48000.")
        #expect(await problem { try convert(tone, to: .mp3, channels: 6) }?.hint == "Choose 1 or 2.")
        #expect(await problem { try AudioFormat(named: "m4a") }?.code == .invalidInput)
    }
}
